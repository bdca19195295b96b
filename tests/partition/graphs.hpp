#pragma once

#include "graph/generate/generate.hpp"
#include "partition/methods.hpp"
#include "support/small_graphs.hpp"

namespace residua::test {

inline EdgeList rmat_edges(unsigned scale, std::uint64_t seed, const Communicator& comm = world(),
                           double degree = 8) {
  GeneratorOptions options;
  options.scale = scale;
  options.degree = degree;
  options.seed = seed;
  return generate_graph(comm, options).edges;
}

inline Graph rmat(unsigned scale, std::uint64_t seed, const Communicator& comm = world()) {
  return build_graph(comm, rmat_edges(scale, seed, comm));
}

inline PartitionOptions options_for(PartitionMethod method, int parts, Layout layout = Layout::two_d) {
  PartitionOptions options;
  options.method = method;
  options.grid = grid_for(parts, layout);
  return options;
}

}  // namespace residua::test

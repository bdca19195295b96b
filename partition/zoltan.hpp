#pragma once

#include <cstdint>

#include "core/communicator.hpp"
#include "graph/adjacency.hpp"

namespace residua {

/// One rank's share of a hypergraph that has a net for each vertex: the vertex itself and its listed pins.
struct Hypergraph {
  Buffer<long long> ids;
  Buffer<double> weights;
  Buffer<std::size_t> offsets = {0};
  Buffer<long long> pins;

  /// Adds a vertex, whose net has the pins added since the last one.
  void add_vertex(std::uint64_t id, double weight) {
    ids.push_back(static_cast<long long>(id));
    weights.push_back(weight);
    offsets.push_back(pins.size());
  }
};

enum class ZoltanAlgorithm {
  block,  ///< Runs of equal weight, in the order of the ranks and of their vertices.
  random,
  phg,  ///< Multilevel recursive bisection, for the least connectivity of the nets.
};

/// Collective. Zoltan2's part for each of this rank's vertices. Parts can be empty, and the result depends on
/// the rank count.
Buffer<std::uint32_t> call_zoltan(const Communicator& comm, const Hypergraph& hypergraph,
                                  ZoltanAlgorithm algorithm, int parts, std::uint64_t seed);

}  // namespace residua

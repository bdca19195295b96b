#include "graph/generate/generate_thanksgiving.hpp"

#include <string>

#include "core/normal_draw.hpp"
#include "graph/generate/generate_categories.hpp"

namespace residua {

SwappedVertices::SwappedVertices(const GeneratorOptions& options)
    : key_(options.seed, "swapped vertices"),
      community_(std::uint64_t{1} << (options.scale - 1)),
      count_(static_cast<std::uint64_t>(
          std::llround(options.thanksgiving.swapped * 2 * static_cast<double>(community_)))) {}

// The community is cut into even stretches, and each gives one vertex. So the count is exact, and no list is
// needed.
VertexId SwappedVertices::operator[](std::uint64_t index) const {
  const auto start = [&](std::uint64_t stretch) {
    return static_cast<std::uint64_t>((static_cast<__uint128_t>(stretch) * community_ + count_ - 1) / count_);
  };
  return 2 * (start(index) + key_.stream(index).below(start(index + 1) - start(index)));
}

bool SwappedVertices::contains(VertexId vertex) const {
  const auto stretch = static_cast<std::uint64_t>(static_cast<__uint128_t>(vertex / 2) * count_ / community_);
  return stretch < count_ && (*this)[stretch] == vertex;
}

VertexAttributes thanksgiving_features(const Communicator& comm, const GeneratorOptions& options) {
  const SwappedVertices swapped(options);
  const RandomKey key(options.seed, "thanksgiving features");
  std::vector<std::string> names;
  while (names.size() < options.thanksgiving.features)
    names.push_back("f" + std::to_string(names.size() + 1));
  return tabulate_vertices(comm, options, names, [&](VertexId vertex, std::size_t column) {
    const double side = vertex % 2 == 1 || swapped.contains(vertex) ? 0.5 : -0.5;
    RandomStream random = key.branch(column).stream(vertex);
    return side * options.thanksgiving.separation + normal_draw(random);
  });
}

VertexAttributes thanksgiving_labels(const Communicator& comm, const GeneratorOptions& options) {
  const SwappedVertices swapped(options);
  return tabulate_vertices(comm, options, {"anomaly"},
                           [&](VertexId vertex, std::size_t) { return swapped.contains(vertex) ? 1 : 0; });
}

}  // namespace residua

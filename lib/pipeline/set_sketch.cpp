#include "pipeline/set_sketch.hpp"

#include <algorithm>
#include <tuple>

namespace residua {
namespace {

/// Gives each member of one role its band, and returns the bands' sizes.
std::vector<std::uint32_t> cut_into_bands(const std::vector<VertexId>& members, bool targets,
                                          const std::vector<std::uint64_t>& degree,
                                          std::vector<std::size_t>& band_of) {
  std::vector<std::size_t> side;
  for (std::size_t member = 0; member < members.size(); ++member) {
    if (is_target(members[member]) != targets) continue;
    band_of[member] = side.size();
    side.push_back(member);
  }
  if (side.size() <= kMostBands) return {};
  std::sort(side.begin(), side.end(),
            [&](std::size_t a, std::size_t b) { return std::tie(degree[b], a) < std::tie(degree[a], b); });
  std::vector<std::uint32_t> sizes(kMostBands);
  for (std::size_t place = 0; place < side.size(); ++place) {
    band_of[side[place]] = place * kMostBands / side.size();
    ++sizes[band_of[side[place]]];
  }
  return sizes;
}

}  // namespace

std::vector<InnerEdge> own_edges_among(const Graph& graph, const std::vector<VertexId>& members) {
  const Adjacency& rows = *graph.adjacency;
  std::vector<InnerEdge> edges;
  for (std::size_t source = 0; source < members.size(); ++source) {
    const std::optional<LocalId> vertex = graph.find_owned(members[source]);
    if (!vertex || is_target(members[source])) continue;
    for (std::uint64_t entry = rows.offsets[*vertex]; entry < rows.offsets[*vertex + 1]; ++entry) {
      const VertexId other = graph.ids[rows.columns[entry]];
      if (!is_target(other) && other < members[source]) continue;
      const auto found = std::lower_bound(members.begin(), members.end(), other);
      if (found == members.end() || *found != other) continue;
      edges.push_back({source, static_cast<std::size_t>(found - members.begin()), rows.weight(entry)});
    }
  }
  return edges;
}

SetSketch sketch_set(const Graph& graph, const std::vector<VertexId>& members) {
  const std::vector<InnerEdge> edges = own_edges_among(graph, members);
  std::vector<std::uint64_t> degree(members.size());
  for (const InnerEdge& edge : edges) {
    ++degree[edge.source];
    ++degree[edge.target];
  }
  graph.comm.sum_each(degree);

  SetSketch sketch;
  std::vector<std::size_t> band_of(members.size());
  sketch.row_bands = cut_into_bands(members, false, degree, band_of);
  sketch.column_bands = cut_into_bands(members, true, degree, band_of);
  const bool banded = !sketch.row_bands.empty() || !sketch.column_bands.empty();

  std::vector<double> matrix(kMostBands * kMostBands);
  for (const InnerEdge& edge : edges) {
    std::size_t row = band_of[edge.source];
    std::size_t column = band_of[edge.target];
    if (graph.kind == GraphKind::undirected && row > column) std::swap(row, column);
    matrix[row * kMostBands + column] += banded ? 1 : edge.weight;
  }
  graph.comm.sum_each(matrix);
  for (std::uint32_t row = 0; row < kMostBands; ++row) {
    for (std::uint32_t column = 0; column < kMostBands; ++column) {
      const double weight = matrix[row * kMostBands + column];
      if (weight != 0) sketch.cells.push_back({row, column, weight});
    }
  }
  return sketch;
}

}  // namespace residua

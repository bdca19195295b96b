#include "subgraphs/search/triangles.hpp"

#include <algorithm>
#include <cmath>

#include "subgraphs/search/shortlist.hpp"

namespace residua {
namespace {

/// Vertices that would be joined with a greater chance than this are left out.
constexpr double kMostChance = 1.0 / 4;
constexpr std::uint64_t kLeastEnds = std::uint64_t{1} << 22;
constexpr std::uint64_t kShareOfLargeGraph = 3;
constexpr std::size_t kLeastTriangles = 3;
constexpr std::size_t kLookAhead = 8;
constexpr std::size_t kPoolSize = 48;

/// What a rank may fetch at once and keep. Both follow its share of the graph, so they shrink with more
/// ranks.
struct FetchLimits {
  explicit FetchLimits(const Graph& graph)
      : entries_held(std::clamp<std::uint64_t>(
            2 * graph.counts.edges / static_cast<std::uint64_t>(graph.comm.size()), 1 << 15, 1 << 23)),
        ends_in_batch(entries_held / 32) {}

  std::uint64_t entries_held;
  std::uint64_t ends_in_batch;
};

}  // namespace

TriangleScreen::TriangleScreen(const Graph& graph, const NullModel& model, Span<const std::uint32_t> degree,
                               std::uint32_t most_degree)
    : graph_(graph),
      model_(model),
      degree_(degree),
      most_degree_(std::min(
          most_degree, static_cast<std::uint32_t>(std::ceil(std::sqrt(kMostChance * model.merged_stubs()))))),
      rows_(graph, {degree, {}, {}, most_degree_, graph.kind == GraphKind::directed, most_degree_}) {}

std::vector<LocalId> TriangleScreen::covered() const {
  const auto key = [&](LocalId vertex) {
    const bool counts =
        degree_[vertex] > 2 && degree_[vertex] <= most_degree_ && !is_target(graph_.ids[vertex]);
    return counts ? static_cast<float>(degree_[vertex]) : 0;
  };
  return shortlist(
      graph_.comm, graph_.owned(), std::max(kLeastEnds, 2 * graph_.counts.edges / kShareOfLargeGraph), key,
      [&](LocalId vertex) { return degree_[vertex]; },
      [&](LocalId vertex) { return mix_bits(graph_.ids[vertex]); });
}

// The score is the log likelihood ratio of the closing edges if they had been added to the neighbours at
// random, scaled to be largest where they are a large part of the vertex's surroundings.
void TriangleScreen::examine(Slot vertex, const Span<const Slot>* further, std::vector<Lead>& leads) {
  const Span<const Slot> above = rows_.row(vertex).neighbours;
  if (above.size() < 3) return;
  chances_.clear();
  for (const Slot other : above) triangles_[other] = 1;
  for (std::size_t index = 0; index < above.size(); ++index) {
    __builtin_prefetch(further[index + kLookAhead].data());
    const Slot first = above[index];
    for (const Slot second : further[index]) {
      if (triangles_[second] == 0) continue;
      if (rows_.degree(first) == rows_.degree(second) && rows_.id(first) > rows_.id(second)) continue;
      for (const Slot corner : {first, second}) {
        if (triangles_[corner] < UINT8_MAX) ++triangles_[corner];
      }
      chances_.push_back(static_cast<double>(rows_.degree(first)) * rows_.degree(second) /
                         model_.merged_stubs());
    }
  }
  const double density =
      2 * static_cast<double>(chances_.size()) / static_cast<double>(above.size() * (above.size() - 1));
  double score = 0;
  for (const double chance : chances_) score += std::log1p(density / chance) - 1;
  if (chances_.size() >= kLeastTriangles && score > 0) {
    std::vector<Slot> corners(above.begin(), above.end());
    std::stable_sort(corners.begin(), corners.end(),
                     [&](Slot a, Slot b) { return triangles_[a] > triangles_[b]; });
    std::vector<VertexId>& pool = pools_[rows_.id(vertex)] = {rows_.id(vertex)};
    for (const Slot corner : corners) {
      if (triangles_[corner] > 1 && pool.size() < kPoolSize) pool.push_back(rows_.id(corner));
    }
    const double surroundings = rows_.degree(vertex) + model_.mean_degree();
    leads.push_back({pool[0], pool[1], pool[1], static_cast<float>(score / (surroundings * surroundings))});
  }
  for (const Slot other : above) triangles_[other] = 0;
}

std::vector<Lead> TriangleScreen::screen() {
  std::vector<Lead> leads;
  const std::vector<LocalId> vertices = covered();
  const FetchLimits limits(graph_);
  for (auto next = vertices.begin(); graph_.comm.any(next != vertices.end());) {
    if (rows_.entries() > limits.entries_held) rows_.clear();
    std::vector<Slot> batch;
    for (std::uint64_t ends = 0; ends < limits.ends_in_batch && next != vertices.end();
         ends += degree_[*next++]) {
      batch.push_back(rows_.slot(graph_.ids[*next]));
    }
    rows_.fetch(batch);
    std::vector<Slot> above;
    for (const Slot vertex : batch) {
      const Span<const Slot> row = rows_.row(vertex).neighbours;
      above.insert(above.end(), row.begin(), row.end());
    }
    rows_.fetch(above);
    triangles_.resize(rows_.slots(), 0);
    std::vector<Span<const Slot>> further(above.size() + kLookAhead);
    std::transform(above.begin(), above.end(), further.begin(),
                   [&](Slot other) { return rows_.row(other).neighbours; });
    const Span<const Slot>* rows_above = further.data();
    for (const Slot vertex : batch) {
      examine(vertex, rows_above, leads);
      rows_above += rows_.row(vertex).neighbours.size();
    }
  }
  return leads;
}

}  // namespace residua

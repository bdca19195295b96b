#include "subgraphs/lasting_ties.hpp"

#include <algorithm>
#include <cmath>

#include "core/merging.hpp"
#include "graph/halo.hpp"
#include "graph/totals.hpp"
#include "subgraphs/searched_graph.hpp"
#include "subgraphs/set_totals.hpp"

namespace residua {
namespace {

constexpr double kChance = 0.05;
constexpr std::size_t kBins = 128;
constexpr double kWeightBinsPerDoubling = 8;
constexpr double kDegreeBinsPerDoubling = 2;

/// Counts the heavy edges that touch no set, by their weight and by the product of their ends' degrees.
class HeavyEdgeCounts {
 public:
  /// Collective.
  HeavyEdgeCounts(const Graph& graph, Span<const std::uint32_t> degree, const std::vector<AnomalousSet>& sets)
      : graph_(graph),
        degree_(degree),
        least_weight_(volume_of(graph) / static_cast<double>(graph.counts.edges)),
        ends_(kBins * kBins) {
    Buffer<std::uint8_t> member(graph.owned(), 0);
    for (const AnomalousSet& set : sets) {
      for (const VertexId id : set.vertices) {
        if (const std::optional<LocalId> vertex = graph.find_owned(id)) member[*vertex] = 1;
      }
    }
    Halo(graph).extend(member);
    for (LocalId vertex = 0; vertex < graph.owned(); ++vertex) {
      if (member[vertex] != 0) continue;
      for_each_heavy(vertex,
                     [&](LocalId other, std::size_t cell) { ends_[cell] += member[other] == 0 ? 1 : 0; });
    }
    graph.comm.sum_each(ends_);
    for (std::size_t cell = 0; cell < ends_.size(); ++cell)
      ends_[cell] += cell % kBins > 0 ? ends_[cell - 1] : 0;
    for (std::size_t cell = ends_.size() - kBins; cell-- > 0;) ends_[cell] += ends_[cell + kBins];
  }

  /// Calls `visit(neighbour, cell)` for a vertex's edges of over twice the mean weight.
  template <class Visit>
  void for_each_heavy(LocalId vertex, const Visit& visit) const {
    const auto bin = [](double place) { return static_cast<std::size_t>(std::min(place, kBins - 1.0)); };
    const Adjacency& rows = *graph_.adjacency;
    for (std::uint64_t entry = rows.offsets[vertex]; entry < rows.offsets[vertex + 1]; ++entry) {
      const double ratio = rows.weight(entry) / least_weight_;
      if (ratio <= 1) continue;
      const LocalId other = rows.columns[entry];
      const double product = static_cast<double>(degree_[vertex]) * degree_[other];
      visit(other, bin(kWeightBinsPerDoubling * std::log2(ratio)) * kBins +
                       bin(kDegreeBinsPerDoubling * std::log2(product)));
    }
  }

  /// The edges that are at least as heavy, between ends of no higher degree.
  [[nodiscard]] double rivals(std::size_t cell) const { return static_cast<double>(ends_[cell]) / 2; }

 private:
  const Graph& graph_;
  Span<const std::uint32_t> degree_;
  double least_weight_;
  std::vector<std::uint64_t> ends_;
};

/// Collective. The set's vertices and those tied to it, ascending.
std::vector<VertexId> with_ties(const Graph& graph, const HeavyEdgeCounts& counts, const AnomalousSet& set) {
  std::vector<LocalId> mine;
  double volume = 0;
  for (const VertexId id : set.vertices) {
    if (const std::optional<LocalId> vertex = graph.find_owned(id))
      volume += graph.degree(mine.emplace_back(*vertex));
  }
  const double share = graph.comm.sum(volume) / static_cast<double>(graph.counts.edges);
  std::vector<VertexId> tied;
  for (const LocalId member : mine) {
    counts.for_each_heavy(member, [&](LocalId other, std::size_t cell) {
      if ((counts.rivals(cell) + 1) * share <= kChance) tied.push_back(graph.ids[other]);
    });
  }
  tied = graph.comm.gather_all(tied);
  tied.insert(tied.end(), set.vertices.begin(), set.vertices.end());
  sort_distinct(tied);
  return tied;
}

}  // namespace

void admit_lasting_ties(const Graph& graph, const Expectation& expectation, const DetectOptions& options,
                        std::vector<AnomalousSet>& sets) {
  if (sets.empty()) return;
  const SearchedGraph searched(graph, expectation, options);
  const HeavyEdgeCounts counts(searched.kept(), searched.degree(), sets);
  for (AnomalousSet& set : sets) {
    std::vector<VertexId> larger = with_ties(searched.kept(), counts, set);
    if (larger.size() <= options.max_size) set.vertices = std::move(larger);
  }
  count_edges_inside(searched.kept(), sets);
  expect_edges_inside(graph, searched.expectation(), expectation, sets);
}

}  // namespace residua

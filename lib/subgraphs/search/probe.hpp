#pragma once

#include <cstdint>
#include <vector>

#include "graph/neighbourhoods.hpp"
#include "subgraphs/null_model.hpp"
#include "subgraphs/search/candidate.hpp"

namespace residua {

/// Looks two steps out from a vertex for partners: vertices with more of its neighbours than the degrees
/// explain. That sees the triangles of a clique and the four-cycles of a block alike, however many other
/// things fill the spectrum.
class Prober {
 public:
  /// `rows` must merge a directed graph's roles. Paths through a vertex of degree above `hub_degree` say
  /// little and cost much, and are not followed.
  Prober(const NullModel& model, Neighbourhoods& rows, std::uint32_t hub_degree);

  /// Collective. The leads among this rank's `vertices`.
  std::vector<Lead> probe(Span<const VertexId> vertices);

  /// A probed vertex, its best partners, and the neighbours it shares with them.
  Pool pool(VertexId vertex);

 private:
  /// Zero between uses.
  struct Paths {
    std::uint32_t count = 0;
    float rarity = 0;
  };
  struct Partner {
    Slot slot;
    float log_odds;
  };

  void walk(Slot middle, Slot vertex);
  void find_partners(Slot vertex);
  [[nodiscard]] Lead judge(Slot vertex) const;

  const NullModel& model_;
  Neighbourhoods& rows_;
  std::uint32_t hub_degree_;
  double log_stubs_;
  Buffer<Paths> paths_;
  std::vector<Slot> reached_twice_;
  std::vector<Partner> partners_;
};

/// Collective. This rank's vertices to probe: all that a budget allows, those that stand out in the
/// eigenvectors first. The budget covers a small graph, and a fixed share of a large one. Which of
/// them this is, `edges` decides.
std::vector<VertexId> vertices_to_probe(const Graph& graph, Span<const std::uint32_t> degree,
                                        Span<const float> squared_norms, std::uint32_t hub_degree,
                                        std::uint64_t edges);

}  // namespace residua

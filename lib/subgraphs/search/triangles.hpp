#pragma once

#include <cstdint>
#include <unordered_map>
#include <vector>

#include "graph/neighbourhoods.hpp"
#include "subgraphs/null_model.hpp"
#include "subgraphs/search/candidate.hpp"

namespace residua {

/// Finds the vertices whose neighbours of higher degree are surprisingly well joined. A small set among hubs
/// leaves no mark on the spectrum and is dear to probe, but its triangles are cheap to count from their
/// lowest corner. It covers a small graph, and the third of a large one's edge ends that have the highest
/// degrees.
class TriangleScreen {
 public:
  /// `degree` is by local id, with a directed graph's roles merged. It must outlive the screen. Vertices
  /// above `most_degree` are left out.
  TriangleScreen(const Graph& graph, const NullModel& model, Span<const std::uint32_t> degree,
                 std::uint32_t most_degree);

  /// Collective. This rank's leads.
  std::vector<Lead> screen();

  /// A lead's vertex and the other corners of its triangles.
  [[nodiscard]] Pool pool(VertexId vertex) const { return pool_in_roles(pools_.at(vertex), graph_.kind); }

 private:
  [[nodiscard]] std::vector<LocalId> covered() const;
  /// `further` starts with the rows of the neighbours above the vertex.
  void examine(Slot vertex, const Span<const Slot>* further, std::vector<Lead>& leads);

  const Graph& graph_;
  const NullModel& model_;
  Span<const std::uint32_t> degree_;
  std::uint32_t most_degree_;
  Neighbourhoods rows_;
  Buffer<std::uint8_t> triangles_;  ///< By slot, saturating; zero between uses.
  std::vector<double> chances_;
  std::unordered_map<VertexId, std::vector<VertexId>> pools_;
};

}  // namespace residua

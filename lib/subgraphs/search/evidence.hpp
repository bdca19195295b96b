#pragma once

#include <cstdint>
#include <vector>

#include "subgraphs/search/patch.hpp"

namespace residua {

/// ln 1.5. The model is never trusted to better than this factor on an edge's chance.
inline constexpr double kLogMisfit = 0.4054651081081644;

/// The evidence for a set that is built up a member at a time. docs/detection.md has the formulas. Only one
/// may be alive in a search space.
class Evidence {
 public:
  Evidence(SearchSpace& space, const Patch& patch);
  ~Evidence();
  Evidence(const Evidence&) = delete;
  Evidence& operator=(const Evidence&) = delete;

  /// Costs the member's edges within the patch.
  void add(Member member);

  /// Whether the set has an edge and the shape of a subgraph. Only then does it have evidence.
  [[nodiscard]] bool admitted() const { return edges_ > 0 && space_.model.admits(shape_); }

  [[nodiscard]] std::uint64_t edges() const { return edges_; }

  /// What the evidence gives up in case the model misjudges the edges' chances.
  [[nodiscard]] double allowance() const {
    return patch_.clue() == Clue::weights ? 0 : static_cast<double>(edges_) * kLogMisfit;
  }

  /// The log evidence if the set were known in advance and shared no neighbours.
  [[nodiscard]] double pattern() const;

  /// The log evidence if the set shared no neighbours: a cheap upper bound.
  [[nodiscard]] double bound() const { return pattern() - naming_cost(); }

  /// What the bound overstates because the set is a piece of something larger. Costs the size of the set, and
  /// the rows of the members added since the last call.
  double leak();

 private:
  [[nodiscard]] double naming_cost() const;
  [[nodiscard]] double weight_evidence() const;
  void count_shared_neighbours(Slot member);
  [[nodiscard]] double expected_sharing() const;

  SearchSpace& space_;
  const Patch& patch_;
  std::vector<Member> members_;
  std::vector<bool> inside_;
  std::vector<std::uint32_t> ties_;         ///< Each member's edges inside.
  std::vector<std::uint32_t> block_edges_;  ///< Inside, by block.
  std::vector<std::uint32_t> level_edges_;  ///< Inside, by level, if weights are the clue.
  SetShape shape_;
  std::uint32_t least_degree_ = ~std::uint32_t{0};
  std::uint64_t edges_ = 0;
  std::uint64_t heights_ = 0;
  double surprise_ = 0;
  double depletion_ = 0;
  std::size_t counted_ = 0;  ///< The members whose neighbours are in `sharing_`.
  double sharing_ = 0;
};

}  // namespace residua

#pragma once

#include <optional>
#include <string>
#include <vector>

#include "partition/reuse.hpp"
#include "partition/saved.hpp"
#include "partition/stored_blocks.hpp"
#include "pipeline/input.hpp"

namespace residua {

struct PlacementSettings {
  /// With neither of these two, the choice is automatic.
  std::optional<PartitionMethod> method;
  std::string file;

  std::optional<Layout> layout;  ///< By default a saved partition's own, and otherwise 2D.
  double expected_products = 0;  ///< That a partition will serve; 0 if not known.
};

/// How a job's matrices were laid out. The same on every rank.
struct PlacementReport {
  PartitionMethod method = PartitionMethod::random;
  Grid grid;
  std::string reason;              ///< For the method.
  bool stored_blocks = false;      ///< Whether the matrix came from them, with no edge exchanged.
  std::optional<Overlap> overlap;  ///< With a saved partition.
  std::uint64_t zoltan_calls = 0;
  std::vector<ReuseStep> steps;  ///< One for each matrix that was not simply hashed.
};

/// Decides where a job's vertices and nonzeros go, and carries that from each graph to the next. All but the
/// accessor are collective.
class Placement {
 public:
  explicit Placement(PlacementSettings settings = {});

  /// Reads the graph, from stored blocks if it has them for these ranks, and the saved partition if one is
  /// named.
  GraphData read(Job& job, const GraphFiles& files);

  /// Checks, the first time it is called, that the saved partition is of this graph.
  void meet(Job& job, const Graph& graph);

  /// The phases "partition" and "redistribute".
  Block place(Job& job, const Graph& graph);

  [[nodiscard]] const PlacementReport& report() const { return report_; }

 private:
  [[nodiscard]] PartitionOptions options(const Job& job) const;
  [[nodiscard]] std::optional<Horizon> horizon(const Job& job) const;
  void choose(Job& job, const Graph& graph);
  std::optional<Parts> partition(Job& job, const Graph& graph);

  PlacementSettings settings_;
  PlacementReport report_;
  std::optional<SavedPartition> saved_;
  std::optional<StoredBlocks> stored_;
  std::optional<PartitionKeeper> keeper_;
};

/// Collective. `require_overlap`, with a note of what the two share.
Overlap note_overlap(const Job& job, const SavedPartition& saved, const Graph& graph);

}  // namespace residua

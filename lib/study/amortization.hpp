#pragma once

#include <string>
#include <vector>

#include "study/interval.hpp"
#include "study/machine.hpp"
#include "study/study_graph.hpp"

namespace residua {

struct AmortizationSettings {
  StudyGraph graph;
  std::vector<PartitionMethod> methods = {PartitionMethod::block, PartitionMethod::hypergraph,
                                          PartitionMethod::fast_hypergraph};
  std::vector<Layout> layouts = {Layout::two_d};
  std::vector<int> parts = {64};  ///< For exact counts and modelled times.
  std::size_t repeats = 10;       ///< Samples of a product's time.
  std::size_t partition_repeats = 2;

  /// The growing graph is partitioned when it has each of these shares of its edges.
  std::vector<double> fractions = {0.1, 0.2, 0.3, 0.4, 0.5, 0.6, 0.7, 0.8, 0.9, 1};
  PartitionMethod growth_method = PartitionMethod::fast_hypergraph;

  MachineSettings machine;
};

enum class Verdict {
  baseline,
  pays,
  unclear,  ///< Its products were faster, but within the noise of the measurement.
  never_pays,
};

/// After how many products a partition has won back its extra time.
struct BreakEven {
  Verdict verdict = Verdict::baseline;
  Interval products;  ///< The upper end is infinite if unclear.
};

/// `extra_seconds` are spent once, and `gain_seconds` are won in each product.
BreakEven break_even(const Interval& extra_seconds, const Interval& gain_seconds);

/// One partition, set against the hash in 2D with as many parts. Its counts are exact. Its setup and product
/// times are both measured or both modelled, as is all that follows from them.
struct PartitionTrial {
  PartitionMethod method = PartitionMethod::random;
  Layout layout = Layout::two_d;
  int parts = 1;
  double fraction = 1;  ///< Of the edges that the partitioner saw.
  std::string upkeep =
      {};  ///< For a growing graph: "none" hashes the later vertices, "repair" adds greedy moves.
  LayoutCost cost = {};
  double volume_saved = 0;
  double partition_seconds = 0;  ///< Always measured, on the ranks that ran.

  bool measured = false;
  Interval setup_seconds =
      {};  ///< Measured: to partition and lay out. Modelled: to partition, on a rank for each part.
  Interval product_seconds = {};  ///< For one vector.
  double speedup = 1;             ///< The baseline's time for a product over this one's.
  BreakEven break_even = {};
};

struct AmortizationResult {
  GraphCounts counts;
  int ranks = 1;
  MachineStudy machine;
  std::vector<PartitionTrial> methods;  ///< Measured ones first.
  std::vector<PartitionTrial> growth;
};

/// Measures each method with as many parts as ranks, and models it for each of `parts`.
AmortizationResult run_amortization(Job& job, const AmortizationSettings& settings);

}  // namespace residua

#include "partition/reuse.hpp"

#include <algorithm>
#include <array>

#include "core/resources.hpp"
#include "partition/refine.hpp"

namespace residua {
namespace {

constexpr double kDriftToRepair = 0.04;
constexpr double kDriftToRemake = 0.08;
constexpr double kNegligibleRatio = 0.005;
constexpr double kImbalanceToRepair = 0.02;
// A repair has half the sweeps of fast-hypergraph.
constexpr double kRepairShare = 0.5;

}  // namespace

std::string_view name_of(ReuseAction action) {
  constexpr std::array<std::string_view, 4> kNames = {"partitioned", "kept", "repaired", "repartitioned"};
  return kNames.at(static_cast<std::size_t>(action));
}

PartitionKeeper::PartitionKeeper(PartitionOptions options) : options_(std::move(options)) {}

PartitionKeeper::PartitionKeeper(PartitionOptions options, KnownParts earlier)
    : options_(std::move(options)),
      known_(std::move(earlier)),
      started_(true),
      regridded_(known_.grid != options_.grid),
      standard_{known_.fresh_ratio, 1} {
  if (regridded_) change_grid(known_, options_.grid);
}

Parts PartitionKeeper::update(const Graph& graph, const std::optional<Horizon>& horizon) {
  step_ = {ReuseAction::kept, 0, 0, {}};
  if (graph.counts.edges == 0) return hashed_parts(graph.owned_ids(), options_.grid.parts());
  Parts parts = started_ ? maintain(graph, horizon) : make(graph, ReuseAction::made);
  started_ = true;
  remember_parts(known_, graph, parts);
  return parts;
}

PartitionKeeper::Standard PartitionKeeper::measure(const Graph& graph, const Parts& parts) {
  step_.cost = layout_cost(graph, options_.grid, parts);
  return {volume_ratio(graph, options_.grid, step_.cost),
          std::max(step_.cost.imbalance, step_.cost.vector_imbalance)};
}

Parts PartitionKeeper::make(const Graph& graph, ReuseAction action) {
  const Stopwatch watch;
  Parts parts = partition_graph(graph, options_);
  const double seconds = graph.comm.max(watch.seconds());
  if (method_entry(options_.method).calls_zoltan && options_.grid.parts() > 1) ++zoltan_calls_;
  standard_ = measure(graph, parts);
  known_ = {options_.grid, options_.method, standard_.ratio, seconds, {}, {}};
  step_.action = action;
  return parts;
}

Parts PartitionKeeper::maintain(const Graph& graph, const std::optional<Horizon>& horizon) {
  CarriedParts carried = carry_parts(known_, graph);
  Parts& parts = carried.parts;
  step_.new_vertices = carried.new_vertices;
  const bool improves = method_entry(options_.method).follows_edges;
  if (improves && carried.new_vertices > 0)
    refine_parts(graph, options_, Effort::place, parts, &carried.is_new);
  const bool regridded = std::exchange(regridded_, false);
  if (improves && regridded) {
    refine_parts(graph, options_, Effort::repair, parts);
    step_.action = ReuseAction::repaired;
  }
  const Standard now = measure(graph, parts);
  // Ratios on different grids cannot be compared.
  if (regridded) known_.fresh_ratio = (standard_ = now).ratio;
  step_.drift = now.ratio / known_.fresh_ratio - 1;
  if (!improves) return std::move(parts);

  const auto pays = [&](const Standard& from, double seconds) {
    if (!horizon) return true;
    const double volume =
        std::max(from.ratio - known_.fresh_ratio, 0.0) * expected_random_volume(graph, options_.grid);
    const double idle_nonzeros = std::max(1 - options_.imbalance / step_.cost.imbalance, 0.0) *
                                 static_cast<double>(step_.cost.max_nonzeros);
    return horizon->machine.seconds_saved(volume, options_.grid, horizon->products) +
               horizon->products * idle_nonzeros * horizon->machine.seconds_per_nonzero >
           seconds;
  };
  const bool drifted = now.ratio > standard_.ratio * (1 + kDriftToRepair);
  const bool half_lost = 1 - now.ratio < (1 - known_.fresh_ratio) / 2;
  if (drifted && half_lost && pays(now, known_.seconds)) return make(graph, ReuseAction::remade);

  const bool lopsided =
      now.imbalance > std::max(options_.imbalance, standard_.imbalance) + kImbalanceToRepair;
  const double repair_seconds =
      horizon ? kRepairShare * horizon->machine.moving_seconds(graph, options_.grid) : 0;
  if (!(drifted || lopsided) || !pays(now, repair_seconds)) return std::move(parts);
  refine_parts(graph, options_, Effort::repair, parts);
  standard_ = measure(graph, parts);
  step_.action = ReuseAction::repaired;
  if (!stale() || !pays(standard_, known_.seconds)) return std::move(parts);

  // The graph itself may have grown harder to cut. The fast method shows what a fresh partition would reach.
  PartitionOptions trial = options_;
  trial.method = PartitionMethod::fast_hypergraph;
  const LayoutCost fresh = layout_cost(graph, trial.grid, partition_graph(graph, trial));
  known_.fresh_ratio = std::min(standard_.ratio, volume_ratio(graph, trial.grid, fresh));
  return stale() && pays(standard_, known_.seconds) ? make(graph, ReuseAction::remade) : std::move(parts);
}

bool PartitionKeeper::stale() const {
  return standard_.ratio > known_.fresh_ratio * (1 + kDriftToRemake) + kNegligibleRatio;
}

}  // namespace residua

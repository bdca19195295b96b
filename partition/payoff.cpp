#include "partition/payoff.hpp"

#include <fmt/core.h>

#include <cmath>

#include "core/node.hpp"

namespace residua {
namespace {

// The share of a random partition's volume that fast-hypergraph saves on R-MAT, which has little structure.
constexpr double kExpectedSaving = 0.35;
// Its busiest part then has about this share more nonzeros than a random partition's.
constexpr double kExpectedExcess = 0.05;
// About so many collective calls, each with a latency for every level of a tree of the ranks.
constexpr double kCollectives = 1200;
// The model is rough, and a wrong choice of the hash costs less than a wrong choice against it.
constexpr double kMargin = 2;

double nonzeros_per_part(const Graph& graph, Grid grid) {
  return 2 * static_cast<double>(graph.counts.edges) / grid.parts();
}

}  // namespace

double MachineModel::product_seconds(const LayoutCost& cost) const {
  return static_cast<double>(cost.max_nonzeros) * seconds_per_nonzero +
         static_cast<double>(cost.max_volume) * kBytesPerEntry / bytes_per_second +
         static_cast<double>(cost.max_messages) * latency_seconds / vectors_per_panel;
}

double MachineModel::seconds_saved(double volume, Grid grid, double products) const {
  return products * volume / grid.parts() * kBytesPerEntry / bytes_per_second;
}

double MachineModel::waiting_seconds(int parts) const {
  return kCollectives * latency_seconds * std::log2(parts);
}

double MachineModel::moving_seconds(const Graph& graph, Grid grid) const {
  return nonzeros_per_part(graph, grid) * seconds_to_move_nonzero + waiting_seconds(grid.parts());
}

bool spans_nodes(const Communicator& comm) { return ranks_on_node(comm) < comm.size(); }

MachineModel machine_of(const Communicator& comm) {
  return spans_nodes(comm) ? MachineModel() : MachineModel::shared_memory();
}

MethodChoice choose_method(const Graph& graph, Grid grid, double products, const MachineModel& machine) {
  if (grid.parts() == 1) return {PartitionMethod::random, "one rank sends nothing"};
  const double volume = expected_random_volume(graph, grid);
  const double gain = machine.seconds_saved(kExpectedSaving * volume, grid, 1) -
                      kExpectedExcess * nonzeros_per_part(graph, grid) * machine.seconds_per_nonzero;
  if (gain <= 0)
    return {PartitionMethod::random, "by the model, fast-hypergraph would not speed up a product"};
  const double break_even = machine.moving_seconds(graph, grid) / gain;
  const bool pays = products >= kMargin * break_even;
  return {
      pays ? PartitionMethod::fast_hypergraph : PartitionMethod::random,
      fmt::format(
          "{:.0f} products are expected, {} twice the {:.0f} after which fast-hypergraph pays by the model",
          products, pays ? "over" : "under", break_even)};
}

}  // namespace residua

#pragma once

#include <string>

#include "partition/cost.hpp"
#include "partition/methods.hpp"

namespace residua {

/// The latency and bandwidth model of a product. The defaults describe a cluster whose ranks share a node's
/// network link; `study amortization` measures the first four.
struct MachineModel {
  static constexpr double kBytesPerEntry = 4;

  double latency_seconds = 2e-6;
  double bytes_per_second = 1e9;          ///< That one rank sends while all do, with packing and unpacking.
  double seconds_per_nonzero = 2e-10;     ///< In a product, for each vector of the panel.
  double vectors_per_panel = 8;           ///< They share each message.
  double seconds_to_move_nonzero = 1e-7;  ///< For fast-hypergraph and the layout that follows it.

  /// Ranks on one node.
  static MachineModel shared_memory() {
    MachineModel machine;
    machine.latency_seconds = 5e-7;
    machine.bytes_per_second = 8e9;
    return machine;
  }

  /// For one vector, on the busiest part.
  [[nodiscard]] double product_seconds(const LayoutCost& cost) const;

  /// What `products` products gain if their volume, spread evenly over the grid, falls by `volume`.
  [[nodiscard]] double seconds_saved(double volume, Grid grid, double products) const;

  /// What the collective calls of greedy moves take, with a rank for each part.
  [[nodiscard]] double waiting_seconds(int parts) const;

  /// The time of fast-hypergraph with a rank for each part.
  [[nodiscard]] double moving_seconds(const Graph& graph, Grid grid) const;
};

/// Collective. Whether the ranks are on more than one node.
bool spans_nodes(const Communicator& comm);

/// Collective. The default model for these ranks.
MachineModel machine_of(const Communicator& comm);

struct MethodChoice {
  PartitionMethod method;
  std::string reason;
};

/// Collective. The hash, unless fast-hypergraph is predicted to win its time back twice over within
/// `products` products. It looks at the degrees only.
MethodChoice choose_method(const Graph& graph, Grid grid, double products, const MachineModel& machine);

}  // namespace residua

#pragma once

#include <cmath>
#include <cstddef>
#include <string>

#include "partition/payoff.hpp"

namespace residua {

struct MachineSettings {
  std::size_t width = 8;  ///< Vectors in a panel: 1, 2, 4, 8 or 16.
  /// Above 0, these two replace what would be measured or assumed.
  double latency_seconds = 0;
  double bytes_per_second = 0;
};

/// The parameters behind a study's modelled times, and where each came from: "measured", "assumed" or
/// "given". The cost of a nonzero is always measured. The network is measured only if the ranks span several
/// nodes.
struct MachineStudy {
  MachineModel model;
  std::string latency_source;
  std::string bandwidth_source;

  /// Between the ranks that ran, on one node or several; NaN for one rank.
  double measured_latency_seconds = NAN;
  double measured_bytes_per_second = NAN;
  bool oversubscribed = false;
};

/// Collective. Takes about a second.
MachineStudy study_machine(const Graph& graph, const MachineSettings& settings);

/// Collective. Whether a node runs more of these ranks than it has hardware threads, which voids their times.
bool oversubscribed(const Communicator& comm);

}  // namespace residua

#pragma once

#include "pipeline/sizing/memory_model.hpp"
#include "pipeline/time/time_settings.hpp"

namespace residua {

/// The step of a series that takes the most memory.
struct FullestStep {
  GraphProfile window;  ///< With the names and attributes of the whole series.
  SeriesShape shape;
};

/// Collective. Reads the rows into a spool, as the job does, and samples that step's. A job that keeps no
/// past has a `history` of 0.
FullestStep survey_series(Job& job, const GraphFiles& files, const TimeSettings& time);

/// Collective. For a long series of snapshots like this one, on the same vertices and with no edge in common.
FullestStep assume_series(const Communicator& comm, const GraphProfile& snapshot, const TimeSettings& time);

}  // namespace residua

#pragma once

#include "apps/frame/settings.hpp"
#include "pipeline/time/time_settings.hpp"

namespace residua {

/// --time, --step and --origin.
SnapshotSettings& add_snapshot_settings(Settings& settings, ReadOptions& read);

/// Those, and --window, --filter and --state; with `history`, --history too.
TimeSettings& add_step_settings(Settings& settings, ReadOptions& read, bool history = false);

}  // namespace residua

#pragma once

#include "apps/frame/settings.hpp"
#include "pipeline/statistics.hpp"

namespace residua {

/// --model, --category and --covariates.
void add_model_settings(Settings& settings, ModelOptions& model);

/// --statistic and its calibration.
void add_statistic_settings(Settings& settings, StatisticSettings& statistic);

}  // namespace residua

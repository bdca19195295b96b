#pragma once

#include "apps/frame/settings.hpp"
#include "pipeline/statistics.hpp"

namespace residua {

void add_degree_offset_setting(Settings& settings, ModelOptions& model);

/// --model, --category, --covariates and --degree-offset.
void add_model_settings(Settings& settings, ModelOptions& model);

/// --statistic and its calibration.
void add_statistic_settings(Settings& settings, StatisticSettings& statistic);

}  // namespace residua

#pragma once

#include <string>

#include "model/summary.hpp"
#include "pipeline/statistics.hpp"
#include "report/document.hpp"

namespace residua {

/// Adds `model` for JSON, and the same in words and tables for text.
void add_model(Document& document, const ModelSummary& model);

/// Adds `statistic` for JSON, and for text what its p-values mean.
void add_statistic(Document& document, const StatisticSummary& statistic, const ModelSummary& model);

}  // namespace residua

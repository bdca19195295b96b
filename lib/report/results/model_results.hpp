#pragma once

#include <string>

#include "model/summary.hpp"
#include "pipeline/statistics.hpp"
#include "report/document.hpp"

namespace residua {

/// The caution that goes with a detection by the default statistic.
inline constexpr const char* kNaturalCliques =
    "Real graphs hold natural cliques, so nearly all of them differ from a random model. A small p-value "
    "alone does not make a set suspect: go by the ranking.";

/// Adds `model` for JSON, and the same in words and tables for text.
void add_model(Document& document, const ModelSummary& model);

/// Adds `statistic` for JSON, and for text what its p-values mean.
void add_statistic(Document& document, const StatisticSummary& statistic, const ModelSummary& model);

}  // namespace residua

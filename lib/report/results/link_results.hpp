#pragma once

#include <cstddef>
#include <optional>

#include "pipeline/links/link_completion.hpp"
#include "pipeline/links/links.hpp"
#include "report/document.hpp"

namespace residua {

// These are collective. Their documents keep the results, and stream the long tables from all ranks.

Document describe_link_scores(const Communicator& comm, LinkScoreResult scored);

Document describe_predictions(const Communicator& comm, PredictResult predicted);

/// How many anomalies text shows unless told otherwise.
inline constexpr std::size_t kAnomaliesInText = 20;

/// Has the `top` first, or all for 0. Without `top` it has all, but text shows only the first few. With
/// `apart_in_csv`, CSV has what is listed apart in place of the ranking.
Document describe_anomalies(const Communicator& comm, AnomalyResult ranked, std::optional<std::size_t> top,
                            bool apart_in_csv = false);

Document describe_completion(const Communicator& comm, CompletionResult completed);

}  // namespace residua

#pragma once

#include <cstddef>
#include <optional>

#include "pipeline/time/time_jobs.hpp"
#include "report/document.hpp"

namespace residua {

/// `steps`, each with its sets. Text leaves out the steps without edges, and CSV has a row for each member.
/// `top` limits each step as it does a single ranking.
Document describe_detection(const DetectSeries& result, std::optional<std::size_t> top = std::nullopt);

/// `steps`, each with its eigenvalues.
Document describe_eigenvalues(const EigsSeries& result);

}  // namespace residua

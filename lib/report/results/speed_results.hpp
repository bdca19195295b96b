#pragma once

#include "report/document.hpp"
#include "study/amortization.hpp"
#include "study/scaling.hpp"

namespace residua {

inline constexpr const char* kOversubscribed =
    "More ranks ran than a node has cores, so their measured times say little.";

/// JSON has the tables `methods` and `growth`, and CSV one table of both. Each row's `basis` says whether its
/// times are measured or modelled.
Document describe_amortization(const AmortizationResult& result);

/// The table `points`, with the same `basis`.
Document describe_scaling(const ScalingResult& result);

}  // namespace residua

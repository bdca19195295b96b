#pragma once

#include "pipeline/ranges.hpp"

namespace residua {

struct AmortizationSettings;
struct RocSettings;
struct ScalingSettings;

// What each study's settings may be.

Ranges ranges_of(const RocSettings& study);
Ranges ranges_of(const AmortizationSettings& study);
Ranges ranges_of(const ScalingSettings& study);

}  // namespace residua

#pragma once

#include "pipeline/ranges.hpp"

namespace residua {

struct AmortizationSettings;
struct LinkStudySettings;
struct NodeStudySettings;
struct RocSettings;
struct ScalingSettings;

// What each study's settings may be.

Ranges ranges_of(const RocSettings& study);
Ranges ranges_of(const AmortizationSettings& study);
Ranges ranges_of(const ScalingSettings& study);
Ranges ranges_of(const LinkStudySettings& study);
Ranges ranges_of(const NodeStudySettings& study);

}  // namespace residua

#pragma once

#include "core/ranges.hpp"

namespace residua {

struct CorruptionOptions;
struct DetectOptions;
struct DetectSettings;
struct EigsSettings;
struct FusionOptions;
struct GeneratorOptions;
struct GraphOutput;
struct GraphSize;
struct PartitionSettings;
struct PlacementSettings;
struct PlanSettings;
struct TimeSettings;

// What each job's settings may be. The jobs refuse anything else, and the flags and their help take their
// ranges from here.

Ranges ranges_of(const DetectOptions& search);
Ranges ranges_of(const DetectSettings& settings);
Ranges ranges_of(const EigsSettings& settings);
Ranges ranges_of(const TimeSettings& time);
Ranges ranges_of(const GeneratorOptions& options);
Ranges ranges_of(const GraphOutput& output);
Ranges ranges_of(const CorruptionOptions& options);
Ranges ranges_of(const FusionOptions& options);
Ranges ranges_of(const PartitionSettings& settings);
Ranges ranges_of(const PlacementSettings& settings);
Ranges ranges_of(const GraphSize& size);
Ranges ranges_of(const PlanSettings& settings);

}  // namespace residua

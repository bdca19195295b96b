#pragma once

#include "core/ranges.hpp"

namespace residua {

namespace links {
struct ScoreOptions;
}
namespace learning {
struct MarkovOptions;
}
namespace nodes {
struct Options;
}

struct AnomalySettings;
struct CorruptionOptions;
struct DetectOptions;
struct DetectSettings;
struct EigsSettings;
struct FusionOptions;
struct GeneratorOptions;
struct GraphOutput;
struct GraphSize;
struct LinkLearningSettings;
struct NodeSettings;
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
Ranges ranges_of(const links::ScoreOptions& options);
Ranges ranges_of(const AnomalySettings& settings);
Ranges ranges_of(const learning::MarkovOptions& options);
Ranges ranges_of(const LinkLearningSettings& settings);
Ranges ranges_of(const nodes::Options& options);
Ranges ranges_of(const NodeSettings& settings);

}  // namespace residua

#include "study/ranges.hpp"

#include "model/filter.hpp"
#include "study/amortization.hpp"
#include "study/link_study.hpp"
#include "study/node_study.hpp"
#include "study/roc_settings.hpp"
#include "study/scaling.hpp"

namespace residua {
namespace {

Ranges shared_by_speed_studies(const StudyGraph& graph, const MachineSettings& machine,
                               const std::vector<int>& parts) {
  return ranges_of(graph.generator) + Ranges{{"--scale", graph.generator.scale, 4},
                                             {"--degree", graph.generator.degree, 1},
                                             {"--parts", parts, 1, kMostParts},
                                             {"--latency", machine.latency_seconds, 0, 1},
                                             {"--bandwidth", machine.bytes_per_second, 0, 1e15}};
}

}  // namespace

Ranges ranges_of(const RocSettings& study) {
  const SizeSettings& sizes = study.sizes;
  return ranges_of(study.generator) + ranges_of(study.corruption) + ranges_of(study.search) +
         Ranges{{"--window", study.window, 0, kLongestWindow},
                {"--null-samples", study.null_samples, 2, 100000},
                {"--trials", study.trials, 0, 1e7},
                {"--density", sizes.density, 0.001, 1},
                {"--plantings", sizes.plantings, 1, 10000},
                {"--recovery", sizes.recovery, 0.001, 1},
                {"--largest", sizes.largest, 3, 2048}};
}

Ranges ranges_of(const AmortizationSettings& study) {
  return shared_by_speed_studies(study.graph, study.machine, study.parts) +
         Ranges{{"--repeats", study.repeats, 2, 10000},
                {"--partition-repeats", study.partition_repeats, 1, 1000},
                {"--fractions", study.fractions, 1e-6, 1}};
}

Ranges ranges_of(const ScalingSettings& study) {
  return shared_by_speed_studies(study.graph, study.machine, study.parts) +
         Ranges{{"--ranks", study.ranks, 1, kMostParts},
                {"-k", study.eigenpairs, 1, 1024},
                {"--repeats", study.repeats, 1, 1000}};
}

Ranges ranges_of(const LinkStudySettings& study) {
  return {{"--holdout", study.holdout, 0.001, 0.999},
          {"--core", study.core, 1},
          {"--max-pairs", study.most_pairs, 1}};
}

Ranges ranges_of(const NodeStudySettings& study) {
  return ranges_of(study.generator) + ranges_of(study.scoring) +
         Ranges{{"--separations", study.separations, 0, 1e6},
                {"--crossings", study.crossings, 0, 1e6},
                {"--seeds", study.seeds, 1, 100000}};
}

}  // namespace residua

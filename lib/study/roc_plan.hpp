#pragma once

#include <cstddef>
#include <string>
#include <vector>

#include "study/roc_settings.hpp"

namespace residua {

/// How a trial's graph is seen: as it is, through one mechanism, or through several that are fused.
struct View {
  std::vector<Mechanism> mechanisms;
  FusionOptions fusion;
};

/// How results name an arm. What does not apply is empty.
struct ArmName {
  std::string observation;
  std::string fusion;
  std::string model;
  std::string detector;
  bool baseline = false;
};

/// One way to look for a signal.
struct Arm {
  std::size_t view;
  ModelOptions model;  ///< Unused by a baseline.
  ArmName name;
};

struct RocPlan {
  bool smallest = false;
  std::uint32_t trials = 0;
  std::vector<Plant> signals;
  std::vector<View> views;
  std::vector<Arm> arms;  ///< By view and then by model.
};

/// Spells the settings out, and refuses those that cannot work with a SharedError.
RocPlan plan_study(const RocSettings& settings);

}  // namespace residua

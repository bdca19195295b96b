#pragma once

#include <cstdint>
#include <string>

#include "core/progress.hpp"

namespace residua::nodes {

/// The same on every rank.
struct Options {
  std::string detector = "default";  ///< One of `detector_names()`.
  std::string reproduce = "none";    ///< One of `reproducer_names()`.
  std::uint64_t seed = 1;
  Progress progress;
};

}  // namespace residua::nodes

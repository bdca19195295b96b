#pragma once

#include <cstdint>
#include <memory>
#include <string>

#include "apps/frame/settings.hpp"
#include "pipeline/sizing/memory_guard.hpp"

namespace residua {

/// What the frame adds to every command.
struct CommonSettings {
  std::string result_path;
  std::string report_path;
  Format format = Format::text;
  std::uint64_t seed = 1;
  std::string config;
  bool quiet = false;
  std::shared_ptr<MemoryGuard> memory = std::make_shared<MemoryGuard>();
};

void add_common_settings(Settings& settings, CommonSettings& common);

}  // namespace residua

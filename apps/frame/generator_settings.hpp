#pragma once

#include "apps/frame/settings.hpp"
#include "graph/generate/generate.hpp"

namespace residua {

/// The choice of a random graph's family.
Setting& add_family_setting(Settings& settings, GeneratorOptions& options);

/// The rest of a random graph but its kind, and what is planted in it.
void add_generator_settings(Settings& settings, GeneratorOptions& options);

/// The communities and features of the family thanksgiving.
void add_thanksgiving_settings(Settings& settings, GeneratorOptions& options);

}  // namespace residua

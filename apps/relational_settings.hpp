#pragma once

#include "apps/frame/settings.hpp"
#include "pipeline/links/link_relations.hpp"

namespace residua {

/// --table, and how its files are read and searched.
void add_join_settings(Settings& settings, RelationalSettings& relational);

/// --markov and its templates' settings.
void add_markov_settings(Settings& settings, RelationalSettings& relational);

}  // namespace residua

#pragma once

#include "apps/frame/command.hpp"
#include "partition/methods.hpp"

namespace residua {

/// The names of the methods and of the layouts, for `Settings::add_choice`. T may be an optional.
template <class T = PartitionMethod>
std::vector<std::pair<std::string, T>> method_choices() {
  std::vector<std::pair<std::string, T>> choices;
  for (const MethodEntry& entry : partition_methods()) choices.emplace_back(entry.name, entry.method);
  return choices;
}

template <class T = Layout>
std::vector<std::pair<std::string, T>> layout_choices() {
  return {{std::string(name_of(Layout::one_d)), Layout::one_d},
          {std::string(name_of(Layout::two_d)), Layout::two_d}};
}

/// --partition and its companions, for a command that lays out a matrix. Call it once `command.run` is set:
/// it gives that job its placement, and adds the record of it to the result.
void add_partition_settings(Command& command);

}  // namespace residua

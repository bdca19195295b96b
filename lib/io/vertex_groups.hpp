#pragma once

#include <string>
#include <vector>

#include "core/communicator.hpp"

namespace residua {

struct GroupMember {
  enum class Role { any, source, target };
  std::string name;
  Role role = Role::any;
};

/// Collective. Groups of names in the order of the file, on every rank, from text in one of three forms:
/// - a table with a column `vertex`, whose rows are grouped by any columns `group`, `set`, `rank` and `time`,
///   and may have a `role` of source or target;
/// - a group on each line, with commas, tabs or else blanks between the names;
/// - one name on each line, for a single group.
std::vector<std::vector<GroupMember>> read_vertex_groups(const Communicator& comm, const std::string& path);

}  // namespace residua

#pragma once

#include <string>
#include <vector>

#include "pipeline/input.hpp"

namespace residua {

/// The groups of a file that `read_vertex_groups` takes, as `DetectOptions::exclude`; roles count in a
/// bipartite graph. Names that the rows do not have are noted. A file with no others is refused, unless the
/// rows `continue_a_run`. An empty path gives none.
std::vector<std::vector<VertexId>> read_known_groups(Job& job, const std::string& path, const InputRows& rows,
                                                     bool continue_a_run = false);

}  // namespace residua

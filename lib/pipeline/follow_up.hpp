#pragma once

#include <string>
#include <vector>

#include "io/export_rows.hpp"
#include "pipeline/input.hpp"
#include "subgraphs/detect.hpp"

namespace residua {

/// The groups of a file that `read_vertex_groups` takes, as `DetectOptions::exclude`; roles count in a
/// bipartite graph. Names that the rows do not have are noted. A file with no others is refused, unless the
/// rows `continue_a_run`. An empty path gives none.
std::vector<std::vector<VertexId>> read_known_groups(Job& job, const std::string& path, const InputRows& rows,
                                                     bool continue_a_run = false);

/// Adds a set's members, whose spellings are `names`, to a filter for `export_rows`.
void add_members(RowFilter& filter, GraphKind kind, const AnomalousSet& set,
                 const std::vector<std::string>& names);

/// The phase "write". The input rows behind each set.
void write_rows_behind(Job& job, const GraphFiles& files, const std::vector<RowFilter>& sets,
                       const std::string& path);

/// The phase "write". The sets with the graph's edges inside them; `members` spells each set's vertices.
void write_sets_as_graphml(Job& job, const Graph& graph, Span<const AnomalousSet> sets,
                           const std::vector<std::vector<std::string>>& members, const std::string& path);

}  // namespace residua

#pragma once

#include <string>
#include <vector>

#include "io/export_rows.hpp"
#include "pipeline/input.hpp"
#include "subgraphs/detect.hpp"

namespace residua {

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

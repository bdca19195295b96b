#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "graph/graph.hpp"
#include "io/graph_data.hpp"
#include "io/read_options.hpp"
#include "pipeline/job.hpp"

namespace residua {

struct GraphFiles {
  std::vector<std::string> paths;  ///< Files or folders that together hold one graph; "-" is standard input.
  ReadOptions read = {};
};

/// This rank's share of a graph's rows, as every analysis takes them.
struct InputRows {
  GraphData data;
  GraphKind kind = GraphKind::undirected;
  std::string origin = "edges in memory";  ///< For messages.
  GraphFiles files = {};                   ///< Without paths, for edges in memory.
};

/// The phase "load". A file that numbers its sources and targets apart is bipartite, whatever was asked.
InputRows load_rows(Job& job, const GraphFiles& files);

/// Rows that the caller holds, spread over the ranks in any way. Results name a vertex by its id in decimal.
/// Refuses columns of unequal length, ids from 2^62 up, and weights that are negative or not finite.
InputRows rows_in_memory(Job& job, EdgeList edges, GraphKind kind = GraphKind::undirected);

/// Part of the phase "prepare". Takes the edges out of `rows`, which keeps its names and attributes, and
/// notes what was read and what was left out.
Graph take_graph(Job& job, InputRows& rows);

/// The same for a job that needs only the counts of `count_graph`, which explains `named`. Narrow rows
/// stay where they are.
GraphCounts take_counts(Job& job, InputRows& rows, std::uint64_t named = 0);

/// The one line that says what was read and what was left out. `clauses` say what became of the rows.
void note_input(const Job& job, const InputRows& rows, std::vector<std::string> clauses);

/// Refuses a graph with no edges, about which an analysis has nothing to say.
void require_edges(const Graph& graph, const InputRows& rows);

}  // namespace residua

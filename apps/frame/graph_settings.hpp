#pragma once

#include "apps/frame/settings.hpp"
#include "pipeline/graph_files.hpp"

namespace residua {

// Groups of settings that several commands share. What they return lives as long as `settings`.

/// The argument GRAPH, and how to read it.
GraphFiles& add_graph_input(Settings& settings);

/// How to read a graph, for a command that names its files in its own way.
void add_read_settings(Settings& settings, ReadOptions& read);

/// --time, for a command that uses times.
void add_time_settings(Settings& settings, ReadOptions& read);

/// --directed and --bipartite.
void add_kind_settings(Settings& settings, GraphKind& kind);

/// -o and --shards, for a command whose output is a graph.
GraphOutput& add_graph_output(Settings& settings);

}  // namespace residua

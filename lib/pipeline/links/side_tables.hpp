#pragma once

#include <string>
#include <vector>

#include "learning/search/tables.hpp"
#include "pipeline/input.hpp"

namespace residua {

/// Tables beside a graph, such as the authors or the words of papers. The lists of headers settle what their
/// columns mean; docs/relational.md tells what is assumed without them.
struct SideTableFiles {
  std::vector<std::string> paths;
  std::vector<std::string> vertex_columns;
  std::vector<std::string> measures;
  std::vector<std::string> times;  ///< "none" for tables without.
};

// These are part of the phase "load", and note what they read. They keep the rows that were known before
// `end`, when the graph of `rows` was `network`.

/// Finds what the columns mean.
std::vector<learning::SideTable> load_side_tables(Job& job, const InputRows& rows,
                                                  const links::Network& network, const SideTableFiles& files,
                                                  double end);

/// Reads each file with the columns of the schema at its place.
std::vector<learning::SideTable> load_side_tables(Job& job, const InputRows& rows,
                                                  const links::Network& network,
                                                  const std::vector<std::string>& paths,
                                                  const std::vector<learning::TableSchema>& schemas,
                                                  double end);

}  // namespace residua

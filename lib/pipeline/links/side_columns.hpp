#pragma once

#include "io/table.hpp"
#include "pipeline/links/side_tables.hpp"

namespace residua {

/// A side table as text, with its numbers read.
struct SideText {
  std::string path;
  Table table;
  std::vector<AttributeColumn> typed;  ///< By column; only those that are numeric have values.
  std::vector<std::string> remarks;
};

/// Collective. Which columns are times, measures, vertices and other keys. Refuses what is unclear, and a
/// table that nothing joins to the graph.
std::vector<learning::TableSchema> find_schemas(const std::vector<SideText>& texts, const InputRows& rows,
                                                const links::Network& network, const SideTableFiles& files);

}  // namespace residua

#pragma once

#include <cstddef>
#include <cstdint>
#include <string>
#include <vector>

#include "graph/attributes.hpp"
#include "graph/vertex_names.hpp"
#include "io/read_options.hpp"

namespace residua {

/// One rank's share of the rows of a text table.
struct Table {
  std::vector<std::string> columns;  ///< The header, or "column 1" and so on. The same on every rank.
  std::vector<StringList> cells;     ///< `cells[column][row]`.
  Buffer<std::uint64_t> lines;       ///< Each row's line in the file, for messages and for the file's order.
  char separator = ',';              ///< Of the file, which hints at its decimal mark.

  [[nodiscard]] std::size_t rows() const { return lines.size(); }
};

// These are collective, follow the text rules of docs/formats.md, and fail with a SharedError.

/// Any table, of one column or more.
Table read_table(const Communicator& comm, const std::string& path, const TextOptions& options = {});

/// A table of vertex pairs. Its endpoints are found as an edge list's are, and become columns 0 and 1; the
/// rest follow. `VertexNames::find` turns them into ids.
Table read_pairs(const Communicator& comm, const std::string& path, const TextOptions& options = {});

/// A table of attributes or labels for a graph that has been read. Rows for names that `names` lacks are
/// left out; `ReadOptions::attributes` makes vertices of them instead.
VertexAttributes read_attributes(const Communicator& comm, const std::string& path, const VertexNames& names,
                                 const TextOptions& options = {});

}  // namespace residua

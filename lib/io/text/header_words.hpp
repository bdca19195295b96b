#pragma once

#include <cstddef>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace residua {

using Cells = std::vector<std::string>;

struct ColumnPair {
  std::size_t source = 0;
  std::size_t target = 1;
};

/// Whether one cell says "source" and another "target", in any of their usual words. Such a row is a header.
bool names_directions(const Cells& row);

/// The endpoints that a header names, by direction or as in "node1, node2"; nothing if that is unclear.
std::optional<ColumnPair> named_endpoints(const Cells& header);

/// The column that a header names as the vertex's id, if any.
std::optional<std::size_t> named_id_column(const Cells& header);

/// Whether a header is a usual word for a vertex, such as "name" or "user_id".
bool names_vertices(std::string_view cell);

/// The first word in a cell that is common in headers, such as "user" in "UserID"; empty if there is none.
std::string header_word(std::string_view cell);

}  // namespace residua

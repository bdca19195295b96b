#pragma once

#include <algorithm>
#include <cstddef>
#include <optional>
#include <string_view>

#include "io/read_options.hpp"
#include "io/text/layout.hpp"
#include "io/text/strings.hpp"

namespace residua {

/// A table of edges, and the part that each of its columns plays.
struct EdgeTable {
  TableLayout layout;
  ColumnPair ends;
  std::optional<std::size_t> weight;
  std::optional<std::size_t> time;
  std::size_t time_width = 1;  ///< In columns, where blanks part the date, the time of day and its zone.
};

/// The flag that names the column of sources.
inline const char* source_flag(const ReadOptions& options) {
  return options.listing == Listing::groups ? "--group" : "--source";
}

/// How to say which columns are the endpoints: `by_flags`, where those apply.
inline std::string endpoint_remedy(const ReadOptions& options, const std::string& by_flags) {
  return options.listing == Listing::pairs ? "start the table with the header source,target" : by_flags;
}

/// Finds the layout and the columns, or refuses the input. Call it on all ranks; it does not communicate.
EdgeTable detect_edge_table(const TextInput& input, const ReadOptions& options);

/// The same, for a layout that is known.
EdgeTable choose_edge_columns(const TextInput& input, TableLayout layout, const ReadOptions& options);

/// Calls `visit` with each name in a cell that `split` divides, or with the whole cell if `split` is 0.
template <class Visit>
void for_each_name(std::string_view cell, char split, const Visit& visit) {
  if (split == 0) return visit(cell);
  for (std::size_t first = 0, last = 0; first < cell.size(); first = last + 1) {
    last = std::min(cell.find(split, first), cell.size());
    const std::string_view name = trimmed(cell.substr(first, last - first));
    if (!name.empty()) visit(name);
  }
}

}  // namespace residua

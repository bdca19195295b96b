#pragma once

#include "graph/edge_list.hpp"

namespace residua {

/// The rows for which `keep(row)` holds, without declared vertices.
template <class Keep>
EdgeList select_rows(const EdgeList& rows, const Keep& keep) {
  EdgeList kept;
  kept.weighted = rows.weighted;
  kept.timed = rows.timed;
  for (std::size_t row = 0; row < rows.size(); ++row) {
    if (!keep(row)) continue;
    kept.source.push_back(rows.source[row]);
    kept.target.push_back(rows.target[row]);
    if (rows.weighted) kept.weight.push_back(rows.weight[row]);
    if (rows.timed) kept.time.push_back(rows.time[row]);
  }
  return kept;
}

template <class T>
void append_to(Buffer<T>& column, const Buffer<T>& more) {
  column.insert(column.end(), more.begin(), more.end());
}

/// Adds what `more` has in each column, but not its declared vertices.
inline void append_rows(EdgeList& rows, const EdgeList& more) {
  append_to(rows.source, more.source);
  append_to(rows.target, more.target);
  append_to(rows.weight, more.weight);
  append_to(rows.time, more.time);
}

}  // namespace residua

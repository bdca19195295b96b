#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "graph/attributes.hpp"
#include "graph/edge_list.hpp"
#include "graph/narrow_rows.hpp"
#include "graph/row_spool.hpp"
#include "graph/vertex_names.hpp"
#include "io/time_format.hpp"

namespace residua {

/// What a file says of its own rows.
enum class KindHint {
  none,
  undirected,  ///< Each row stands for both directions.
  directed,
  bipartite,  ///< Sources and targets are numbered apart, so only GraphKind::bipartite reads it rightly.
};

/// What was read, for the note to the user. The same on every rank.
struct ReadFacts {
  std::string format;  ///< Such as "comma-separated text with a header" or "HDF5".
  std::uint64_t files = 0;
  std::uint64_t bytes = 0;  ///< On disk; standard input counts as none.
  std::uint64_t rows = 0;   ///< Of the edge list, over all ranks.
  std::uint64_t named = 0;  ///< Distinct names other than integers, where known; HDF5 may hold unused ones.

  /// The columns used, such as "Source" or "column 1". Empty if unused, or fixed by the format.
  std::string source;
  std::string target;
  std::string weight;
  std::string time;

  std::vector<std::string> unused_columns;
  std::vector<std::string> remarks;  ///< Anything else left out or assumed, such as "2 title lines skipped".
};

/// A graph as files hold it. For a generated graph, set `edges` and leave the rest.
struct GraphData {
  EdgeList edges;  ///< Vertices that have attributes are among the declared ones.
  VertexNames names;
  VertexAttributes attributes;
  TimeFormat time_format;
  KindHint kind_hint = KindHint::none;
  ReadFacts facts;
  RowSpool spool = {};     ///< The rows that are not in `edges`: none without `ReadOptions::spool`.
  NarrowRows narrow = {};  ///< If in use, which takes `ReadOptions::narrow`, it has all the rows.

  /// Calls `visit` with each of the lists that together hold this rank's rows.
  template <class Visit>
  void for_each_batch(const Visit& visit) const {
    spool.for_each_batch(visit);
    narrow.for_each_batch(visit);
    visit(edges);
  }
};

}  // namespace residua

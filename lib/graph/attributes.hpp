#pragma once

#include <cstddef>
#include <cstdint>
#include <limits>
#include <string>
#include <string_view>
#include <vector>

#include "graph/graph.hpp"
#include "graph/string_list.hpp"

namespace residua {

/// One attribute, with a value for each of this rank's rows in either `numbers` or `texts`.
struct AttributeColumn {
  std::string name;
  bool numeric = false;
  Buffer<double> numbers;  ///< NaN where missing.
  StringList texts;        ///< Empty where missing.

  /// A value of either type as text; empty if it is missing.
  [[nodiscard]] std::string text(std::size_t row) const;
};

/// A table of vertex attributes spread over ranks. Every rank has the same columns. A vertex has at most one
/// row, on its `home_rank`, and rows ascend by id; `send_attributes_home` makes that so.
struct VertexAttributes {
  Buffer<VertexId> ids;
  std::vector<AttributeColumn> columns;
  std::size_t id_column = 0;  ///< How many of the columns stood before the ids in the user's table.

  /// The index of a column given by name, in any case, or by its number in the user's table, ids
  /// included. Throws a SharedError that lists the columns if there is none, so call it on all ranks.
  [[nodiscard]] std::size_t find_column(std::string_view column) const;
};

/// Collective. Takes rows that are on any rank in any order. Rows that repeat an id end up side by side.
VertexAttributes send_attributes_home(const Communicator& comm, VertexAttributes rows);

/// A numeric column by owned vertex, NaN where the value or the row is missing. Both roles of a vertex get
/// its value. Throws a SharedError for a column of text, so call it on all ranks.
Buffer<double> numbers_by_vertex(const Graph& graph, const VertexAttributes& attributes, std::size_t column);

struct Categories {
  static constexpr std::uint32_t kMissing = std::numeric_limits<std::uint32_t>::max();
  /// Every rank holds the labels, so a column with more distinct values is refused.
  static constexpr std::size_t kMostLabels = std::size_t{1} << 20;

  std::vector<std::string> labels;  ///< Those that the graph's vertices have, ascending, on every rank.
  Buffer<std::uint32_t> codes;      ///< By owned vertex: an index into `labels`, or `kMissing`.
};

/// Collective. Any column as categories, numbered the same on any rank count.
Categories categories_by_vertex(const Graph& graph, const VertexAttributes& attributes, std::size_t column);

/// How well a table's rows and a graph's edges match, over all ranks. A mismatch hints at misspelled names.
struct AttributeCoverage {
  std::uint64_t vertices_without_row = 0;
  std::uint64_t rows_without_edges = 0;
  VertexId example = 0;  ///< The vertex of one of those rows.
};

/// Collective.
AttributeCoverage attribute_coverage(const Graph& graph, const VertexAttributes& attributes);

/// The index of a column given by its name, exactly or else in any case, or by its number from 1.
/// `names.size()` if there is none.
std::size_t column_index(const std::vector<std::string>& names, std::string_view column);

}  // namespace residua

#pragma once

#include <string>

#include "graph/graph.hpp"

namespace residua {

enum class InputFormat { detect, edges, matrix_market, metis, graphml, gml };
enum class DateOrder { detect, day_first, month_first };
enum class Choice { detect, yes, no };

/// Settles what a text file leaves ambiguous. Messages name these by the flags given here.
struct TextOptions {
  char separator = 0;                        ///< --separator; ' ' is any run of blanks, and 0 detects.
  Choice header = Choice::detect;            ///< --header yes|no
  Choice comments = Choice::detect;          ///< --comments yes|no: is a line such as "#a b" a comment?
  char decimal = 0;                          ///< --decimal point|comma, as '.' or ','; 0 detects.
  DateOrder date_order = DateOrder::detect;  ///< --date-order dmy|mdy
  std::string encoding;                      ///< --encoding, as iconv names it; UTF-8 if empty.
  Choice serial_dates = Choice::detect;  ///< --serial-dates yes|no: are times a spreadsheet's counts of days?
};

/// What the two columns of names hold, so that messages give a remedy that applies.
enum class Listing {
  edges,
  groups,  ///< The sources are groups, and --group names their column.
  pairs,   ///< Beside a graph, whose flags for columns do not apply to them.
};

/// A column is a name or a number from 1; in HDF5 it is a dataset, and in GraphML or GML an edge attribute.
/// An empty string leaves the endpoints to be detected, and the rest unused.
struct ReadOptions {
  std::string source;
  std::string target;
  std::string weight;
  std::string time;
  char split = 0;          ///< Separates several names in one endpoint's cell.
  std::string attributes;  ///< The path of a table of vertex attributes.
  std::string id_column;   ///< --id-column: where that table names its vertices.

  /// How the rows will be used. Unless undirected, a file that lists undirected edges gives both arcs.
  GraphKind kind = GraphKind::undirected;

  InputFormat format = InputFormat::detect;  ///< --input-format edges|matrix-market|metis|graphml|gml
  TextOptions text;

  /// Whether rows with times go to `GraphData::spool` as they are read, so that memory holds only a batch.
  bool spool = false;

  /// Whether rows may be left in `GraphData::narrow`. They are if they have no times or attributes, and all
  /// ids fit.
  bool narrow = false;

  /// For a caller that takes the edges from the file's stored blocks: the columns are checked, but not read.
  bool skip_hdf5_edges = false;

  Listing listing = Listing::edges;
};

}  // namespace residua

#pragma once

#include <optional>
#include <string>
#include <vector>

#include "io/formats/edge_columns.hpp"
#include "io/graph_collector.hpp"
#include "io/text/text_input.hpp"

// The reader of each format. All are collective, add to the collector, and return what the file says of its
// rows.
namespace residua {

/// Reads the edge lists of one graph, whose columns must agree.
class EdgeTableReader {
 public:
  KindHint read(TextInput& input, GraphCollector& collector);

 private:
  std::optional<EdgeTable> earlier_;  ///< The first that had a header, or else the first that had rows.
  std::string earlier_name_;
};

KindHint read_matrix_market(TextInput& input, GraphCollector& collector);
KindHint read_metis(TextInput& input, GraphCollector& collector);
KindHint read_graphml(TextInput& input, GraphCollector& collector);
KindHint read_gml(TextInput& input, GraphCollector& collector);
KindHint read_hdf5_graph(const std::vector<std::string>& paths, GraphCollector& collector);

/// Whether the text has Matrix Market's banner, or lacks it but starts with a size line.
bool is_matrix_market(const TextInput& input);

/// The format of a text, by its content and then its name. Refuses formats that are known and not read.
InputFormat detect_format(const TextInput& input, InputFormat given);

/// Refuses binary data, and UTF-16 that has not been decoded.
void require_text(const TextInput& input);

}  // namespace residua

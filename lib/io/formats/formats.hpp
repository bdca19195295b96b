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

struct InputFiles {
  std::vector<std::string> hdf5;
  std::vector<std::string> text;
  std::uint64_t bytes = 0;
  std::vector<std::string> companions;  ///< Passed over in folders. Hidden files are not listed.
};

/// Collective. The files that the paths name: a folder stands for its data files, in the order of their
/// names, except a table of `attributes` among them.
InputFiles list_inputs(const Communicator& comm, const std::vector<std::string>& paths,
                       const std::string& attributes);

}  // namespace residua

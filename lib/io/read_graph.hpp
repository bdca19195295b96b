#pragma once

#include <string>
#include <vector>

#include "core/communicator.hpp"
#include "graph/survey.hpp"
#include "io/graph_data.hpp"
#include "io/read_options.hpp"

namespace residua {

/// Collective. Reads files, folders of files, or "-" for standard input, as one graph; docs/formats.md lists
/// the formats. Each rank ends with about an even share of the rows. Every failure is a SharedError.
GraphData read_graph(const Communicator& comm, const std::vector<std::string>& paths,
                     const ReadOptions& options = {});

/// Collective. Reads the same rows in bounded memory, for their profile alone. Of a table of attributes it
/// takes only the size.
GraphProfile survey_graph(const Communicator& comm, const std::vector<std::string>& paths,
                          ReadOptions options);

/// Collective. Whether none is standard input, a pipe or a device.
bool can_read_again(const Communicator& comm, const std::vector<std::string>& paths);

/// Collective. The size of the files on disk, or 0 unless they can be read again.
std::uint64_t rereadable_bytes(const Communicator& comm, const std::vector<std::string>& paths);

}  // namespace residua

#pragma once

#include <string>
#include <vector>

#include "core/communicator.hpp"
#include "io/graph_data.hpp"
#include "io/read_options.hpp"

namespace residua {

/// Collective. Reads files, folders of files, or "-" for standard input, as one graph; docs/formats.md lists
/// the formats. Each rank ends with about an even share of the rows. Every failure is a SharedError.
GraphData read_graph(const Communicator& comm, const std::vector<std::string>& paths,
                     const ReadOptions& options = {});

}  // namespace residua

#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "core/communicator.hpp"
#include "io/read_options.hpp"

namespace residua {

/// A set of vertices by name. In an undirected graph, give the same members as both.
struct RowFilter {
  std::vector<std::string> sources;
  std::vector<std::string> targets;
};

/// Collective. Reads the input again and writes, as CSV, the rows whose endpoints both lie in one of the
/// sets, which are the same on every rank. A first column `set` numbers them from 1. Rows of text tables keep
/// all their cells and their order; other formats give source, target, and the weight and time in use.
/// Standard input cannot be read twice, and is refused. Returns the number of rows written.
std::uint64_t export_rows(const Communicator& comm, const std::vector<std::string>& inputs,
                          const ReadOptions& options, const std::vector<RowFilter>& sets,
                          const std::string& path);

}  // namespace residua

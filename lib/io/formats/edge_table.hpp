#pragma once

#include <cstdint>
#include <optional>

#include "io/formats/edge_columns.hpp"
#include "io/graph_collector.hpp"

namespace residua {

/// The size of a matrix, whose entries are numbered from 1.
struct MatrixSize {
  std::uint64_t rows = 0;
  std::uint64_t columns = 0;
  std::uint64_t entries = 0;
};

/// Collective. Reads a table's rows as edges, and returns how many there were. With a size, each endpoint
/// must be a number within it.
std::uint64_t read_edge_rows(TextInput& input, const EdgeTable& table, GraphCollector& collector,
                             const std::optional<MatrixSize>& size = std::nullopt);

}  // namespace residua

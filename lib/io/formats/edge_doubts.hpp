#pragma once

#include "io/formats/edge_columns.hpp"

// Signs that a table's columns are not what the rules make of them. Each function refuses the input if it
// finds one, so call it on all ranks; none communicates.
namespace residua {

/// From the table's own first rows.
void refuse_doubtful_endpoints(const TextInput& input, const EdgeTable& table, const ReadOptions& options);

/// From a table that was read before it, from the file `earlier_name`.
void refuse_unlike_tables(const TextInput& input, const EdgeTable& table, const EdgeTable& earlier,
                          const std::string& earlier_name, const ReadOptions& options);

}  // namespace residua

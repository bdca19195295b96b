#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "graph/attributes.hpp"
#include "graph/vertex_names.hpp"
#include "io/text/numbers.hpp"

// The steps from cells of text to VertexAttributes.
namespace residua {

/// Adds rows below those in `all`. Columns are matched by name, and are missing where one side lacks them.
void append_attributes(VertexAttributes& all, const VertexAttributes& rows);

/// Collective. Makes numeric each column of text whose cells are all numbers or missing. Numbers with a
/// leading zero are codes, and stay text. Remarks on columns that only a few cells keep from being numeric.
void infer_column_types(const Communicator& comm, VertexAttributes& rows, const NumberReader& numbers,
                        const std::string& file, std::vector<std::string>& remarks);

/// Collective. Sends rows home, and merges those of one vertex. Two values for one attribute are refused.
VertexAttributes merge_attribute_rows(const Communicator& comm, VertexAttributes rows,
                                      const VertexNames& names, const std::string& file);

}  // namespace residua

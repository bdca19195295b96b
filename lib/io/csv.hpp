#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace residua {

/// Text as one CSV field, quoted if it must be. Text that a spreadsheet would take for a formula gets an
/// apostrophe in front, which residua's readers remove. A plain number, negative or not, is left alone.
std::string csv_field(std::string_view text);

/// The fields joined by commas, with a line end.
std::string csv_row(const std::vector<std::string>& fields);

/// A field that has been unquoted, without the apostrophe that `csv_field` may have added.
std::string_view without_formula_guard(std::string_view field);

}  // namespace residua

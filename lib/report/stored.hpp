#pragma once

#include <cstddef>
#include <iosfwd>
#include <string>
#include <string_view>
#include <vector>

#include "report/document.hpp"

namespace residua {

/// Reads what `write_json` wrote, or throws an InputError with the place. A table may have a row for each
/// vertex or edge, so of any but `sets` it keeps only the first `kMostStoredRows`.
Value parse_json(std::istream& in);
inline constexpr std::size_t kMostStoredRows = 100'000;

/// A view of a result that some version of the program wrote. What is absent, or of another type than is
/// asked for, reads as nothing, so a page is made from whatever is there.
class Stored {
 public:
  Stored() = default;
  explicit Stored(const Value& value) : value_(&value) {}

  [[nodiscard]] Stored operator[](std::string_view key) const;
  [[nodiscard]] Stored operator[](std::size_t index) const;

  [[nodiscard]] bool exists() const;
  [[nodiscard]] const Value& value() const;
  [[nodiscard]] const Record& fields() const;
  [[nodiscard]] const List& list() const;
  [[nodiscard]] std::vector<Stored> items() const;

  [[nodiscard]] double number() const;      ///< NaN for nothing.
  [[nodiscard]] std::size_t count() const;  ///< 0 for nothing.
  [[nodiscard]] std::string text() const;   ///< Numbers and truth values are spelled.
  [[nodiscard]] bool is_true() const { return text() == "true"; }

 private:
  const Value* value_ = nullptr;
};

}  // namespace residua

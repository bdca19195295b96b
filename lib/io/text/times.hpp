#pragma once

#include <cstddef>
#include <optional>
#include <string>
#include <string_view>

#include "io/read_options.hpp"
#include "io/text/numbers.hpp"
#include "io/time_format.hpp"

namespace residua {

/// Whether the text is a date, with or without a time of day, in a form that a name would hardly take.
bool is_date(std::string_view text);

/// Whether the text is a time of day alone, such as "20:11:55".
bool is_clock(std::string_view text);

/// Reads a column of times: all numbers, or all dates.
class TimeReader {
 public:
  TimeReader(DateOrder order, const NumberReader& numbers) : order_(order), numbers_(numbers) {}

  /// Looks at a cell before any is read. The first decides between numbers and dates, and gives the format.
  void learn(std::string_view text);

  /// Throws InputError for anything else than a time, and for a date that day and month order would change.
  [[nodiscard]] double read(std::string_view text);

  [[nodiscard]] TimeFormat format() const;

 private:
  DateOrder order_;
  NumberReader numbers_;
  std::string example_;  ///< The first time seen.
  bool dates_ = false;
  std::size_t usual_form_ = 0;
};

}  // namespace residua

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

/// Whether the text is what may follow a time of day: "PM", "UTC", "+0200" and the like.
bool is_clock_ending(std::string_view text);

bool is_number_or_date(std::string_view text);

/// The time that a spreadsheet means by a number of days, to the second; nothing outside the years 1900 to
/// 9999.
std::optional<double> serial_date(double days);
/// Whether that time is from 1970 to 2099.
bool is_recent_day(double days);

/// Reads a column of times: all numbers, or all dates.
class TimeReader {
 public:
  /// Under a `header` that says "date", numbers that a spreadsheet would give to recent days are those days.
  TimeReader(const TextOptions& options, const NumberReader& numbers, std::string_view header);

  /// Looks at a cell. Those seen before any is read decide between numbers and dates, and the first gives the
  /// format.
  void learn(std::string_view text);

  /// Throws InputError for anything else than a time, and for a date that day and month order would change.
  [[nodiscard]] double read(std::string_view text);

  [[nodiscard]] TimeFormat format() const;
  [[nodiscard]] bool reads_numbers() const { return !dates_ && !reads_serial_dates(); }

 private:
  [[nodiscard]] bool reads_serial_dates() const {
    return !dates_ && serial_ != Choice::no && !example_.empty();
  }

  DateOrder order_;
  Choice serial_;  ///< `detect` for as long as all cells bear it out.
  NumberReader numbers_;
  std::string example_;  ///< The first time seen.
  bool dates_ = false;
  bool has_read_ = false;
  std::size_t usual_form_ = 0;
};

}  // namespace residua

#pragma once

#include <string>
#include <string_view>

#include "io/read_options.hpp"

namespace residua {

/// How an input spells its times.
struct TimeFormat {
  std::string pattern;  ///< For strftime; empty where times are plain numbers.

  /// Whether times are seconds since 1970 UTC that were given as dates.
  [[nodiscard]] bool dates() const { return !pattern.empty(); }

  /// That of dates which were given as a spreadsheet's counts of days. Its pattern is ISO's, in a form that
  /// no other input gets.
  static TimeFormat serial() { return {"%F"}; }
  [[nodiscard]] bool is_serial() const { return pattern == serial().pattern; }

  /// A time as the input would spell it, in UTC. The time of day is added if the pattern would lose it.
  [[nodiscard]] std::string spell(double time) const;

  /// The same, but with dates as ISO 8601 has them, for files that will be read again.
  [[nodiscard]] TimeFormat unambiguous() const { return {dates() ? "%Y-%m-%dT%H:%M:%SZ" : ""}; }

  /// A time that the user typed, in the input's spelling or as an ISO date. Throws InputError.
  [[nodiscard]] double parse(std::string_view text) const;
};

}  // namespace residua

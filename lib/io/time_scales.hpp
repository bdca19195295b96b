#pragma once

#include <string>
#include <string_view>

#include "graph/time_grid.hpp"
#include "io/time_format.hpp"

namespace residua {

/// How many of these plain numbers make a second, if they can be Unix times; otherwise 0.
double ticks_per_second(TimeRange times);

/// Checks that the files of one graph count time alike.
class TimeScales {
 public:
  /// Takes a file's times over all ranks. Throws a SharedError if they cannot be on one scale with those of
  /// an earlier file, so call it on all ranks.
  void add(const std::string& file, const TimeFormat& format, TimeRange times);

 private:
  /// The first file whose times showed a scale, and the first that had dates or numbers of no known scale.
  std::string scaled_file_;
  std::string_view scale_;
  std::string dated_file_;
  std::string unscaled_file_;
};

}  // namespace residua

#pragma once

#include <limits>
#include <optional>
#include <string>
#include <type_traits>
#include <vector>

namespace residua {

inline constexpr double kUnbounded = std::numeric_limits<double>::infinity();

/// The numbers that a setting may take, both ends included, and those that it has.
struct Range {
  /// The setting is a number, a list of them, or an optional one.
  template <class Variable>
  Range(const char* its_flag, const Variable& variable, double low, double high = kUnbounded)
      : flag(its_flag), address(&variable), least(low), most(high) {
    add(variable);
  }

  const char* flag;
  const void* address;  ///< By which the command line finds the flag that is bound to the same variable.
  double least;
  double most;
  std::vector<double> values;

 private:
  template <class Number, class = std::enable_if_t<std::is_arithmetic_v<Number>>>
  void add(Number number) {
    values.push_back(static_cast<double>(number));
  }
  template <class Number>
  void add(const std::optional<Number>& number) {
    if (number) add(*number);
  }
  template <class Number>
  void add(const std::vector<Number>& numbers) {
    for (const Number number : numbers) add(number);
  }
};

using Ranges = std::vector<Range>;

/// Those of one group of settings, then those of another.
Ranges operator+(Ranges first, const Ranges& second);

/// Such as "from 0 to 0.5" or "from 1 up".
std::string spell_range(double least, double most);

/// Refuses the first value outside its range, with a SharedError.
void require_ranges(const Ranges& ranges);

}  // namespace residua

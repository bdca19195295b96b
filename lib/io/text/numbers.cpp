#include "io/text/numbers.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <charconv>
#include <cmath>
#include <initializer_list>
#include <string>

#include "core/error.hpp"
#include "io/text/strings.hpp"

namespace residua {
namespace {

using Words = std::initializer_list<std::string_view>;

std::optional<double> parse_plain(std::string_view text) {
  double value = 0;
  const auto [stop, error] = std::from_chars(text.begin(), text.end(), value);
  if (error != std::errc() || stop != text.end() || !std::isfinite(value)) return std::nullopt;
  return value;
}

bool take_any_prefix(std::string_view& text, Words words) {
  return std::any_of(words.begin(), words.end(),
                     [&](std::string_view word) { return take_prefix(text, word); });
}

bool take_any_suffix(std::string_view& text, Words words) {
  return std::any_of(words.begin(), words.end(),
                     [&](std::string_view word) { return take_suffix(text, word); });
}

std::string_view take_digits(std::string_view& text) {
  const std::string_view digits = text.substr(0, text.find_first_not_of("0123456789"));
  text.remove_prefix(digits.size());
  return digits;
}

/// An unsigned number, whose digits may come in threes.
std::optional<double> parse_grouped(std::string_view text, char mark) {
  std::string plain(take_digits(text));
  const bool may_group = !plain.empty() && plain.size() <= 3 && plain[0] != '0';
  while (may_group &&
         take_any_prefix(text, {mark == '.' ? "," : ".", " ", "'", "\u00A0", "\u202F", "\u2019"})) {
    const std::string_view group = take_digits(text);
    if (group.size() != 3) return std::nullopt;
    plain += group;
  }
  if (take_prefix(text, {&mark, 1})) plain += '.';
  if (plain.empty() || text.find('.') != std::string_view::npos) return std::nullopt;
  return parse_plain(plain.append(text));
}

}  // namespace

std::optional<double> parse_number(std::string_view text, char mark) {
  if (mark == '.') {
    if (const std::optional<double> value = parse_plain(text)) return value;
  }
  const Words currencies = {"$", "\u20AC", "\u00A3", "\u00A5"};
  const Words spaces = {" ", "\u00A0", "\u202F"};
  const Words minuses = {"-", "\u2212"};
  // Accountants put a negative number in brackets, or its sign behind it.
  const bool bracketed = starts_with(text, "(") && take_suffix(text, ")") && take_prefix(text, "(");
  bool negative = bracketed || take_any_prefix(text, minuses) || take_suffix(text, "-");
  if (!negative) take_prefix(text, "+");
  if (take_any_prefix(text, currencies)) {
    take_any_prefix(text, spaces);
    negative = negative || take_any_prefix(text, minuses);
  }
  const bool percent = take_suffix(text, "%");
  if (percent || take_any_suffix(text, currencies)) take_any_suffix(text, spaces);
  const std::optional<double> value = parse_grouped(text, mark);
  if (!value) return std::nullopt;
  return (negative ? -*value : *value) / (percent ? 100 : 1);
}

bool is_number(std::string_view text) { return parse_number(text, '.') || parse_number(text, ','); }

bool is_missing(std::string_view text) {
  constexpr std::array<std::string_view, 15> kWords = {"",        "na",      "n/a",   "nan",   "null",
                                                       "none",    "?",       "-",     "\\n",   "#n/a",
                                                       "#div/0!", "#value!", "#num!", "#ref!", "#name?"};
  return text.size() <= 7 && std::find(kWords.begin(), kWords.end(), lower_case(text)) != kWords.end();
}

void NumberReader::learn(std::string_view text) {
  if (mark_ != 0 || text.find_first_of(".,") == std::string_view::npos) return;
  const bool with_point = parse_number(text, '.').has_value();
  if (with_point != parse_number(text, ',').has_value()) mark_ = with_point ? '.' : ',';
}

std::optional<double> NumberReader::read(std::string_view text) const {
  if (mark_ != 0) return parse_number(text, mark_);
  const std::optional<double> with_point = parse_number(text, '.');
  if (with_point && text.find_first_of(assumes_point_ ? "," : ".,") == std::string_view::npos)
    return with_point;
  const std::optional<double> with_comma = parse_number(text, ',');
  if (with_point && with_comma && *with_point != *with_comma) {
    throw InputError(fmt::format("{} may be {} or {}; say which with --decimal point or --decimal comma",
                                 shown(text), *with_point, *with_comma));
  }
  return with_point ? with_point : with_comma;
}

}  // namespace residua

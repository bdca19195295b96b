#include "io/csv.hpp"

#include <algorithm>
#include <charconv>

#include "io/text/strings.hpp"

namespace residua {
namespace {

/// Apostrophes in front do not make text safe here: it is guarded too, so that reading undoes exactly one.
bool looks_like_formula(std::string_view text) {
  const std::size_t first = text.find_first_not_of('\'');
  return first != std::string_view::npos &&
         std::string_view("=+-@\t\r").find(text[first]) != std::string_view::npos;
}

bool is_negative_number(std::string_view text) {
  double value = 0;
  return text.size() > 1 && is_digit(text[1]) &&
         std::from_chars(text.begin(), text.end(), value).ptr == text.end();
}

}  // namespace

std::string csv_field(std::string_view text) {
  const bool guarded = looks_like_formula(text) && !is_negative_number(text);
  // Other separators are quoted too, for readers that must guess which one is meant.
  const auto needs_quotes = [](char letter) {
    return letter == ',' || letter == ';' || letter == '|' || letter == '"' || letter == '\t' ||
           letter == '\r' || letter == '\n';
  };
  const bool quoted = std::any_of(text.begin(), text.end(), needs_quotes) ||
                      trimmed(text).size() != text.size() || starts_with(text, "#") || starts_with(text, "%");
  if (!guarded && !quoted) return std::string(text);
  std::string field = quoted ? "\"" : "";
  if (guarded) field += '\'';
  for (const char letter : text) field.append(letter == '"' ? 2 : 1, letter);
  if (quoted) field += '"';
  return field;
}

std::string csv_row(const std::vector<std::string>& fields) {
  std::string row;
  for (const std::string& field : fields) row.append(csv_field(field)).push_back(',');
  if (!row.empty()) row.pop_back();
  return row + '\n';
}

std::string_view without_formula_guard(std::string_view field) {
  return starts_with(field, "'") && looks_like_formula(field) ? field.substr(1) : field;
}

}  // namespace residua

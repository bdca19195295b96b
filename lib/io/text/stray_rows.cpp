#include "io/text/stray_rows.hpp"

#include <array>

#include "core/plural.hpp"
#include "io/text/strings.hpp"

namespace residua {

bool is_decoration(std::string_view line) {
  if (starts_with(line, "```")) return line.find_first_of(",;|\t ") == kNone;
  if (take_prefix(line, "(")) {
    const std::size_t digits = std::min(line.find_first_not_of("0123456789"), line.size());
    const std::string_view rest = trimmed(line.substr(digits));
    return digits > 0 && (rest == "row)" || rest == "rows)" || rest == "rows affected)");
  }
  return line.find_first_not_of("-=+|:,; \t") == kNone &&
         (line.find("---") != kNone || line.find("===") != kNone);
}

bool is_total_label(std::string_view cell) {
  constexpr std::array<std::string_view, 12> kLabels = {
      "total",  "totals",      "total result", "total general", "total général", "totale",
      "totaal", "grand total", "subtotal",     "sum",           "summe",         "gesamtergebnis"};
  // This runs on every row, and two letters rule out nearly all names.
  if (cell.size() < 3) return false;
  const auto starts_like = [&](const char* start) {
    return (cell[0] | ' ') == start[0] && (cell[1] | ' ') == start[1];
  };
  if (!starts_like("to") && !starts_like("su") && !starts_like("gr") && !starts_like("ge")) return false;
  return std::find(kLabels.begin(), kLabels.end(), lower_case(cell.substr(0, cell.find(':')))) !=
         kLabels.end();
}

std::string totals_remark(std::uint64_t rows) { return plural(rows, "row") + " of totals skipped"; }

}  // namespace residua

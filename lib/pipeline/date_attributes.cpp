#include "pipeline/date_attributes.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <optional>

#include "core/error.hpp"
#include "io/text/strings.hpp"
#include "io/text/times.hpp"

namespace residua {
namespace {

/// Collective.
bool holds_dates(const Communicator& comm, const StringList& cells) {
  bool dates = false;
  bool others = false;
  for (std::size_t row = 0; row < cells.size() && !others; ++row) {
    if (!is_missing(cells[row])) (is_date(cells[row]) ? dates : others) = true;
  }
  return comm.any(dates) && !comm.any(others);
}

/// Collective. Nothing unless all ranks' cells are dates in this order.
std::optional<Buffer<double>> read_dates(const Communicator& comm, const StringList& cells, DateOrder order) {
  TextOptions options;
  options.date_order = order;
  TimeReader reader(options, {'.', ','}, "");
  Buffer<double> times(cells.size(), std::nan(""));
  bool failed = false;
  try {
    for (std::size_t row = 0; row < cells.size(); ++row) {
      if (is_missing(cells[row])) continue;
      reader.learn(cells[row]);
      times[row] = reader.read(cells[row]);
    }
  } catch (const InputError&) {
    failed = true;
  }
  return comm.any(failed) ? std::nullopt : std::optional(std::move(times));
}

/// Collective. The same if only one order fits, or both agree.
std::optional<Buffer<double>> read_dates(const Communicator& comm, const StringList& cells) {
  std::optional<Buffer<double>> day_first = read_dates(comm, cells, DateOrder::day_first);
  std::optional<Buffer<double>> month_first = read_dates(comm, cells, DateOrder::month_first);
  if (!day_first) return month_first;
  const auto alike = [](double a, double b) { return a == b || std::isnan(a); };
  if (month_first && comm.any(!std::equal(day_first->begin(), day_first->end(), month_first->begin(), alike)))
    return {};
  return day_first;
}

}  // namespace

std::vector<std::string> read_date_attributes(const Communicator& comm, InputRows& rows) {
  const DateOrder order = rows.files.read.text.date_order;
  std::vector<std::string> names;
  for (AttributeColumn& column : rows.data.attributes.columns) {
    if (column.numeric || !holds_dates(comm, column.texts)) continue;
    std::optional<Buffer<double>> times =
        order == DateOrder::detect ? read_dates(comm, column.texts) : read_dates(comm, column.texts, order);
    if (times) {
      names.push_back(column.name);
      column = {names.back(), true, std::move(*times), {}};
    } else {
      rows.data.facts.remarks.push_back(
          fmt::format("attribute {} is text, since its dates {}", shown(column.name),
                      order == DateOrder::detect
                          ? "do not show whether the day or the month comes first (see --date-order)"
                          : "do not all fit --date-order"));
    }
  }
  return names;
}

}  // namespace residua

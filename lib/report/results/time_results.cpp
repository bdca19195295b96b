#include "report/results/time_results.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <numeric>

#include "report/results/results.hpp"
#include "report/results/sketch_results.hpp"

namespace residua {
namespace {

constexpr Formats kNotInCsv = kInText | kInJson;

/// Text for dates, and a number for numbers.
Value time_of(const TimeSeries& series, std::uint32_t step) {
  const double start = series.grid.start_of(step);
  if (series.format.dates()) return series.format.spell(start);
  return start == std::floor(start) && std::abs(start) < 0x1p63 ? Value(static_cast<std::int64_t>(start))
                                                                : Value(start);
}

/// JSON has every step, text those with edges, and CSV those with something found.
bool is_shown(const TimeStep& step, Formats format) {
  return format == kInJson ||
         (format == kInText ? step.edges > 0 : step.sets.size() + step.eigenvalues.size() > 0);
}

/// `cells_of(step, format)` fills the columns `own`, which follow those that every step has.
template <class Cells>
void add_steps(Document& document, const TimeSeries& series, const std::vector<ResultColumn>& own,
               const Cells& cells_of) {
  document.add("snapshots", series.steps.size(), kInJson);
  document.add("step", series.grid.step.spell(), kInJson);
  document.add("taps", series.taps, kInJson);
  std::vector<ResultColumn> columns = {{"time", "", kEverywhere, 15},
                                       {"vertices", "", kNotInCsv},
                                       {"edges", "", kNotInCsv},
                                       {"seconds", "", kInJson},
                                       {"products", "", kInJson}};
  columns.insert(columns.end(), own.begin(), own.end());
  for (const Formats format : {kInText, kInJson, kInCsv}) {
    ResultTable table{"steps", columns, format};
    for (std::uint32_t index = 0; index < series.steps.size(); ++index) {
      const TimeStep& step = series.steps[index];
      if (!is_shown(step, format)) continue;
      List row = {time_of(series, index), step.vertices, step.edges, step.seconds, step.products};
      for (Value& cell : cells_of(step, format)) row.push_back(std::move(cell));
      table.add_row(std::move(row));
    }
    document.add(std::move(table));
  }
}

std::vector<ResultColumn> tracked_set_columns(const TimeSeries& series) {
  std::vector<ResultColumn> columns = set_columns(series.kind, series.weighted);
  columns.insert(columns.begin() + 1, {{"id"},
                                       {"first_seen", "", kEverywhere, 15},
                                       {"fading", "", series.taps.size() > 1 ? kEverywhere : kInJson}});
  columns.insert(columns.end(),
                 {{"edges_per_snapshot", "", kInJson | kInCsv}, {"usual_edges", "", kEverywhere, 3}});
  return columns;
}

/// At most `top` rows, or all for 0.
List tracked_set_rows(const TimeSeries& series, const TimeStep& step, std::size_t top) {
  List rows;
  for (const TrackedSet& found : step.sets) {
    List row = set_row(series.kind, rows.size() + 1, found.set, found.members);
    row.insert(row.begin() + 1, {found.id, time_of(series, found.first_step), found.standing.fading});
    row.insert(row.end(), {found.standing.edges, found.standing.usual_edges});
    rows.emplace_back(std::move(row));
    if (rows.size() == top) break;
  }
  return rows;
}

std::string headline(const DetectSeries& result) {
  const std::vector<TimeStep>& steps = result.series.steps;
  const auto alarms =
      std::count_if(steps.begin(), steps.end(), [](const TimeStep& step) { return !step.sets.empty(); });
  if (alarms == 0) return fmt::format("No step holds a set that stands out at level {}.", result.level);
  return fmt::format("Sets stand out at {} of {} steps. Allowing for that many tests, the p-value is {:.2g}.",
                     alarms, steps.size(), result.p_value);
}

}  // namespace

Document describe_detection(const DetectSeries& result, std::optional<std::size_t> top) {
  const TimeSeries& series = result.series;
  Document document;
  document.add("detected", result.p_value <= result.level, kInJson);
  document.add("p_value", result.p_value, kInJson);
  document.say(headline(result));
  add_steps(document, series,
            {{"detected", "", kInJson},
             {"statistic", "", kInJson},
             {"sets_found", "", kNotInCsv},
             {"p_value", "", kNotInCsv, 2},
             {"sets", "", kEverywhere, 4, tracked_set_columns(series)}},
            [&](const TimeStep& step, Formats format) {
              return List{!step.sets.empty(), known(step.statistic), step.sets.size(), step.p_value,
                          tracked_set_rows(series, step, top.value_or(format == kInText ? kSetsInText : 0))};
            });
  document.say(
      "A set's edges leave out pairs that are habits, and its usual edges are those of a snapshot in its "
      "past. The "
      "first window has no past, so it also shows the groups that are always there.");
  add_sketches(document, result);
  return document;
}

Document describe_eigenvalues(const EigsSeries& result) {
  Document document;
  add_steps(document, result.series,
            {{"converged"},
             {"rank", "", kInCsv},
             {"eigenvalues", "eigenvalue", kEverywhere, 6},
             {"residuals", "residual", kInJson | kInCsv}},
            [](const TimeStep& step, Formats /*format*/) {
              std::vector<std::size_t> ranks(step.eigenvalues.size());
              std::iota(ranks.begin(), ranks.end(), 1);
              return List{step.converged, ranks, step.eigenvalues, step.residuals};
            });
  document.add("eigenvalues", result.last.pairs.values, kInJson);
  document.add("residuals", result.last.pairs.residuals, kInJson);
  document.add("converged", result.last.pairs.converged, kInJson);
  return document;
}

}  // namespace residua

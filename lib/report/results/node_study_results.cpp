#include "report/results/node_study_results.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "report/exhibits.hpp"

namespace residua {
namespace {

using Methods = std::vector<MethodFigures>;

std::string spell(const Interval& interval) {
  if (std::isnan(interval.value)) return "";
  return fmt::format("{:.3f}", interval.value) +
         (std::isnan(interval.low) ? "" : fmt::format(" ({:.3f} to {:.3f})", interval.low, interval.high));
}

std::string series_name(const MethodFigures& method) {
  return method.reproduce == "none" ? "alone" : "with " + method.reproduce;
}

ChartPoint point_at(double x, const MethodFigures& method) {
  const Interval& area = method.over_seeds;
  return {x, area.value, area.low, area.high,
          fmt::format("{} {}: {}", method.detector, series_name(method), spell(area))};
}

Chart area_chart(std::string title, ChartAxis x) {
  return {std::move(title),
          "The mean over the seeds, with its 95% interval.",
          std::move(x),
          {"AUC", ChartAxis::Scale::linear, 0, 1}};
}

void show_with_chance(Document& document, Chart chart, double from, double to) {
  chart.series.push_back({"chance", {{from, 0.5}, {to, 0.5}}, ChartSeries::Mark::guide});
  document.show(std::move(chart));
}

void add_comparison(Document& document, const std::string& title, const Methods& methods) {
  if (methods.empty()) return;
  Chart chart = area_chart("Each detector alone and after a reproduction", {"detector"});
  ResultTable table{
      "comparison", {{"detector"}, {"reproduce"}, {"AUC"}, {"label_interval"}, {"gain"}}, kInText};
  const auto each =
      static_cast<std::size_t>(std::count_if(methods.begin(), methods.end(), [&](const auto& method) {
        return method.detector == methods[0].detector;
      }));
  for (std::size_t row = 0; row < methods.size(); ++row) {
    const MethodFigures& method = methods[row];
    table.add_row({method.detector, method.reproduce, spell(method.over_seeds),
                   fmt::format("{:.2f} to {:.2f}", method.over_labels.low, method.over_labels.high),
                   spell(method.gain)});
    if (row < each) chart.series.push_back({series_name(method), {}, ChartSeries::Mark::dots});
    if (row % each == 0) chart.x.ticks.emplace_back(row / each, method.detector);
    const double offset = (static_cast<double>(row % each) - static_cast<double>(each - 1) / 2) / 5;
    chart.series[row % each].points.push_back(point_at(chart.x.ticks.back().first + offset, method));
  }
  chart.x.low = -0.5;
  chart.x.high = chart.x.ticks.back().first + 0.5;
  document.show(Section{title});
  show_with_chance(document, chart, chart.x.low, chart.x.high);
  document.say(title + ":");
  document.add(std::move(table));
}

void show_sweep(Document& document, const std::string& title, const std::string& axis,
                std::vector<SweepPoint> points) {
  if (points.empty()) return;
  std::sort(points.begin(), points.end(), [](const auto& a, const auto& b) { return a.value < b.value; });
  Chart chart = area_chart(title, {axis});
  for (const MethodFigures& method : points[0].methods)
    chart.series.push_back(
        {method.detector + " " + series_name(method), {}, ChartSeries::Mark::line_and_dots});
  for (const auto& [value, methods] : points) {
    for (std::size_t series = 0; series < methods.size(); ++series)
      chart.series[series].points.push_back(point_at(value, methods[series]));
  }
  show_with_chance(document, std::move(chart), points.front().value, points.back().value);
}

void tabulate_sweep(Document& document, const std::string& setting, const std::vector<SweepPoint>& points) {
  if (points.empty()) return;
  ResultTable table{"sweep", {{setting}}, kInText};
  for (const MethodFigures& method : points[0].methods) table.columns.push_back({series_name(method)});
  for (const auto& [value, methods] : points) {
    List cells = {value};
    for (const MethodFigures& method : methods) cells.emplace_back(spell(method.over_seeds));
    table.add_row(std::move(cells));
  }
  document.say(fmt::format("The AUC of {} as --{} changes:", points[0].methods[0].detector, setting));
  document.add(std::move(table));
}

/// Every figure, for JSON and CSV.
ResultTable all_figures(const NodeStudy& study) {
  ResultTable table{"methods",
                    {{"experiment"},
                     {"value"},
                     {"detector"},
                     {"reproduce"},
                     {"auc"},
                     {"auc_low"},
                     {"auc_high"},
                     {"label_low"},
                     {"label_high"},
                     {"gain"},
                     {"gain_low"},
                     {"gain_high"},
                     {"by_seed", "", kInJson}},
                    kInJson | kInCsv};
  const auto add = [&](const char* experiment, const Value& value, const Methods& methods) {
    for (const auto& [detector, reproduce, by_seed, area, labels, gain] : methods) {
      table.add_row({experiment, value, detector, reproduce, area.value, known(area.low), known(area.high),
                     known(labels.low), known(labels.high), known(gain.value), known(gain.low),
                     known(gain.high), by_seed});
    }
  };
  add("original", {}, study.original);
  add("reduced", {}, study.reduced);
  for (const auto& [value, methods] : study.separations) add("separation", value, methods);
  for (const auto& [value, methods] : study.crossings) add("cross", value, methods);
  return table;
}

}  // namespace

Document describe_node_study(const NodeStudy& study) {
  const MethodFigures& best =
      *std::max_element(study.original.begin(), study.original.end(),
                        [](const auto& a, const auto& b) { return a.over_seeds.value < b.over_seeds.value; });
  Document document;
  document.show(Headline{fmt::format("{} {} has the highest AUC, {:.3f}", best.detector, series_name(best),
                                     best.over_seeds.value)});
  const std::string where = study.origin.empty()
                                ? fmt::format("Thanksgiving graphs with --separation {} and --cross {}",
                                              study.thanksgiving.separation, study.thanksgiving.cross)
                                : study.origin;
  document.say(fmt::format(
      "{}: {} of the {} vertices judged are anomalies. The AUC is the chance that one of them outscores a "
      "normal "
      "vertex, and the gain is over the detector alone. Both are means over {} seed{}, with 95% intervals. "
      "The label "
      "interval is the doubt that any one ranking has from so few labels; more seeds do not narrow it.",
      where, study.anomalies, study.judged, study.seeds, study.seeds == 1 ? "" : "s"));
  document.add("vertices", study.judged, kInJson);
  document.add("anomalies", study.anomalies, kInJson);
  document.add("seeds", study.seeds, kInJson);
  add_comparison(document, "Original features", study.original);
  add_comparison(document, "Reduced features", study.reduced);
  if (!study.separations.empty() || !study.crossings.empty()) document.show(Section{"Sweeps"});
  show_sweep(document, "Features further apart", "difference of the communities' means", study.separations);
  show_sweep(document, "More edges between the communities", "edges between over edges within",
             study.crossings);
  tabulate_sweep(document, "separation", study.separations);
  tabulate_sweep(document, "cross", study.crossings);
  document.add(all_figures(study));
  return document;
}

}  // namespace residua

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <set>

#include "report/html/markup.hpp"
#include "report/pages/pages.hpp"
#include "report/results/speed_results.hpp"

namespace residua {
namespace {

using Mark = ChartSeries::Mark;
using Scale = ChartAxis::Scale;
using Rows = std::vector<Stored>;

constexpr std::size_t kMostPanels = 6;
constexpr std::size_t kMostTicks = 6;
constexpr int kPointsPerDecade = 12;
constexpr const char* kDashes = "Dashed lines are modelled, and solid ones measured.";

/// The rows that agree in these keys, in the order in which each kind first appears.
std::vector<Rows> grouped(const Rows& rows, std::initializer_list<const char*> keys) {
  std::vector<Rows> groups;
  for (const Stored row : rows) {
    const auto group = std::find_if(groups.begin(), groups.end(), [&](const Rows& other) {
      return std::all_of(keys.begin(), keys.end(),
                         [&](const char* key) { return other[0][key].text() == row[key].text(); });
    });
    (group == groups.end() ? groups.emplace_back() : *group).push_back(row);
  }
  return groups;
}

bool is_modelled(Stored row) { return row["basis"].text() == "modelled"; }

/// A logarithmic axis with ticks at the counts that were tried.
ChartAxis count_axis(std::string label, const Rows& rows, const char* key) {
  std::set<std::size_t> counts;
  for (const Stored row : rows) counts.insert(row[key].count());
  ChartAxis axis{std::move(label), Scale::log};
  const double least_gap =
      std::log(static_cast<double>(*counts.rbegin()) / static_cast<double>(*counts.begin())) /
      (kMostTicks + 1);
  for (const std::size_t each : counts) {
    const auto count = static_cast<double>(each);
    if (axis.ticks.empty() || std::log(count / axis.ticks.back().first) > least_gap)
      axis.ticks.emplace_back(count, readable(count));
  }
  return axis;
}

std::string method_of(Stored trial) { return trial["method"].text() + ", " + trial["layout"].text(); }

std::string where_of(Stored trial) {
  return is_modelled(trial) ? "modelled for " + counted(trial["parts"].number(), "part")
                            : "measured on " + counted(trial["parts"].number(), "rank");
}

/// The first trial is the baseline.
Chart payback_chart(const Rows& trials) {
  int decades = 4;
  for (const Stored trial : trials) {
    const std::size_t products = trial["break_even_products"].count();
    if (products > 0) decades = std::max(decades, 2 + static_cast<int>(std::log10(products)));
  }
  const double most = std::pow(10, decades);
  Chart chart{"Payback, " + where_of(trials[0]),
              "A method has paid for itself where its line falls below 1.",
              {"Products with one vector", Scale::log, 1, most},
              {"Setup and products: time over the baseline's", Scale::linear, 0, 3},
              {{method_of(trials[0]), {{1, 1}, {most, 1}}, Mark::guide}}};
  const auto seconds = [](Stored trial, double products, const std::string& end) {
    return trial["setup_seconds" + end].number() + products * trial["product_seconds" + end].number();
  };
  for (const Stored trial : Rows(trials.begin() + 1, trials.end())) {
    ChartSeries series{method_of(trial), {}, Mark::line, is_modelled(trial), chart.series.size() / 2};
    for (int step = 0; step <= decades * kPointsPerDecade; ++step) {
      const double products = std::pow(10, static_cast<double>(step) / kPointsPerDecade);
      const double baseline = seconds(trials[0], products, "");
      series.points.push_back({products, seconds(trial, products, "") / baseline,
                               seconds(trial, products, "_low") / baseline,
                               seconds(trial, products, "_high") / baseline});
    }
    const double even = trial["verdict"].text() == "pays" ? trial["break_even_products"].number() : kUnset;
    const ChartSeries crossing{"",
                               {{even, 1, kUnset, kUnset, series.name + ": " + counted(even, "product")}},
                               Mark::dots,
                               series.dashed,
                               series.colour};
    chart.series.insert(chart.series.end(), {series, crossing});
  }
  return chart;
}

ChartSeries volume_series(std::string name, const Rows& trials, const char* key, double unit) {
  ChartSeries series{std::move(name), {}, Mark::line_and_dots};
  for (const Stored trial : trials)
    series.points.push_back({unit * trial[key].number(), 100 * trial["volume_saved"].number()});
  return series;
}

void add_volume_charts(Document& page, Stored result) {
  const ChartAxis saved{"Volume saved against the baseline (%)"};
  Rows others;
  for (const Stored trial : result["methods"].items()) {
    if (trial["verdict"].text() != "baseline") others.push_back(trial);
  }
  if (grouped(others, {"parts"}).size() > 1) {
    Chart chart{"Communication", "These are exact counts.", count_axis("Parts", others, "parts"), saved};
    for (const Rows& trials : grouped(others, {"method", "layout"}))
      chart.series.push_back(volume_series(method_of(trials[0]), trials, "parts", 1));
    page.show(std::move(chart));
  }
  Chart growth{"A partition of a growing graph",
               "Exact counts for the whole graph. Later vertices are hashed, or repaired by greedy moves.",
               {"Share of the edges that the partitioner saw (%)", Scale::linear, 0, 100},
               saved};
  for (const Rows& trials : grouped(result["growth"].items(), {"parts", "upkeep", "basis"})) {
    const std::string name = counted(trials[0]["parts"].number(), "part") +
                             (trials[0]["upkeep"].text() == "repair" ? ", repaired" : ", hashed");
    growth.series.push_back(volume_series(name, trials, "fraction", 100));
  }
  if (!growth.series.empty()) page.show(std::move(growth));
}

/// Of the method that pays first, with a measured one ahead of any that is modelled.
Headline payback_verdict(Stored result) {
  const auto rank = [](Stored trial) {
    return std::pair(is_modelled(trial), trial["break_even_products"].number());
  };
  Stored best;
  for (const Stored trial : result["methods"].items()) {
    if (trial["verdict"].text() == "pays" && (!best.exists() || rank(trial) < rank(best))) best = trial;
  }
  const std::string warning = result["oversubscribed"].is_true() ? kOversubscribed : "";
  if (!best.exists()) return {"No partition was shown to pay for itself.", warning};
  return {fmt::format("The {} partition pays for itself after {}, as {}.", best["method"].text(),
                      counted(best["break_even_products"].number(), "product"), where_of(best)),
          warning};
}

/// A line for each series of comparable points. A point's `key` may have an interval.
Chart scaling_chart(const Rows& points, std::string title, const std::string& key, ChartAxis y) {
  Chart chart{std::move(title), "", count_axis("Ranks", points, "ranks"), std::move(y)};
  const std::vector<Rows> groups = grouped(points, {"basis", "setup"});
  for (std::size_t group = 0; group < groups.size(); ++group) {
    const Stored first = groups[group][0];
    ChartSeries series{first["basis"].text() + ": " + first["setup"].text(),
                       {},
                       Mark::line_and_dots,
                       is_modelled(first),
                       group};
    for (const Stored point : groups[group]) {
      if (!point[key].exists()) continue;
      series.points.push_back({point["ranks"].number(), point[key].number(), point[key + "_low"].number(),
                               point[key + "_high"].number()});
    }
    if (!series.points.empty()) chart.series.push_back(std::move(series));
  }
  return chart;
}

void add_scaling_charts(Document& page, const Rows& points) {
  const bool strong = points[0]["kind"].text() == "strong";
  page.show(strong ? Section{"Strong scaling", "One graph on more and more ranks."}
                   : Section{"Weak scaling", "Random graphs that grow with the ranks."});
  Chart speedup =
      scaling_chart(points, "Speed-up", "speedup", {"Edges multiplied per second, relative", Scale::log});
  Chart efficiency =
      scaling_chart(points, "Efficiency", "efficiency", {"Speed-up per rank", Scale::linear, 0});
  const char* name = "ideal";
  for (const Rows& group : grouped(points, {"basis", "setup"})) {
    const double fewest = group.front()["ranks"].number();
    const double most = group.back()["ranks"].number();
    speedup.series.insert(speedup.series.begin(), {name, {{fewest, 1}, {most, most / fewest}}, Mark::guide});
    efficiency.series.insert(efficiency.series.begin(), {name, {{fewest, 1}, {most, 1}}, Mark::guide});
    name = "";
  }
  if (std::any_of(points.begin(), points.end(), is_modelled)) speedup.caption = kDashes;
  page.show(std::move(speedup));
  page.show(std::move(efficiency));
  Rows timed;
  std::copy_if(points.begin(), points.end(), std::back_inserter(timed),
               [](Stored point) { return point["seconds"].exists(); });
  if (timed.empty()) return;
  Chart seconds =
      scaling_chart(timed, "Time", "seconds", {"Seconds from edges to eigenpairs", Scale::linear, 0});
  seconds.caption = "Whiskers are 95% intervals.";
  page.show(std::move(seconds));
}

}  // namespace

void add_amortization(Document& page, Stored result) {
  page.show(payback_verdict(result));
  page.show(Highlights{{{"vertices", readable(result["vertices"].number())},
                        {"edges", readable(result["edges"].number())},
                        {"ranks that ran", result["run"]["ranks"].value()}}});
  page.show(
      Section{"When a partition pays",
              fmt::format("A better partition takes longer to make, and wins some time back in each product. "
                          "{} Bands come from the 95% intervals of a method's times.",
                          kDashes)});
  std::size_t panels = 0;
  for (const Rows& trials : grouped(result["methods"].items(), {"basis", "parts"})) {
    if (trials.size() > 1 && ++panels <= kMostPanels) page.show(payback_chart(trials));
  }
  add_volume_charts(page, result);
  page.show(Section{"The trials"});
}

void add_scaling(Document& page, Stored result) {
  const Rows points = result["points"].items();
  Rows best;
  for (const Rows& group : grouped(points, {"kind", "basis", "setup"})) {
    const auto rank = [](const Rows& rows) {
      return std::tuple(rows.size() > 1, !is_modelled(rows[0]), rows[0]["kind"].text() == "strong",
                        rows.size());
    };
    if (best.empty() || rank(group) > rank(best)) best = group;
  }
  if (best.empty()) return;
  const bool crowded = std::any_of(points.begin(), points.end(),
                                   [](Stored point) { return point["oversubscribed"].is_true(); });
  const std::string most = counted(best.back()["ranks"].number(), "rank");
  page.show(Headline{best.size() == 1
                         ? fmt::format("Only {} was tried, which shows no scaling.", most)
                         : fmt::format("{} multiply {} times as fast as {}, in {} {} scaling.", most,
                                       readable(best.back()["speedup"].number()), best[0]["ranks"].text(),
                                       best[0]["basis"].text(), best[0]["kind"].text()),
                     crowded ? kOversubscribed : ""});
  for (const Rows& kind : grouped(points, {"kind"})) add_scaling_charts(page, kind);
  page.show(Section{"The points"});
}

}  // namespace residua

#include "report/results/roc_results.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <map>

#include "report/exhibits.hpp"

namespace residua {
namespace {

Value counted(const std::optional<std::uint32_t>& count) { return count ? Value(*count) : Value(); }

bool has_evidence(const RocResult& result) {
  const auto is_evidence = [](const auto& outcome) { return outcome.arm.detector == kDefaultStatistic; };
  return std::any_of(result.curves.begin(), result.curves.end(), is_evidence) ||
         std::any_of(result.searches.begin(), result.searches.end(), is_evidence);
}

bool has_curves(const RocResult& result) {
  return std::any_of(result.curves.begin(), result.curves.end(),
                     [](const RocOutcome& outcome) { return !outcome.curve.empty(); });
}

std::string spell_signal(const Plant& signal) {
  return fmt::format("{}{}:{}{}", signal.size, signal.targets > 0 ? fmt::format("x{}", signal.targets) : "",
                     signal.density, signal.top_share < 1 ? fmt::format(":{}", signal.top_share) : "");
}

/// What tells the rows of a study apart. Text and legends show only the labels that differ between rows.
class Labels {
 public:
  static constexpr std::array kKeys = {"signal", "mechanism", "fusion", "model", "statistic"};
  static constexpr std::size_t kMechanism = 1;
  static constexpr std::size_t kModel = 3;
  static constexpr std::size_t kStatistic = 4;

  void add(std::string signal, const ArmName& arm) {
    rows_.push_back({std::move(signal), arm.observation, arm.fusion, arm.model, arm.detector});
  }

  [[nodiscard]] bool varies(std::size_t label) const {
    const auto given =
        std::find_if(rows_.begin(), rows_.end(), [&](const Row& row) { return !row[label].empty(); });
    return std::any_of(given, rows_.end(),
                       [&](const Row& row) { return !row[label].empty() && row[label] != (*given)[label]; });
  }

  /// Whether charts need to be split by statistic, to keep their lines few.
  [[nodiscard]] bool varies_beyond_statistic() const {
    for (std::size_t label = 0; label < kStatistic; ++label) {
      if (varies(label)) return true;
    }
    return false;
  }

  [[nodiscard]] ResultTable table(std::string key, const std::vector<ResultColumn>& more) const {
    ResultTable result{std::move(key), {}};
    for (std::size_t label = 0; label < kKeys.size(); ++label)
      result.columns.push_back(
          {kKeys[label], "", label == kStatistic || varies(label) ? kEverywhere : kInData});
    result.columns.insert(result.columns.end(), more.begin(), more.end());
    return result;
  }

  [[nodiscard]] List cells(std::size_t row, const List& more) const {
    List result;
    for (const std::string& label : rows_[row]) result.push_back(label.empty() ? Value() : Value(label));
    result.insert(result.end(), more.begin(), more.end());
    return result;
  }

  /// A row's name among those of its statistic, or else its statistic.
  [[nodiscard]] std::string legend(std::size_t row) const {
    std::vector<std::string> parts;
    for (std::size_t label = 0; label < kStatistic; ++label) {
      const std::string& text = rows_[row][label];
      if (!varies(label) || text.empty()) continue;
      parts.push_back(text == kNoMechanism ? "true graph" : label == kModel ? text + " model" : text);
    }
    return parts.empty() ? rows_[row][kStatistic] : fmt::to_string(fmt::join(parts, ", "));
  }

  [[nodiscard]] std::string full_name(std::size_t row) const {
    const std::string& statistic = rows_[row][kStatistic];
    return legend(row) == statistic ? statistic : fmt::format("{} ({})", statistic, legend(row));
  }

 private:
  using Row = std::array<std::string, kKeys.size()>;
  std::vector<Row> rows_;
};

/// Deals the rows' series out to copies of a blank chart: one in all, or one for each statistic.
class ChartSet {
 public:
  ChartSet(Chart blank, const Labels& labels) : blank_(std::move(blank)), labels_(labels) {}

  void add(const ArmName& arm, ChartSeries series) {
    const bool split = labels_.varies_beyond_statistic();
    const auto [place, is_new] = places_.emplace(split ? arm.detector : "", charts_.size());
    if (is_new) charts_.push_back(blank_);
    Chart& chart = charts_[place->second];
    if (is_new && split) chart.title += ": " + arm.detector;
    series.dashed =
        split ? labels_.varies(Labels::kMechanism) && arm.observation == kNoMechanism : arm.baseline;
    series.colour = chart.series.size() - blank_.series.size();
    chart.series.push_back(std::move(series));
  }

  [[nodiscard]] const std::vector<Chart>& charts() const { return charts_; }

 private:
  Chart blank_;
  const Labels& labels_;
  std::map<std::string, std::size_t> places_;
  std::vector<Chart> charts_;
};

Record points_of(const std::vector<RocPoint>& curve) {
  List false_alarms;
  List detections;
  List thresholds;
  for (const RocPoint& point : curve) {
    false_alarms.emplace_back(point.false_alarms);
    detections.emplace_back(point.detections);
    thresholds.push_back(known(point.threshold));
  }
  return {{"false_alarm_rate", false_alarms}, {"detection_rate", detections}, {"threshold", thresholds}};
}

std::string out_of(const Recovery& recovery) {
  return fmt::format("{}/{}", recovery.recovered, recovery.plantings);
}

ResultTable curve_table(const RocResult& result, const Labels& labels) {
  const Formats rates = has_curves(result) ? kInText : 0;
  ResultTable table =
      labels.table("curves", {{"auc", "", kInData},
                              {"auc_low", "", kInData},
                              {"auc_high", "", kInData},
                              {"area", "auc", rates},
                              {"equal_error_rate", "", kInData},
                              {"false_alarm_rate_at_80", "", kInData},
                              {"eer", "", rates, 2},
                              {"far_80", "", rates, 2},
                              {"precision", "", kEverywhere, 2},
                              {"recall", "", kEverywhere, 2},
                              {"recovered"},
                              {"median_rank", "", result.from_files ? kEverywhere : kInData},
                              {"false_alarms", "", has_evidence(result) ? kEverywhere : kInData},
                              {"detections", "", kInData},
                              {"null_trials", "", kInCsv},
                              {"signal_trials", "", kInCsv},
                              {"roc", "", kInJson}});
  for (const RocOutcome& outcome : result.curves) {
    const auto& [area, low, high] = outcome.area;
    const Recovery& recovery = outcome.recovery;
    const Value spelled =
        outcome.curve.empty() ? Value() : Value(fmt::format("{:.3f} ({:.3f} to {:.3f})", area, low, high));
    const Value equal_errors = known(outcome.equal_error_rate);
    const Value false_alarms = known(outcome.compared_false_alarms);
    table.add_row(
        labels.cells(table.rows.size(),
                     {known(area), known(low), known(high), spelled, equal_errors, false_alarms, equal_errors,
                      false_alarms, recovery.precision, recovery.recall, recovery.recovered,
                      known(recovery.median_rank), counted(outcome.false_alarms), counted(outcome.detections),
                      result.null_trials, recovery.plantings, points_of(outcome.curve)}));
  }
  return table;
}

void show_curves(const RocResult& result, const Labels& labels, const std::string& title,
                 Document& document) {
  ChartSet charts(roc_chart(title.empty() ? "ROC" : title), labels);
  for (std::size_t row = 0; row < result.curves.size(); ++row) {
    const RocOutcome& outcome = result.curves[row];
    if (outcome.curve.empty()) continue;
    ChartSeries series{fmt::format("{}, AUC {:.2f}", labels.legend(row), outcome.area.value)};
    for (const RocPoint& point : outcome.curve)
      series.points.push_back({point.false_alarms, point.detections});
    charts.add(outcome.arm, std::move(series));
  }
  for (const Chart& chart : charts.charts()) document.show(chart);
  const double rarest = 1.0 / result.null_trials;
  for (Chart chart : charts.charts()) {
    chart.caption = "The same on a logarithmic axis, which ends at one false alarm among the trials.";
    chart.x = {chart.x.label, ChartAxis::Scale::log, rarest, 1};
    for (ChartSeries& series : chart.series) {
      for (ChartPoint& point : series.points) {
        point.x = std::max(point.x, rarest);
        if (series.mark == ChartSeries::Mark::guide) point.y = point.x;
      }
    }
    document.show(std::move(chart));
  }
}

/// In one graph, the area says less than the recoveries.
std::string spell_best(const RocResult& result, const Labels& labels) {
  const auto best = std::max_element(
      result.curves.begin(), result.curves.end(), [&](const RocOutcome& a, const RocOutcome& b) {
        return result.from_files ? a.recovery.recovered < b.recovery.recovered : a.area.value < b.area.value;
      });
  const std::string name = labels.full_name(static_cast<std::size_t>(best - result.curves.begin()));
  if (!result.from_files)
    return fmt::format("The largest area under the curve is {:.3f}, by {}.", best->area.value, name);
  if (best->recovery.recovered == 0) return "No planting is recovered.";
  return fmt::format("The most plantings recovered are {} of {}, by {}.", best->recovery.recovered,
                     best->recovery.plantings, name);
}

void describe_curves(const RocResult& result, const std::string& title, Document& document) {
  Labels labels;
  for (const RocOutcome& outcome : result.curves) labels.add(spell_signal(outcome.signal), outcome.arm);
  const RocOutcome& first = result.curves[0];
  document.show(Headline{spell_best(result, labels)});
  show_curves(result, labels, title, document);
  if (!labels.varies(0)) document.add("signal", spell_signal(first.signal), kInText);
  document.add("null_trials", result.null_trials);
  document.add("signal_trials", first.recovery.plantings);
  document.add(curve_table(result, labels));
  std::string notes = "Precision and recall are those of the first set reported.";
  if (has_curves(result)) {
    notes +=
        " Areas have 95% intervals; eer is the equal error rate, and far 80 the false-alarm rate at 80% "
        "detection.";
  }
  if (result.from_files) {
    notes +=
        " Curves need a background that varies, as under a --mechanism. Even then its own dense sets can "
        "decide the score, so read the recoveries first.";
  }
  document.say(std::move(notes));
}

std::string spell_smallest(const RocResult& result, const SizeOutcome& outcome, const std::string& name) {
  const SizeSettings& sizes = result.sizes;
  if (!outcome.smallest) {
    return fmt::format(
        "None of the sizes tried is recovered reliably by {}, up to {} vertices at {:g}% density.", name,
        sizes.largest, 100 * sizes.density);
  }
  const Recovery& recovery = outcome.smallest->recovery;
  return fmt::format(
      "The smallest group that {} recovers has {} vertices at {:g}% density: {} of {} plantings.", name,
      outcome.smallest->size, 100 * sizes.density, recovery.recovered, recovery.plantings);
}

ResultTable search_table(const RocResult& result, const Labels& labels) {
  ResultTable table = labels.table("smallest", {{"size"},
                                                {"recovered"},
                                                {"plantings", "", kInData},
                                                {"median_rank"},
                                                {"tried", "", kInText},
                                                {"sizes", "", kInJson}});
  for (const SizeOutcome& outcome : result.searches) {
    List steps;
    std::vector<std::string> tried;
    for (const auto& [size, recovery] : outcome.steps) {
      steps.emplace_back(Record{{"size", size},
                                {"plantings", recovery.plantings},
                                {"recovered", recovery.recovered},
                                {"precision", recovery.precision},
                                {"recall", recovery.recall},
                                {"median_rank", known(recovery.median_rank)}});
      tried.push_back(fmt::format("{}: {}", size, out_of(recovery)));
    }
    List cells(4);
    if (const auto& found = outcome.smallest)
      cells = {found->size, found->recovery.recovered, found->recovery.plantings,
               known(found->recovery.median_rank)};
    cells.insert(cells.end(), {fmt::to_string(fmt::join(tried, ", ")), steps});
    table.add_row(labels.cells(table.rows.size(), cells));
  }
  return table;
}

void describe_searches(const RocResult& result, const std::string& title, Document& document) {
  Labels labels;
  for (const SizeOutcome& outcome : result.searches) labels.add("", outcome.arm);
  const std::string verdict = spell_smallest(result, result.searches[0], labels.full_name(0));
  document.show(Headline{verdict});
  ChartSet charts(
      {title.empty() ? "Recovery by size" : title,
       "A size is given up as soon as it has failed too often, so low rates rest on few plantings.",
       {"Vertices planted", ChartAxis::Scale::log},
       {"Share recovered", ChartAxis::Scale::linear, 0, 1}},
      labels);
  for (std::size_t row = 0; row < result.searches.size(); ++row) {
    ChartSeries series{labels.legend(row), {}, ChartSeries::Mark::line_and_dots};
    for (const auto& [size, recovery] : result.searches[row].steps) {
      series.points.push_back({static_cast<double>(size),
                               static_cast<double>(recovery.recovered) / recovery.plantings, kUnset, kUnset,
                               fmt::format("{} vertices: {}", size, out_of(recovery))});
    }
    charts.add(result.searches[row].arm, std::move(series));
  }
  for (const Chart& chart : charts.charts()) document.show(chart);
  document.add("density", result.sizes.density);
  document.add("recovery", result.sizes.recovery);
  document.add("largest", result.sizes.largest, kInJson);
  document.add(search_table(result, labels));
  document.say(verdict);
}

}  // namespace

Document describe_roc(const RocResult& result, const std::string& title) {
  Document document;
  document.add("background", result.background);
  document.add("vertices", result.counts.vertices);
  document.add("edges", result.counts.edges);
  document.add("teams", result.teams, kInJson);
  document.add("level", result.level, kInJson);
  document.add("edge_error", result.edge_error, kInJson);
  result.curves.empty() ? describe_searches(result, title, document)
                        : describe_curves(result, title, document);
  std::string rule = "A planting is recovered by a set with a Jaccard index of 1/2 or more.";
  if (has_evidence(result)) {
    rule += fmt::format(" For evidence, that set must be significant at level {}{}.", result.level,
                        result.top > 0 ? fmt::format(" and among the best {}", result.top) : "");
  }
  document.say(std::move(rule));
  return document;
}

}  // namespace residua

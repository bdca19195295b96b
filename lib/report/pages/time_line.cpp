#include <fmt/chrono.h>

#include <algorithm>
#include <cmath>
#include <map>

#include "pipeline/set_sketch.hpp"
#include "report/html/markup.hpp"
#include "report/pages/sets.hpp"

namespace residua {
namespace {

using Mark = ChartSeries::Mark;

constexpr std::size_t kMostBars = 300;

/// The labels of all the ticks have room for about this many letters on a narrow screen.
constexpr std::size_t kLettersOnAxis = 44;

/// Seconds since 1970 from which a year no longer has four digits.
constexpr double kEndOfDates = 2.5e11;

/// As the input spells it, unless that is in Unix seconds, which a step with a unit implies: then as a date.
std::string spell_time(Stored result, Stored time) {
  const std::string step = result["step"].text();
  const double seconds = time.number();
  const bool has_unit = !step.empty() && step.back() >= 'a' && step.back() <= 'z';
  if (!has_unit || !(seconds >= 0 && seconds < kEndOfDates) || seconds != std::floor(seconds))
    return time.text();
  const std::tm date = fmt::gmtime(static_cast<std::time_t>(seconds));
  // The units d, w, mo and y.
  const bool whole_days = std::string_view("dwoy").find(step.back()) != std::string_view::npos;
  return whole_days ? fmt::format("{:%F}", date) : fmt::format("{:%F %T}", date);
}

/// A tracked set at the step where it was strongest.
struct Peak {
  std::size_t step = 0;
  Stored set;
  double merit = 0;
};

/// For each id that led a step, best first, by the evidence per member that ranks a step's sets.
std::vector<Peak> peaks_of(Stored result) {
  std::map<std::size_t, Peak> by_id;
  const Stored steps = result["steps"];
  for (std::size_t step = 0; step < steps.list().size(); ++step) {
    const Stored sets = steps[step]["sets"];
    for (std::size_t rank = 0; rank < std::min(sets.list().size(), kSketchedSetsOfStep); ++rank) {
      const Stored set = sets[rank];
      const std::size_t larger_role =
          kind_of(result, set) == GraphKind::undirected
              ? set["vertices"].list().size()
              : std::max(set["sources"].list().size(), set["targets"].list().size());
      const Peak peak{step, set,
                      std::fmax(0, set["log_evidence"].number() / static_cast<double>(larger_role))};
      Peak& best = by_id.emplace(set["id"].count(), peak).first->second;
      if (peak.merit > best.merit) best = peak;
    }
  }
  std::vector<Peak> peaks;
  for (const auto& [id, peak] : by_id) peaks.push_back(peak);
  std::stable_sort(peaks.begin(), peaks.end(),
                   [](const Peak& a, const Peak& b) { return a.merit > b.merit; });
  peaks.resize(std::min(peaks.size(), kSketchedSets));
  return peaks;
}

/// The number of the set's card, or 0.
std::size_t number_of(Stored set, const std::vector<Peak>& peaks) {
  for (std::size_t place = 0; place < peaks.size(); ++place) {
    if (peaks[place].set["id"].count() == set["id"].count()) return place + 1;
  }
  return 0;
}

double evidence_of(Stored step) {
  double evidence = 0;
  for (const Stored set : step["sets"].items()) evidence = std::fmax(evidence, set["log_evidence"].number());
  return evidence;
}

Chart evidence_chart(Stored result) {
  const Stored steps = result["steps"];
  const std::size_t count = steps.list().size();
  const std::size_t span = std::max<std::size_t>(1, divide_up(count, kMostBars));
  Chart chart{"Evidence at each step",
              span > 1 ? fmt::format("A bar shows the highest of {} steps.", span) : "",
              step_axis(result),
              {"Log evidence of the step's strongest set", ChartAxis::Scale::linear, 0},
              {{"", {}, Mark::bars, false, 11}},
              Chart::Shape::wide};
  for (std::size_t first = 0; first < count; first += span) {
    std::size_t best = first;
    for (std::size_t step = first; step < std::min(count, first + span); ++step) {
      if (evidence_of(steps[step]) > evidence_of(steps[best])) best = step;
    }
    const Stored step = steps[best];
    chart.series[0].points.push_back(
        {static_cast<double>(first) + static_cast<double>(span - 1) / 2, evidence_of(step), kUnset, kUnset,
         fmt::format("{}: {}, p-value {}", spell_time(result, step["time"]),
                     counted(step["sets_found"].number(), "set"), spell_p_value(step["p_value"].number()))});
  }
  return chart;
}

/// A lane for each set that has a card.
Chart presence_chart(Stored result, const std::vector<Peak>& peaks) {
  const Stored steps = result["steps"];
  const auto lanes = static_cast<double>(peaks.size());
  Chart chart{"When each set stood out",
              "",
              step_axis(result),
              {"Set", ChartAxis::Scale::linear, -lanes - 0.7, -0.3},
              {},
              Chart::Shape::wide};
  for (std::size_t number = 1; number <= peaks.size(); ++number) {
    chart.y.ticks.emplace_back(-static_cast<double>(number), std::to_string(number));
    chart.series.push_back({"", {}, Mark::dots});
  }
  for (std::size_t step = 0; step < steps.list().size(); ++step) {
    for (const Stored set : steps[step]["sets"].items()) {
      const std::size_t number = number_of(set, peaks);
      if (number == 0) continue;
      chart.series[number - 1].points.push_back(
          {static_cast<double>(step), -static_cast<double>(number), kUnset, kUnset,
           fmt::format("Set {} at {}: {}", number, spell_time(result, steps[step]["time"]),
                       counted(set["edges"].number(), "edge"))});
    }
  }
  return chart;
}

Chart activity_chart(Stored result) {
  const Stored steps = result["steps"];
  Chart chart{"Activity",
              "",
              step_axis(result),
              {"Edges in the window", ChartAxis::Scale::linear, 0},
              {{"", {}, Mark::line_and_dots, false, 11}},
              Chart::Shape::wide};
  for (const Stored step : steps.items()) {
    std::vector<ChartPoint>& points = chart.series[0].points;
    points.push_back({static_cast<double>(points.size()), step["edges"].number(), kUnset, kUnset,
                      spell_time(result, step["time"]) + ": " + counted(step["edges"].number(), "edge")});
  }
  return chart;
}

void add_cards(Document& page, Stored result, const std::vector<Peak>& peaks) {
  page.show(Section{
      "The strongest sets",
      "Each is drawn at the step where it had most evidence per member. Its edges leave out pairs "
      "that are habits. The first window has no past, so it also shows the groups that are always there."});
  for (std::size_t place = 0; place < peaks.size(); ++place) {
    const Peak& peak = peaks[place];
    Drawing card = set_card(result, peak.step, peak.set, place + 1);
    card.title += ", at " + spell_time(result, result["steps"][peak.step]["time"]);
    card.caption += fmt::format(
        " First seen at {}, with the id {}. Edges in a snapshot: {}, against {} in its past.",
        spell_time(result, peak.set["first_seen"]), peak.set["id"].text(),
        readable(peak.set["edges_per_snapshot"].number(), 2), readable(peak.set["usual_edges"].number(), 2));
    page.show(std::move(card));
  }
}

ResultTable alarm_table(Stored result, Stored sample) {
  ResultTable table{"", set_headings(sample)};
  table.columns.insert(table.columns.begin(), {{"time"}, {"sets_found"}, {"id"}});
  for (const Stored step : result["steps"].items()) {
    const Stored best = step["sets"][0];
    if (!best.exists()) continue;
    List cells = set_cells(result, best);
    cells.insert(cells.begin(), {step["time"].text(), step["sets_found"].value(), best["id"].value()});
    table.add_row(std::move(cells));
  }
  return table;
}

Headline verdict_of(Stored result, const std::vector<Peak>& peaks, std::size_t alarms) {
  const Stored steps = result["steps"];
  const std::string level = result["run"]["settings"]["level"].text();
  if (peaks.empty()) return {fmt::format("No step holds a set that stands out at level {}.", level)};
  const std::string strongest =
      fmt::format("The strongest, at {}, has {}.", spell_time(result, steps[peaks[0].step]["time"]),
                  describe_set(result, peaks[0].set));
  const std::string share = fmt::format("{} of {}", readable(static_cast<double>(alarms)),
                                        counted(static_cast<double>(steps.list().size()), "step"));
  if (result["detected"].is_true()) return {fmt::format("Sets stand out at {}. {}", share, strongest)};
  return {fmt::format("Sets stand out at {}, but over that many tests chance can explain them at level {}.",
                      share, level),
          strongest};
}

}  // namespace

ChartAxis step_axis(Stored result) {
  const Stored steps = result["steps"];
  const std::size_t count = steps.list().size();
  ChartAxis axis{"", ChartAxis::Scale::linear, -0.5, static_cast<double>(count) - 0.5};
  std::size_t letters = 4;
  for (const Stored step : steps.items())
    letters = std::max(letters, letters_in(spell_time(result, step["time"])));
  const std::size_t stride =
      std::max<std::size_t>(1, divide_up(count, std::max<std::size_t>(2, kLettersOnAxis / (letters + 1))));
  for (std::size_t step = stride / 2; step < count; step += stride)
    axis.ticks.emplace_back(static_cast<double>(step), spell_time(result, steps[step]["time"]));
  return axis;
}

void add_time_line(Document& page, Stored result) {
  const Stored steps = result["steps"];
  const std::vector<Peak> peaks = peaks_of(result);
  const Stored best = peaks.empty() ? Stored() : peaks[0].set;
  ResultTable alarms = alarm_table(result, best);
  page.show(verdict_of(result, peaks, alarms.rows.size()));
  page.show(Highlights{
      {{"steps", readable(static_cast<double>(steps.list().size()))},
       {"step and window", fmt::format("{} × {}", result["step"].text(), result["taps"].list().size())},
       {"graph", std::string(name_of(kind_of(result, best)))},
       {"p-value over all steps", spell_p_value(result["p_value"].number())}}});
  page.show(Section{"Time line"});
  if (!peaks.empty()) {
    page.show(evidence_chart(result));
    page.show(presence_chart(result, peaks));
  }
  page.show(activity_chart(result));
  if (!peaks.empty()) {
    add_cards(page, result, peaks);
    page.show(Section{"The best set of each step"});
    page.add(std::move(alarms));
  }
  const Stored step = steps[result["spectrum"]["step"].count()];
  std::vector<std::size_t> numbers;
  for (const Stored set : step["sets"].items()) numbers.push_back(number_of(set, peaks));
  add_spectrum(page, result, numbers, " at " + spell_time(result, step["time"]));
}

}  // namespace residua

#include <fmt/core.h>

#include <algorithm>
#include <numeric>

#include "core/error.hpp"
#include "model/models.hpp"
#include "pipeline/set_sketch.hpp"
#include "report/html/markup.hpp"
#include "report/pages/pages.hpp"
#include "report/pages/sets.hpp"
#include "report/results/model_results.hpp"

namespace residua {
namespace {

Headline verdict_of(Stored result) {
  const Stored sets = result["sets"];
  const Stored settings = result["run"]["settings"];
  const auto count = static_cast<double>(sets.list().size());
  const std::string best = count > 0 ? describe_set(result, sets[0]) : "";
  if (!result["detected"].is_true()) {
    return {fmt::format("No set of vertices stands out at level {}.", settings["level"].text()),
            count > 0 ? fmt::format("The nearest has {}. Chance can explain that.", best) : ""};
  }
  if (count == 0) return {"The graph differs from its model, but no set of vertices can be named."};
  const bool cut = settings["top"].text() == fmt::format("{}", sets.list().size());
  const bool natural = result["statistic"]["name"].text() == kDefaultStatistic;
  return {count == 1 && !cut ? fmt::format("One set stands out: it has {}.", best)
                             : fmt::format("{}{} out. The strongest has {}.", cut ? "At least " : "",
                                           counted(count, "set") + (count == 1 ? " stands" : " stand"), best),
          natural ? kNaturalCliques : ""};
}

void add_ranking(Document& page, Stored result) {
  const std::vector<Stored> sets = result["sets"].items();
  if (sets.empty()) return;
  const std::size_t drawn = std::min(sets.size(), kSketchedSets);
  const std::string title = sets.size() == 1 ? "The set" : "The sets";
  page.show(Section{
      result["detected"].is_true() ? title : title + " that came nearest",
      sets.size() == 1
          ? ""
          : fmt::format("Ranked by evidence per member, after any set that holds most of the edges.{}",
                        drawn < sets.size() ? fmt::format(" The first {} are drawn.", drawn) : "")});
  for (std::size_t set = 0; set < drawn; ++set) page.show(set_card(result, 0, sets[set], set + 1));
  if (sets.size() == 1) return;
  ResultTable table{"", set_headings(sets[0])};
  table.columns.insert(table.columns.begin(), {"set"});
  for (const Stored set : sets) {
    List cells = set_cells(result, set);
    cells.insert(cells.begin(), table.rows.size() + 1);
    table.add_row(std::move(cells));
  }
  page.add(std::move(table));
}

std::vector<Coefficient> coefficients_of(Stored terms) {
  std::vector<Coefficient> coefficients;
  for (const Stored term : terms.items())
    coefficients.push_back({term["term"].text(), term["estimate"].number(), term["standard_error"].number()});
  return coefficients;
}

/// What the text output says of the model and the statistic.
void add_method(Document& page, Stored result) {
  const Stored stored = result["model"];
  ModelSummary model;
  model.name = stored["name"].text();
  model.category = stored["category"].text();
  model.categories = static_cast<std::uint32_t>(stored["categories"].count());
  model.strain = {stored["strain"]["pairs"].number(), stored["strain"]["edges"].number()};
  model.coefficients = coefficients_of(stored["coefficients"]);
  model.pair_terms = coefficients_of(stored["pair_terms"]);
  for (const Stored term : stored["dropped"].items())
    model.dropped.push_back({term["term"].text(), term["reason"].text()});
  if (stored["dispersion"].exists()) model.dispersion = stored["dispersion"].number();
  try {
    model.matches_degrees =
        stored["degree_offset"].is_true() || matches_degrees({model.name, model.category, {}});
  } catch (const SharedError&) {
    return;  // Of a model that this version does not have, it can say nothing.
  }
  const Stored statistic = result["statistic"];
  page.show(Section{"What was tested"});
  add_statistic(page,
                {statistic["name"].text(), statistic["value"].number(), statistic["null_samples"].count()},
                model);
  add_model(page, model);
}

}  // namespace

void add_detection(Document& page, Stored result) {
  if (result["steps"].exists()) return add_time_line(page, result);
  page.show(verdict_of(result));
  page.show(Highlights{{{"vertices", readable(result["vertices"].number())},
                        {"edges", readable(result["edges"].number())},
                        {"graph", std::string(name_of(kind_of(result, result["sets"][0])))},
                        {"p-value", spell_p_value(result["p_value"].number())}}});
  add_ranking(page, result);
  std::vector<std::size_t> numbers(result["sets"].list().size());
  std::iota(numbers.begin(), numbers.end(), 1);
  add_spectrum(page, result, numbers, "");
  add_method(page, result);
}

}  // namespace residua

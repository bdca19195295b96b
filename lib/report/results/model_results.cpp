#include "report/results/model_results.hpp"

#include <fmt/format.h>

#include <algorithm>

namespace residua {
namespace {

constexpr std::size_t kTermsInText = 30;

/// Below these, text does not mention strain or dispersion.
constexpr double kNotableStrain = 0.05;
constexpr double kNotableDispersion = 1.5;

List coefficient_list(const std::vector<Coefficient>& coefficients) {
  List list;
  for (const Coefficient& each : coefficients) {
    list.emplace_back(
        Record{{"term", each.term}, {"estimate", each.estimate}, {"standard_error", each.standard_error}});
  }
  return list;
}

Record model_record(const ModelSummary& model) {
  Record record{
      {"name", model.name},
      {"category", model.category.empty() ? Value() : Value(model.category)},
      {"categories", model.categories},
      {"strain",
       Record{{"rate", Strain::kRate}, {"pairs", model.strain.pairs}, {"edges", model.strain.edges}}}};
  if (!model.dispersion) return record;
  List dropped;
  for (const DroppedTerm& each : model.dropped)
    dropped.emplace_back(Record{{"term", each.term}, {"reason", each.reason}});
  record.insert(record.end(), {{"covariates", model.covariates},
                               {"coefficients", coefficient_list(model.coefficients)},
                               {"pair_terms", coefficient_list(model.pair_terms)},
                               {"dropped", dropped},
                               {"dispersion", *model.dispersion},
                               {"degree_offset", model.matches_degrees}});
  return record;
}

void add_text_table(Document& document, const std::string& heading,
                    const std::vector<Coefficient>& coefficients) {
  ResultTable table{"", {{heading}, {"estimate"}, {"standard_error", "", kInText, 2}}, kInText};
  for (std::size_t index = 0; index < std::min(coefficients.size(), kTermsInText); ++index) {
    table.add_row(
        {coefficients[index].term, coefficients[index].estimate, coefficients[index].standard_error});
  }
  document.add(std::move(table));
  if (coefficients.size() > kTermsInText) {
    document.say(fmt::format("--format json lists {} more.", coefficients.size() - kTermsInText));
  }
}

void add_regression_text(Document& document, const ModelSummary& model) {
  add_text_table(document, "vertex_term", model.coefficients);
  add_text_table(document, "pair_term", model.pair_terms);
  std::vector<std::string> dropped;
  for (std::size_t index = 0; index < std::min(model.dropped.size(), kTermsInText); ++index) {
    dropped.push_back(fmt::format("{} ({})", model.dropped[index].term, model.dropped[index].reason));
  }
  if (dropped.size() < model.dropped.size())
    dropped.push_back(fmt::format("{} more", model.dropped.size() - dropped.size()));
  if (!dropped.empty()) document.say(fmt::format("Left out: {}.", fmt::join(dropped, "; ")));
  if (*model.dispersion >= kNotableDispersion) {
    document.say(
        fmt::format("Degrees vary {:.3g} times as much as the covariates explain. The standard errors are "
                    "too small by about the root of that{}.",
                    *model.dispersion,
                    model.matches_degrees ? "" : ", and vertices can stand out merely for being busy"));
  }
  if (model.matches_degrees) {
    document.say(
        "An offset for each vertex matches its degree, and takes the place of its covariates in the "
        "expectation; --degree-offset never leaves it out.");
  }
}

/// What a random graph of the model shares with the real one.
std::string what_is_matched(const ModelSummary& model) {
  if (!model.matches_degrees) return model.dispersion ? "drawn from the fitted model" : "with as many edges";
  return model.category.empty() ? "with the same degrees"
                                : "with the same degrees and edges between categories";
}

}  // namespace

void add_model(Document& document, const ModelSummary& model) {
  document.add("model", model_record(model), kInJson);
  std::string text = "Model: " + model.name;
  if (!model.category.empty())
    text += fmt::format(", with {} categories of {}", model.categories, model.category);
  text += '.';
  if (model.dispersion || model.strain.edges >= kNotableStrain) {
    text += fmt::format(
        " Rates above {}, which strain the sparse approximation, fall on {:.3g}% of the pairs and {:.3g}% of "
        "the expected edges.",
        Strain::kRate, 100 * model.strain.pairs, 100 * model.strain.edges);
  }
  document.say(text);
  if (model.dispersion) add_regression_text(document, model);
}

void add_statistic(Document& document, const StatisticSummary& statistic, const ModelSummary& model) {
  document.add(
      "statistic",
      Record{{"name", statistic.name}, {"value", statistic.value}, {"null_samples", statistic.null_samples}},
      kInJson);
  if (statistic.name == kDefaultStatistic) {
    return document.say(
        fmt::format("A p-value tests whether a random graph {} would hold any set this dense, allowing for "
                    "the search over all sets. "
                    "It is min(1, exp(-log evidence)), and approximate.",
                    what_is_matched(model)));
  }
  document.say(
      fmt::format("The statistic {} is {:.6g}. The p-value is the share that reach that value, among this "
                  "graph and {} random graphs {}. "
                  "It tests the graph as a whole; the set is where the statistic points.",
                  statistic.name, statistic.value, statistic.null_samples, what_is_matched(model)));
}

}  // namespace residua

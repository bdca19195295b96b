#include "report/results/link_study_results.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "report/exhibits.hpp"

namespace residua {
namespace {

constexpr std::size_t kMostHistograms = 3;

void add_protocol(Document& document, const LinkStudy& study) {
  document.say(fmt::format(
      "{} core vertices have {:.0f} unlinked pairs, and {} of those {}. A random guess is right {:.3g}% of "
      "the time.{}",
      study.core, study.candidates, study.new_links,
      study.since.empty() ? "are links that were held out" : "link from " + study.since + " on",
      100 * study.random_precision(),
      study.sampled ? " The other pairs were sampled, so the figures are estimates (see --max-pairs)." : ""));
  document.add("since", study.since.empty() ? Value() : Value(study.since), kInJson);
  document.add("earlier_links", study.earlier_links, kInJson);
  document.add("core_vertices", study.core, kInJson);
  document.add("new_links", study.new_links, kInJson);
  document.add("candidates", std::llround(study.candidates), kInJson);
  document.add("sampled", study.sampled, kInJson);
  document.add("random_precision", study.random_precision(), kInJson);
  document.add("near_links", study.near_links, kInJson);
  document.add("near_random_pairs", std::llround(study.near_others), kInJson);
}

void add_predictors(Document& document, const LinkStudy& study) {
  ResultTable table{"methods",
                    {{"number", "", kInText},
                     {"method"},
                     {"precision", "", kEverywhere, 3},
                     {"times_random", "", kEverywhere, 3},
                     {"tie_noise", "", kEverywhere, 2},
                     {"auc", "", kEverywhere, 3},
                     {"auc_all_pairs", "", kEverywhere, 3},
                     {"seconds", "", kInText | kInJson, 2},
                     {"roc", "", kInJson}}};
  for (const auto& [label, evaluation, seconds, overlaps] : study.predictors) {
    List roc;
    for (const auto& [real, random] : evaluation.roc) roc.emplace_back(List{real, random});
    table.add_row({table.rows.size() + 1, label, evaluation.precision,
                   evaluation.precision / study.random_precision(),
                   evaluation.precision_spread / study.random_precision(), known(evaluation.auc_near),
                   known(evaluation.auc_all), seconds, roc});
  }
  document.add(std::move(table));
  document.say(
      fmt::format("Precision is over each method's top {} pairs, with ties broken at random; the tie noise "
                  "is the standard deviation that this gives the times random. The AUC "
                  "separates the {} new links from "
                  "the {:.0f} other pairs whose ends are within four links, which is how well a low score "
                  "finds a link inserted at random.",
                  study.new_links, study.near_links, study.near_others));
}

void show_separation(Document& document, const LinkStudy& study) {
  document.show(Section{"Finding links inserted at random"});
  Chart roc = roc_chart("Random links against real ones",
                        "A link is flagged when its score is low. Both kinds are within four links.");
  std::vector<const PredictorResult*> best;
  for (const PredictorResult& predictor : study.predictors) {
    ChartSeries& series = roc.series.emplace_back(
        ChartSeries{fmt::format("{}, AUC {:.3f}", predictor.label, predictor.evaluation.auc_near)});
    for (const auto& [real, random] : predictor.evaluation.roc) series.points.push_back({real, random});
    if (!predictor.evaluation.histogram.centres.empty()) best.push_back(&predictor);
  }
  document.show(std::move(roc));
  std::stable_sort(best.begin(), best.end(), [](const auto* a, const auto* b) {
    return a->evaluation.auc_near > b->evaluation.auc_near;
  });
  best.resize(std::min(best.size(), kMostHistograms));
  for (const PredictorResult* predictor : best) {
    const links::ScoreHistogram& histogram = predictor->evaluation.histogram;
    Chart chart{predictor->label,
                "Each curve is a share of its own kind, which hides how few the real links are.",
                {"score", ChartAxis::Scale::log},
                {"share of the pairs"},
                {{"real links"}, {"random pairs"}}};
    for (std::size_t bin = 0; bin < histogram.centres.size(); ++bin) {
      chart.series[0].points.push_back({histogram.centres[bin], histogram.linked[bin]});
      chart.series[1].points.push_back({histogram.centres[bin], histogram.unlinked[bin]});
    }
    document.show(std::move(chart));
  }
}

void add_overlaps(Document& document, const LinkStudy& study) {
  ResultTable pairs{"overlap", {{"first"}, {"second"}, {"predictions"}, {"correct"}}, kInJson};
  ResultTable matrix{"overlap", {{"number"}, {"method"}}, kInText};
  const std::vector<PredictorResult>& all = study.predictors;
  for (std::size_t first = 0; first < all.size(); ++first) {
    matrix.columns.push_back({std::to_string(first + 1)});
    List cells = {first + 1, all[first].label};
    for (std::size_t second = 0; second < all.size(); ++second) {
      const links::Overlaps shared = all[first].overlaps[second];
      cells.emplace_back(std::llround(second > first ? shared.predictions : shared.correct));
      if (second >= first)
        pairs.add_row({all[first].label, all[second].label, shared.predictions, shared.correct});
    }
    matrix.add_row(std::move(cells));
  }
  document.add(std::move(pairs));
  if (all.size() < 2) return;
  document.show(Section{"Overlap between the methods"});
  document.say(
      "Predictions that two methods share: all of them above the diagonal, and the correct ones on and below "
      "it.");
  document.add(std::move(matrix));
}

void add_skew(Document& document, const LinkStudy& study) {
  const bool timed = !study.since.empty();
  ResultTable table{"class_skew",
                    {{"time", "", timed ? kEverywhere : 0},
                     {"vertices"},
                     {"possible_pairs"},
                     {"links"},
                     {"share_linked", "", kEverywhere, 3}},
                    kInText | kInJson};
  Chart chart{
      "Possible and actual links",
      "The pairs grow with the square of the vertices, and the links far more slowly.",
      {"time"},
      {"pairs", ChartAxis::Scale::log},
      {{"possible", {}, ChartSeries::Mark::line_and_dots}, {"linked", {}, ChartSeries::Mark::line_and_dots}}};
  for (const auto& [time, vertices, possible, links] : study.skew) {
    const auto place = static_cast<double>(table.rows.size());
    if (table.rows.size() % 3 == (study.skew.size() - 1) % 3) chart.x.ticks.emplace_back(place, time);
    chart.series[0].points.push_back({place, possible});
    chart.series[1].points.push_back({place, static_cast<double>(links)});
    table.add_row({time, vertices, possible, links, known(static_cast<double>(links) / possible)});
  }
  document.show(Section{"Class skew"});
  if (timed) document.show(std::move(chart));
  document.say(timed ? "The share of all pairs that are linked, up to the end of each snapshot:"
                     : "The share of all pairs that are linked:");
  document.add(std::move(table));
}

}  // namespace

Document describe_link_study(const LinkStudy& study) {
  const PredictorResult& best = *std::max_element(
      study.predictors.begin(), study.predictors.end(),
      [](const auto& a, const auto& b) { return a.evaluation.precision < b.evaluation.precision; });
  Document document;
  document.show(Headline{fmt::format("{} predicts best, {:.3g} times as well as a random guess", best.label,
                                     best.evaluation.precision / study.random_precision())});
  add_protocol(document, study);
  add_predictors(document, study);
  show_separation(document, study);
  add_overlaps(document, study);
  add_skew(document, study);
  return document;
}

}  // namespace residua

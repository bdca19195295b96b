#include "nodes/assessment.hpp"

#include <algorithm>
#include <cmath>
#include <optional>

#include "links/pairs.hpp"
#include "nodes/default/mismatch.hpp"
#include "nodes/default/outliers.hpp"
#include "nodes/default/structure.hpp"
#include "nodes/default/surprise.hpp"

namespace residua::nodes {
namespace {

/// Any anomaly may also be out of place. If another kind has this p-value, a mismatch is named only with
/// twice its surprise.
constexpr double kPlainCase = 0.005;

/// A clue is told if it has this share of the first one's size.
constexpr float kLeastClueShare = 0.25;

constexpr double kLeastPValue = 1e-300;

/// Of another detector's scores. Rounding, which differs with the rank count, lies far beyond them.
constexpr int kScoreDigits = 7;

/// In powers of ten, to six places, so that rounding does not order vertices that are alike.
double score_of(double surprise) { return std::rint(surprise / std::log(10.0) * 1e6) / 1e6 + 0.0; }

void tell_differences(const NormalScores& scores, const Clues& clues, LocalId vertex, Verdict& verdict) {
  for (const auto& [size, column, expected] : clues.best) {
    if (size == 0 || size < kLeastClueShare * clues.best[0].size) return;
    verdict.differences.at(verdict.differing++) = {
        narrow<std::uint32_t>(scores.matrix.columns[column].feature),
        scores.feature_of(column).values[vertex],
        scores.is_category(column) ? expected : links::settled(scores.curves[column].inverse(expected), 10)};
  }
}

/// The two tests that need features.
struct FeatureTests {
  FeatureTests(const Subject& subject, const links::Network& network)
      : scores(normal_scores(subject.graph, subject.features)) {
    const Directions directions(subject.graph.comm, scores, subject.seed);
    alone = test_features(subject.graph, scores, directions);
    subject.progress.status("comparing vertices with their neighbours");
    in_place = test_mismatch(network, subject.neighbours, scores, directions, subject.reproduction);
  }

  /// Completes a verdict on the structure, and returns the surprise of all three kinds together.
  double add_to(Verdict& verdict, LocalId vertex, double structure) const {
    const double feature = alone.surprise[vertex];
    const double mismatch = in_place.surprise[vertex];
    const double plain = std::max(feature, structure);
    verdict.kind = mismatch > (plain < -std::log(kPlainCase) ? plain : 2 * plain) ? Kind::mismatch
                   : feature >= structure                                         ? Kind::feature
                                                                                  : Kind::structure;
    verdict.kind_scores[static_cast<std::size_t>(Kind::feature)] = static_cast<float>(score_of(feature));
    verdict.kind_scores[static_cast<std::size_t>(Kind::mismatch)] = static_cast<float>(score_of(mismatch));
    if (verdict.kind != Kind::structure) {
      verdict.set = 0;
      tell_differences(scores, (verdict.kind == Kind::feature ? alone : in_place).clues[vertex], vertex,
                       verdict);
    }
    return combined<3>({feature, structure, mismatch});
  }

  NormalScores scores;
  FeatureEvidence alone;
  FeatureEvidence in_place;
};

}  // namespace

Buffer<Verdict> assess(const Subject& subject) {
  const Graph& graph = subject.graph;
  const links::Network network(graph);
  subject.progress.status("counting triangles");
  const StructureEvidence strays = test_stray_edges(network);
  const StructureEvidence members = test_membership(network, subject.sets, strays);
  subject.progress.status("weighing the features");
  std::optional<FeatureTests> tests;
  if (!subject.features.columns.empty()) tests.emplace(subject, network);

  Buffer<Verdict> verdicts(graph.owned(), Verdict());
  for (LocalId vertex = 0; vertex < graph.owned(); ++vertex) {
    Verdict& verdict = verdicts[vertex];
    verdict.vertex = graph.ids[vertex];
    verdict.degree = graph.degree(vertex);
    verdict.stray_edges = strays.detail[vertex];
    if (members.surprise[vertex] >= strays.surprise[vertex]) verdict.set = members.detail[vertex];
    const double structure = combined<2>({members.surprise[vertex], strays.surprise[vertex]});
    verdict.kind_scores[static_cast<std::size_t>(Kind::structure)] = static_cast<float>(score_of(structure));
    verdict.score = score_of(tests ? tests->add_to(verdict, vertex, structure) : structure);
    verdict.p_value = std::max(kLeastPValue, std::pow(10.0, -verdict.score));
  }
  return verdicts;
}

Buffer<Verdict> assess_scores(const Graph& graph, Buffer<double> scores) {
  for (double& score : scores) score = links::settled(score, kScoreDigits);
  const Buffer<double> surprises = surprise_of_wide(graph, scores, 0, TailFit::none);
  Buffer<Verdict> verdicts(graph.owned(), Verdict());
  for (LocalId vertex = 0; vertex < graph.owned(); ++vertex) {
    verdicts[vertex] = {graph.ids[vertex], scores[vertex],
                        std::max(kLeastPValue, std::exp(-surprises[vertex]))};
  }
  return verdicts;
}

}  // namespace residua::nodes

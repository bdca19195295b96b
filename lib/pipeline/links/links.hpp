#pragma once

#include <cstddef>
#include <cstdint>
#include <string>
#include <vector>

#include "io/table.hpp"
#include "links/explain.hpp"
#include "pipeline/links/link_scoring.hpp"

namespace residua {

// The jobs of `links score`, `links predict` and `links anomalous`. Long lists stay spread over the ranks,
// each share sorted; `for_each_round` goes through them in order.

/// What every result on links says of how it was made.
struct LinkSummary {
  std::string method;
  GraphKind kind = GraphKind::undirected;
  GraphCounts counts;        ///< Of the graph that the scores come from.
  double largest_error = 0;  ///< Of any score in the result.
};

struct LinkScoreSettings {
  links::ScoreOptions scores;
  PeriodSettings periods;
  std::string pairs;  ///< A table of pairs. If empty, the graph's own links are scored.
  bool leave_out = false;
  LearnedSettings learned;
};

struct LinkScoreResult {
  LinkSummary summary;
  VertexNames names;
  Table table;         ///< This rank's rows of the table of pairs, if there was one.
  links::Pairs pairs;  ///< Those rows' vertices, or else this rank's share of the links, ascending.
  links::Scores scores;
};

/// A vertex that the graph lacks counts as one without links. A vertex has no score with itself.
LinkScoreResult run_link_scores(Job& job, InputRows rows, const LinkScoreSettings& settings);

struct PredictSettings {
  links::ScoreOptions scores;
  PeriodSettings periods;
  std::size_t top = 20;  ///< 0 for all.
  bool per_vertex = false;
  std::vector<std::string> vertices;  ///< If any are named, the top of each of these.
  LearnedSettings learned = {"", learning::Activity::predicted};
};

struct PredictResult {
  LinkSummary summary;
  VertexNames names;
  bool per_vertex = false;
  Buffer<links::Prediction> predictions;  ///< Sorted `BySource` if `per_vertex`.
  std::uint64_t count = 0;  ///< How many of all ranks' predictions, from the first, are the answer.
};

PredictResult run_link_prediction(Job& job, InputRows rows, const PredictSettings& settings = {});

struct AnomalySettings {
  links::ScoreOptions scores;
  PeriodSettings
      periods;  ///< With `since`, later links are scored on the earlier graph; otherwise each without itself.
  bool repeats = false;       ///< Also ranks the later links that the earlier graph has.
  bool connected = false;     ///< Leaves out what the method finds unrelated.
  std::string group;          ///< A column whose groups are ranked in place of links.
  std::size_t explained = 0;  ///< How many of the first get an explanation.
  std::size_t paths = 8;      ///< The most in one explanation.
  LearnedSettings learned;
};

struct ExplainedLink {
  std::string group;  ///< If groups are ranked: the one whose least likely link this is.
  std::string source;
  std::string target;
  links::Score score;
  std::array<std::uint64_t, 3> counts;  ///< As in `Explanation`.
  std::vector<std::vector<std::string>> paths;
};

struct AnomalyResult {
  LinkSummary summary;
  VertexNames names;  ///< Of the groups, if those are ranked.
  bool grouped = false;
  bool connected = false;  ///< What the method finds unrelated was left out.
  std::string since;       ///< As it was given.
  links::Anomalies anomalies;
  std::vector<ExplainedLink> explained;  ///< On rank 0.

  // Over all ranks.
  std::uint64_t ranked = 0;
  std::uint64_t apart = 0;
  std::uint64_t unrelated = 0;  ///< Ranked, unless `connected` was asked for.
  std::uint64_t repeats = 0;    ///< Later links that were not ranked, since the earlier graph has them.
};

AnomalyResult run_anomalous_links(Job& job, InputRows rows, const AnomalySettings& settings = {});

/// Collective. Sums up a job whose scores had errors up to `largest_error` on this rank, notes that if it
/// matters, and adds the scorer's products to the job's.
LinkSummary sum_up_scoring(Job& job, const InputRows& rows, const links::Evidence& evidence,
                           const links::Scorer& scorer, const links::ScoreOptions& options,
                           double largest_error);

}  // namespace residua

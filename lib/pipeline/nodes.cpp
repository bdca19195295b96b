#include "pipeline/nodes.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <limits>

#include "core/error.hpp"
#include "core/printable.hpp"
#include "pipeline/date_attributes.hpp"
#include "pipeline/detect.hpp"
#include "pipeline/fitting.hpp"
#include "pipeline/layout.hpp"
#include "pipeline/ranges.hpp"

namespace residua {
namespace {

DetectOptions prepare_search(Job& job, InputRows& rows, const NodeSettings& settings) {
  if (rows.kind == GraphKind::directed) {
    rows.kind = GraphKind::undirected;
    rows.data.facts.remarks.emplace_back("nodes does not use directions");
  }
  if (rows.data.kind_hint == KindHint::directed) rows.data.kind_hint = KindHint::none;
  DetectSettings detect;
  detect.exclude = settings.exclude;
  return prepare_detection(job, rows, detect);
}

std::string first_few(const std::vector<std::string>& names) {
  constexpr std::size_t kShown = 6;
  const Span<const std::string> shown(names.data(), std::min(kShown, names.size()));
  return fmt::format("{}{}", fmt::join(shown, ", "),
                     names.size() > kShown ? fmt::format(" and {} more", names.size() - kShown) : "");
}

/// A column of labels or ids that is taken for a feature shows here.
void note_features(const Job& job, const nodes::Features& features) {
  std::vector<std::string> numbers;
  std::vector<std::string> categories;
  for (const nodes::Feature& feature : features.columns)
    (feature.kind == nodes::FeatureKind::category ? categories : numbers).push_back(feature.name);
  std::vector<std::string> clauses;
  const auto add = [&](std::string_view what, const std::vector<std::string>& names) {
    if (!names.empty()) clauses.push_back(fmt::format("{} {}", what, first_few(names)));
  };
  if (features.columns.empty()) clauses.emplace_back("none, so only the edges count");
  add("numbers", numbers);
  add("categories", categories);
  add("left out as constant:", features.constant);
  add("left out as text that hardly repeats:", features.identifiers);
  job.progress.note(printable(fmt::format("features: {}", fmt::join(clauses, "; "))));
}

void count_flagged(const Communicator& comm, NodeResult& result) {
  double least = std::numeric_limits<double>::infinity();
  for (const nodes::Verdict& verdict : result.ranking) {
    if (verdict.p_value > result.level) continue;
    ++result.flagged;
    ++result.flagged_by_kind.at(static_cast<std::size_t>(verdict.kind));
    least = std::min(least, verdict.score);
  }
  result.flagged = comm.sum(result.flagged);
  comm.sum_each(result.flagged_by_kind);
  if (result.explained) {
    result.threshold = 0.0 - std::log10(result.level);
  } else if (result.flagged > 0) {
    result.threshold = comm.min(least);
  }
}

}  // namespace

NodeScorer::NodeScorer(Job& job, InputRows& rows, const NodeSettings& settings)
    : job_(job),
      rows_(rows),
      search_(prepare_search(job, rows, settings)),
      dates_(read_date_attributes(job.comm, rows)),
      graph_(take_graph(job, rows)) {
  require_edges(graph_, rows);
  features_ = job.timed("prepare", [&] {
    return nodes::make_features(graph_, std::exchange(rows.data.attributes, {}), settings.features);
  });
  for (nodes::Feature& feature : features_.columns)
    feature.is_date = std::find(dates_.begin(), dates_.end(), feature.name) != dates_.end();
  note_features(job, features_);
  matrix_ = lay_out(job, graph_, nodes::kAggregatorBanding);
}

const std::vector<AnomalousSet>& NodeScorer::sets() {
  if (sets_) return *sets_;
  const FittedModel model = fit_model(job_, graph_, rows_, ModelOptions());
  const EigenSolver solve = [&](const Graph& searched, const OperatorTerms& terms,
                                const EigenOptions& solver) {
    const bool same = !job_.comm.any(searched.adjacency != graph_.adjacency);
    return solve_eigenproblem(job_, *(same ? matrix_ : lay_out(job_, searched, banding_for(solver))), terms,
                              solver);
  };
  sets_ = job_.timed("subgraphs",
                     [&] { return detect_subgraphs(graph_, model.expectation, solve, search_).sets; });
  return *sets_;
}

void NodeScorer::compare(const nodes::Options& options, const std::vector<std::string>& detectors,
                         const std::function<void(Buffer<nodes::Verdict>)>& take) {
  require_ranges(ranges_of(options));
  const auto require_features = [&](const std::string& method) {
    require_input(!features_.columns.empty(),
                  method + " needs attributes that vary; give a table of them with --attributes");
  };
  std::size_t others = 0;
  for (const std::string& name : detectors) {
    if (nodes::find_detector(name) == nullptr) continue;
    require_features("--detector " + name);
    ++others;
  }
  const nodes::Reproducer reproduce = nodes::find_reproducer(options.reproduce);
  if (reproduce != nullptr) require_features("--reproduce " + options.reproduce);
  job_.timed("solve", [&] {
    nodes::Aggregator neighbours(graph_, matrix_);
    nodes::FeatureMatrix matrix;
    if (others > 0 || reproduce != nullptr) matrix = nodes::feature_matrix(graph_, features_);
    const nodes::Problem problem{graph_, neighbours, matrix, options};
    const nodes::Matrix reproduced = reproduce != nullptr ? reproduce(problem) : nodes::Matrix();
    const nodes::Matrix* reproduction = reproduce != nullptr ? &reproduced : nullptr;
    if (others == 0) matrix = {};
    for (const std::string& name : detectors) {
      const nodes::Detector detect = nodes::find_detector(name);
      take(detect != nullptr ? nodes::assess_scores(graph_, detect(problem, reproduction))
                             : nodes::assess({graph_, neighbours, features_, sets(), reproduction,
                                              options.seed, options.progress}));
    }
    job_.products += neighbours.products();
  });
}

Buffer<nodes::Verdict> NodeScorer::verdicts(const nodes::Options& options) {
  Buffer<nodes::Verdict> found;
  compare(options, {options.detector}, [&](Buffer<nodes::Verdict> each) { found = std::move(each); });
  return found;
}

nodes::Features NodeScorer::take_features() {
  for (nodes::Feature& feature : features_.columns) release(feature.values);
  return std::move(features_);
}

NodeResult run_nodes(Job& job, InputRows rows, const NodeSettings& settings) {
  require_ranges(ranges_of(settings));
  nodes::Options options = settings.method;
  options.seed = job.seed;
  options.progress = job.progress;
  NodeResult result;
  result.explained = nodes::find_detector(options.detector) == nullptr;
  require_input(result.explained || settings.exclude.empty(), "--exclude needs the default detector");
  NodeScorer scorer(job, rows, settings);
  result.ranking = scorer.verdicts(options);
  job.timed("solve", [&] { std::sort(result.ranking.begin(), result.ranking.end()); });
  if (result.explained) result.sets = scorer.sets();
  result.names = std::move(rows.data.names);
  result.features = scorer.take_features();
  result.detector = options.detector;
  result.reproduce = options.reproduce;
  result.kind = scorer.graph().kind;
  result.counts = scorer.graph().counts;
  result.level = settings.level;
  count_flagged(job.comm, result);
  return result;
}

}  // namespace residua

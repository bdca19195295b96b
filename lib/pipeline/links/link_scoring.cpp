#include "pipeline/links/link_scoring.hpp"

#include <fmt/core.h>

#include <cmath>

#include "core/error.hpp"
#include "links/methods.hpp"
#include "pipeline/links/link_model_file.hpp"
#include "pipeline/links/link_relations.hpp"

namespace residua {
namespace {

void require_same_inputs(const learning::GraphInputs& graph, const InputRows& rows, const std::string& path) {
  const auto require = [&](bool holds, const std::string& how, const std::string& remedy) {
    require_input(holds,
                  fmt::format("{}: the model was learned {}; {}, or learn another", path, how, remedy));
  };
  const bool undirected = graph.kind == GraphKind::undirected;
  require(graph.kind == rows.kind,
          fmt::format("on {} {} graph", undirected ? "an" : "a", name_of(graph.kind)),
          undirected ? fmt::format("drop --{}", name_of(rows.kind))
                     : fmt::format("give --{}", name_of(graph.kind)));
  require(!graph.timed || rows.data.edges.timed, "with times", "name their column with --time");
  require(!graph.weighted || rows.data.edges.weighted, "with weights", "give --weight or --counts as then");
}

}  // namespace

LinkScoring::LinkScoring(Job& job, const InputRows& rows, const links::ScoreOptions& options,
                         std::string_view method, const LearnedSettings& learned,
                         const PeriodSettings& periods)
    : job_(job), rows_(rows), activity_(learned.activity), tables_(learned.tables) {
  if (learned.path.empty()) {
    options_ = options_for(job, rows, options, method);
    return;
  }
  require_input(options.sides == links::Sides::across,
                "--within: a learned model scores only the pairs that could be links; drop it or --learned");
  options_.method = kLearnedMethod;
  model_ = std::make_unique<const learning::LinkModel>(
      job.timed("load", [&] { return load_link_model(job.comm, learned.path); }));
  require_same_inputs(model_->graph, rows, learned.path);
  const Periods times = read_periods(job.comm, rows, periods);
  end_ = times.since.value_or(std::nextafter(times.until, links::kInfinity));
}

LinkScoring::LinkScoring(Job& job, const InputRows& rows, learning::LinkModel model)
    : job_(job), rows_(rows), model_(std::make_unique<const learning::LinkModel>(std::move(model))) {
  options_.method = kLearnedMethod;
}

EvidenceNeeds LinkScoring::needs() const {
  return {model_ ? model_->graph.timed : links::needs_times(options_), options_.sides};
}

links::Scorer& LinkScoring::make_scorer(const links::Evidence& evidence) {
  if (!model_) return *(method_scorer_ = links::make_scorer(evidence, options_));
  learned_scorer_ = scorer_with_relations(job_, rows_, evidence, *model_, activity_, tables_, end_);
  return *learned_scorer_;
}

Buffer<links::Prediction> LinkScoring::predict_overall(const links::Network& known, std::size_t top) {
  return model_ ? learned_scorer_->predict_overall(top)
                : links::predict_overall(*method_scorer_, known, top, options_);
}

Buffer<links::Prediction> LinkScoring::predict_per_vertex(
    const links::Network& known, std::size_t top, const std::optional<std::vector<VertexId>>& sources) {
  return model_ ? learned_scorer_->predict_per_vertex(top, sources)
                : links::predict_per_vertex(*method_scorer_, known, top, sources, options_);
}

}  // namespace residua

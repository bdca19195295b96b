#include "learning/markov/model.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <utility>

#include "learning/markov/training.hpp"
#include "learning/markov/unrolled.hpp"
#include "learning/part_archive.hpp"

namespace residua::learning {
namespace {

using links::Network;
using links::Pair;

MarkovTraining::Guess guess_label(const Unrolled& network, const Beliefs& beliefs, std::size_t vertex) {
  const double* chances = &beliefs.chances[network.field.start(network.field.flat.size() + vertex)];
  const double* best = std::max_element(chances, chances + network.field.label_states);
  return {network.instance.vertices[vertex].id, static_cast<std::uint32_t>(best - chances), *best};
}

/// Collective. What becomes of each candidate, on every rank.
Buffer<std::uint32_t> outcomes(const links::Pairs& candidates, const Network& later, bool timed) {
  // The homes of the ends add 1 for a link, and 2 for an end without later links.
  Buffer<std::uint32_t> states(candidates.size(), 0);
  for (std::size_t index = 0; index < candidates.size(); ++index) {
    const Pair pair = candidates[index];
    states[index] = later.entry_of(pair) ? 1 : 0;
    for (const VertexId end : {pair.source, pair.target}) {
      if (timed && home_rank(end, later.comm().size()) == later.comm().rank() &&
          later.degree(later.find_owned(end)) == 0)
        states[index] += 2;
    }
  }
  later.comm().sum_each(states);
  for (std::uint32_t& state : states) state = state > 1 ? kUnset : state;
  return states;
}

template <class Model, class Archive>
void transfer(Model& model, Archive& archive) {
  archive(model.options.triads, model.options.similar, model.options.labels, model.options.candidates);
  archive.each(model.labels, [&](auto& label) { archive(label); });
  archive.each(model.weights, [&](auto& weight) { archive(weight); });
}

}  // namespace

ModelPart MarkovModel::to_part() const {
  PartWriter writer;
  transfer(*this, writer);
  return writer.part;
}

MarkovModel MarkovModel::from_part(const ModelPart& part) {
  MarkovModel model;
  PartReader reader{part};
  transfer(model, reader);
  PartReader::require(model.options.candidates > 0 && model.labels.size() != 1 &&
                      model.labels.size() <= Field::kMostStates);
  return model;
}

void require_markov(const Network& network, const VertexAttributes& attributes,
                    const MarkovOptions& options) {
  const GraphCounts& counts = network.graph().counts;
  require_input(!options.triads || network.graph().kind != GraphKind::bipartite,
                "--markov triad: a bipartite graph has no triangles; use the similarity template");
  require_input(
      counts.edges + counts.vertices * (options.candidates + 1) <= kMostMarkovItems,
      fmt::format(
          "a Markov network holds at most {} vertices, links and candidates in all, and this graph has "
          "{} links and {} vertices with {} candidates each; learn with fewer --candidates, or "
          "without --markov",
          kMostMarkovItems, counts.edges, counts.vertices, options.candidates));
  for (const std::string& column : {options.similar, options.labels}) {
    require_input(
        column.empty() || !attributes.columns.empty(),
        fmt::format("the Markov network reads the attribute \"{}\"; give its table with --attributes",
                    column));
    if (!column.empty()) std::ignore = attributes.find_column(column);
  }
}

MarkovTraining learn_markov(LearnedScorer& flat, const Network& later, bool timed,
                            const VertexAttributes& attributes, const MarkovOptions& options,
                            std::uint64_t seed, const Progress& progress) {
  MarkovTraining training;
  MarkovModel& model = training.model = {options, {}, {}};
  if (!options.labels.empty())
    model.labels =
        categories_by_vertex(flat.network().graph(), attributes, attributes.find_column(options.labels))
            .labels;
  require_input(
      options.labels.empty() || (model.labels.size() > 1 && model.labels.size() <= Field::kMostStates),
      fmt::format("--labels: \"{}\" has {} distinct values, and from 2 to {} are needed; name another column",
                  options.labels, model.labels.size(), Field::kMostStates));
  const Unrolled network(flat, attributes, model);
  const Field& field = network.field;
  const Share links{0, field.flat.size()};
  Lesson lesson{network.given, outcomes(network.instance.candidates, later, timed)};
  const auto asked = static_cast<double>(links.size()) -
                     static_cast<double>(std::count(lesson.asked.begin(), lesson.asked.end(), kUnset));
  require_input(
      std::count(lesson.asked.begin(), lesson.asked.end(), 1) > 0,
      "--markov: none of the candidates becomes a link; raise --candidates or --holdout, or drop --markov");
  const RandomKey key(seed, "hidden labels");
  for (std::size_t vertex = 0; vertex < field.labels; ++vertex) {
    const bool hides = key.stream(network.instance.vertices[vertex].id).below(2) == 0;
    lesson.asked.push_back(hides ? std::exchange(lesson.given[links.last + vertex], kUnset) : kUnset);
  }

  const FieldFit fit = fit_field(field, lesson, progress);
  model.weights = fit.weights;
  training.features = field.features;
  training.candidates = links.size();
  for (const Cliques& cliques : field.cliques)
    training.cliques += flat.comm().sum<std::uint64_t>(cliques.members.size());
  const std::vector<double> none(fit.weights.size(), 0);
  training.flat_loss = -log_likelihood(field, propagate(field, none, lesson.given), lesson, links) / asked;
  training.loss = -log_likelihood(field, fit.beliefs, lesson, links) / asked;
  if (field.labels == 0) return training;

  const Beliefs beliefs = network.settled_beliefs(fit.weights, progress);
  double hidden = 0;
  for (std::size_t vertex = 0; vertex < field.labels; ++vertex) {
    const std::uint32_t truth = lesson.asked[links.last + vertex];
    if (network.given[links.last + vertex] == kUnset)
      training.guesses.push_back(guess_label(network, beliefs, vertex));
    if (truth != kUnset) ++hidden;
    if (truth == guess_label(network, fit.beliefs, vertex).label) ++training.label_accuracy;
  }
  training.label_accuracy /= std::max(hidden, 1.0);
  return training;
}

}  // namespace residua::learning

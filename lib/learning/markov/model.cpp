#include "learning/markov/model.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <utility>

#include "learning/markov/templates.hpp"
#include "learning/markov/training.hpp"
#include "learning/part_archive.hpp"
#include "links/methods.hpp"
#include "links/queries.hpp"

namespace residua::learning {
namespace {

using links::Network;
using links::Pair;

constexpr double kLargestLogOdds = 30;
/// What is left of the weights each time that the beliefs do not settle.
constexpr double kShrinkage = 0.8;

static_assert(Categories::kMissing == kUnset);

double log_odds_of(double chance, double otherwise) {
  return std::clamp(std::log(chance / otherwise), -kLargestLogOdds, kLargestLogOdds);
}

/// Collective. Nothing for a column without a name.
Categories categories_of(const Network& network, const VertexAttributes& attributes,
                         const std::string& column) {
  if (column.empty()) return {{}, Buffer<std::uint32_t>(network.owned(), kUnset)};
  return categories_by_vertex(network.graph(), attributes, attributes.find_column(column));
}

/// Collective. A label that the model lacks counts as none.
std::vector<Instance::Vertex> gather_vertices(const Network& network, const VertexAttributes& attributes,
                                              const MarkovModel& model) {
  const Categories labels = categories_of(network, attributes, model.options.labels);
  const Categories groups = categories_of(network, attributes, model.options.similar);
  std::vector<Instance::Vertex> mine;
  for (LocalId vertex = 0; vertex < network.owned(); ++vertex) {
    if (network.directed() && network.find_whole(network.id(vertex)) != vertex) continue;
    const auto label = labels.codes[vertex] == kUnset ? model.labels.end()
                                                      : std::find(model.labels.begin(), model.labels.end(),
                                                                  labels.labels[labels.codes[vertex]]);
    mine.push_back(
        {network.whole(network.id(vertex)),
         label == model.labels.end() ? kUnset : static_cast<std::uint32_t>(label - model.labels.begin()),
         groups.codes[vertex]});
  }
  std::vector<Instance::Vertex> all = network.comm().gather_all(mine);
  std::sort(all.begin(), all.end(), [](const auto& a, const auto& b) { return a.id < b.id; });
  return all;
}

Pair spelling_of(GraphKind kind, Pair pair) {
  return kind == GraphKind::undirected ? pair.ascending() : pair;
}

/// Proposes partners three links away for the vertices that have too few within two. Those are the pairs that
/// triads can tell most about.
class FarPartners : public FeatureSource {
 public:
  explicit FarPartners(links::SharedNetwork network) : network_(std::move(network)) {}

  void add_columns(FeatureTable& /*table*/, links::OwnLink /*own*/) override {}

  void propose(const Wanted& wanted, links::Pairs& pairs) override {
    const Buffer<double> walks = network_->walk_counts(2);
    const std::size_t count = 3 * wanted.count;
    std::vector<VertexId> sources;
    for (LocalId vertex = 0; vertex < network_->owned(); ++vertex) {
      const VertexId id = network_->id(vertex);
      if (!is_target(id) && walks[vertex] > 0 && walks[vertex] < static_cast<double>(count))
        sources.push_back(id);
    }
    links::ScoreOptions options;
    options.method = "local-walk";
    options.length = 3;
    const std::unique_ptr<links::Scorer> scorer = links::make_scorer({network_}, options);
    for (const links::Prediction& each :
         links::predict_per_vertex(*scorer, *network_, count, sources, options))
      pairs.push_back(each.pair);
  }

 private:
  links::SharedNetwork network_;
};

/// A model's network on one graph.
struct Unrolled {
  /// Collective.
  Unrolled(LearnedScorer& flat, const VertexAttributes& attributes, const MarkovModel& model)
      : instance(gather_instance(flat, attributes, model)),
        field(unroll(flat.comm(), instance,
                     {model.options.triads, !model.options.similar.empty(), model.labels})),
        given(field.flat.size(), kUnset) {
    for (std::size_t vertex = 0; vertex < field.labels; ++vertex)
      given.push_back(instance.vertices[vertex].label);
  }

  static Instance gather_instance(LearnedScorer& flat, const VertexAttributes& attributes,
                                  const MarkovModel& model) {
    const Network& network = flat.network();
    Instance all{network.graph().kind, gather_vertices(network, attributes, model), {}, {}, {}};
    for (const Pair link : flat.comm().gather_all(links::links_of(network.graph())))
      all.known.push_back(spelling_of(all.kind, link));
    flat.add_source(std::make_unique<FarPartners>(flat.shared_network()));
    std::vector<links::Prediction> best = flat.comm().gather_all(
        flat.best_of_shortlists(model.options.candidates, model.options.candidates, std::nullopt));
    for (links::Prediction& each : best) each.pair = spelling_of(all.kind, each.pair);
    std::sort(best.begin(), best.end(),
              [](const auto& a, const auto& b) { return a.pair == b.pair ? a < b : a.pair < b.pair; });
    for (const auto& [pair, score] : best) {
      if (!all.candidates.empty() && all.candidates.back() == pair) continue;
      all.candidates.push_back(pair);
      all.flat.push_back(static_cast<float>(log_odds_of(score.value, 1 - score.value)));
    }
    std::sort(all.known.begin(), all.known.end());
    return all;
  }

  Instance instance;
  Field field;
  Buffer<std::uint32_t> given;
};

/// Collective. The weights that suit one graph can be too strong for another, where they set off a chain of
/// links that never ends. They are then scaled toward the flat model's until the beliefs settle.
Beliefs settled_beliefs(const Unrolled& network, std::vector<double> weights, const Progress& progress) {
  for (double scale = 1;; scale *= kShrinkage) {
    progress.status("propagating beliefs");
    Beliefs beliefs = propagate(network.field, weights, network.given);
    if (beliefs.converged && scale < 1)
      progress.note(fmt::format(
          "the Markov network's beliefs settle on this graph with its weights scaled by {:.2f}", scale));
    if (beliefs.converged) return beliefs;
    for (double& weight : weights) weight *= kShrinkage;
  }
}

MarkovTraining::Guess guess_label(const Unrolled& network, const Beliefs& beliefs, std::size_t vertex) {
  const double* chances = &beliefs.chances[network.field.start(network.field.flat.size() + vertex)];
  const double* best = std::max_element(chances, chances + network.field.label_states);
  return {network.instance.vertices[vertex].id, static_cast<std::uint32_t>(best - chances), *best};
}

/// Collective. What becomes of each candidate, on every rank.
Buffer<std::uint32_t> outcomes(const links::Pairs& candidates, const Network& later, bool timed) {
  Buffer<std::uint32_t> states(candidates.size(), 0);
  Buffer<std::uint32_t> idle(candidates.size(), 0);
  for (std::size_t index = 0; index < candidates.size(); ++index) {
    const Pair pair = candidates[index];
    states[index] = later.entry_of(pair) ? 1 : 0;
    for (const VertexId end : {pair.source, pair.target}) {
      if (home_rank(end, later.comm().size()) == later.comm().rank() &&
          later.degree(later.find_owned(end)) == 0)
        idle[index] = 1;
    }
  }
  later.comm().sum_each(states);
  later.comm().sum_each(idle);
  for (std::size_t index = 0; timed && index < candidates.size(); ++index) {
    if (idle[index] > 0) states[index] = kUnset;
  }
  return states;
}

class MarkovStage : public FeatureSource {
 public:
  MarkovStage(std::unique_ptr<LearnedScorer> flat, const VertexAttributes& attributes, MarkovModel model,
              Progress progress)
      : network_(flat->shared_network()),
        flat_(std::move(flat)),
        attributes_(attributes),
        model_(std::move(model)),
        progress_(std::move(progress)) {}

  void add_columns(FeatureTable& /*table*/, links::OwnLink /*own*/) override {}

  void propose(const Wanted& wanted, links::Pairs& pairs) override {
    infer();
    const auto offer = [&](Pair pair) {
      if (home_rank(pair.source, comm().size()) == comm().rank() && wanted.has(pair.source))
        pairs.push_back(pair);
    };
    for (const Pair pair : candidates_) {
      offer(pair);
      if (wanted.per_vertex && kind() == GraphKind::undirected) offer(pair.reversed());
    }
  }

  void revise(const links::Pairs& pairs, Buffer<double>& log_odds) override {
    if (flat_) {
      const Buffer<double> weights = links::link_weights(*network_, pairs);
      if (comm().any(std::count(weights.begin(), weights.end(), 0.0) > 0)) infer();
    }
    for (std::size_t index = 0; index < pairs.size(); ++index) {
      const Pair pair = spelling_of(kind(), pairs[index]);
      const auto found = std::lower_bound(candidates_.begin(), candidates_.end(), pair);
      if (found != candidates_.end() && *found == pair)
        log_odds[index] = log_odds_[static_cast<std::size_t>(found - candidates_.begin())];
    }
  }

 private:
  [[nodiscard]] const Communicator& comm() const { return network_->comm(); }
  [[nodiscard]] GraphKind kind() const { return network_->graph().kind; }

  void infer() {
    if (!flat_) return;
    require_markov(*network_, attributes_, model_.options);
    Unrolled unrolled(*std::exchange(flat_, nullptr), attributes_, model_);
    agree(comm(), [&] { PartReader::require(model_.weights.size() == unrolled.field.features.size()); });
    const Beliefs beliefs = settled_beliefs(unrolled, model_.weights, progress_);
    candidates_ = std::move(unrolled.instance.candidates);
    for (std::size_t link = 0; link < candidates_.size(); ++link)
      log_odds_.push_back(log_odds_of(beliefs.of_link(link), beliefs.chances[2 * link]));
  }

  links::SharedNetwork network_;
  std::unique_ptr<LearnedScorer> flat_;  ///< Until the beliefs are inferred.
  const VertexAttributes& attributes_;
  MarkovModel model_;
  Progress progress_;
  links::Pairs candidates_;
  Buffer<double> log_odds_;
};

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
  MarkovModel& model =
      training.model = {options, categories_of(flat.network(), attributes, options.labels).labels, {}};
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

  const Beliefs beliefs = settled_beliefs(network, fit.weights, progress);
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

std::unique_ptr<FeatureSource> markov_stage(std::unique_ptr<LearnedScorer> flat,
                                            const VertexAttributes& attributes, MarkovModel model,
                                            const Progress& progress) {
  return std::make_unique<MarkovStage>(std::move(flat), attributes, std::move(model), progress);
}

}  // namespace residua::learning

#include "learning/markov/unrolled.hpp"

#include <fmt/core.h>

#include "links/methods.hpp"

namespace residua::learning {
namespace {

using links::Network;
using links::Pair;

/// What is left of the weights each time that the beliefs do not settle.
constexpr double kShrinkage = 0.8;

static_assert(Categories::kMissing == kUnset);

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

/// Proposes partners three links away for the vertices that have too few within two. Those are the pairs that
/// triads can tell most about.
class FarPartners : public FeatureSource {
 public:
  explicit FarPartners(links::SharedNetwork network) : network_(std::move(network)) {}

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

/// Collective.
Instance gather_instance(LearnedScorer& flat, const VertexAttributes& attributes, const MarkovModel& model) {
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

}  // namespace

Unrolled::Unrolled(LearnedScorer& flat, const VertexAttributes& attributes, const MarkovModel& model)
    : instance(gather_instance(flat, attributes, model)),
      field(unroll(flat.comm(), instance,
                   {model.options.triads, !model.options.similar.empty(), model.labels})),
      given(field.flat.size(), kUnset) {
  for (std::size_t vertex = 0; vertex < field.labels; ++vertex)
    given.push_back(instance.vertices[vertex].label);
}

Beliefs Unrolled::settled_beliefs(std::vector<double> weights, const Progress& progress) const {
  for (double scale = 1;; scale *= kShrinkage) {
    progress.status("propagating beliefs");
    Beliefs beliefs = propagate(field, weights, given);
    if (beliefs.converged && scale < 1)
      progress.note(fmt::format(
          "the Markov network's beliefs settle on this graph with its weights scaled by {:.2f}", scale));
    if (beliefs.converged) return beliefs;
    for (double& weight : weights) weight *= kShrinkage;
  }
}

}  // namespace residua::learning

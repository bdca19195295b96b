#include "learning/search/join_features.hpp"

#include <set>

#include "core/merging.hpp"
#include "graph/vertex_names.hpp"
#include "learning/search/pair_batch.hpp"
#include "links/queries.hpp"

namespace residua::learning {
namespace {

/// The fewest partners that a join proposes for a source, where pairs are wanted overall.
constexpr std::size_t kFewestPartners = 8;

/// The chains between both ends; for unordered pairs, in both directions.
std::set<Chain> closed_chains(const JoinModel& model) {
  std::set<Chain> chains;
  for (const JoinFeature& feature : model.features) {
    Chain chain = feature.join.chain;
    if (feature.join.ending != Join::Ending::at_target) continue;
    for (Step& step : chain) step.measure = 0;
    chains.insert(chain);
    if (model.schema.unordered()) chains.insert(model.schema.reversed(chain));
  }
  return chains;
}

}  // namespace

void JoinFeatures::add_columns(FeatureTable& table, links::OwnLink /*own*/) {
  std::vector<Buffer<float>> values = join_values(*database_, model_.echoes, model_.features, table.pairs);
  for (std::size_t index = 0; index < values.size(); ++index)
    table.columns.push_back({model_.schema.in_words(model_.features[index]), std::move(values[index])});
}

void JoinFeatures::propose(const Wanted& wanted, links::Pairs& pairs) {
  const links::Network& network = database_->network();
  const Communicator& comm = network.comm();
  const VertexId target_role = links::PairRoles(model_.schema.kind, links::Sides::across).target;
  links::Pairs starts;
  links::Pairs ids;  // From the entity of each vertex that may be a target.
  for (const VertexId id : network.graph().owned_ids()) {
    if (!is_target(network.whole(id)) && wanted.has(network.whole(id)))
      starts.push_back({network.whole(id), kNoVertex});
    if (network.directed() || (id & kTargetBit) == target_role)
      ids.push_back({vertex_entity(id), id | target_role});
  }
  sort_distinct(starts);
  ids = links::deliver(comm, std::move(ids));
  sort_distinct(ids);
  const auto id_of = [&](Entity entity) {
    const auto found = std::lower_bound(ids.begin(), ids.end(), links::Pair{entity, 0});
    return found != ids.end() && found->source == entity ? found->target : kNoVertex;
  };
  const std::size_t most =
      wanted.count == 0 ? ~std::size_t{0}
      : wanted.per_vertex
          ? wanted.count
          : std::max<std::size_t>(kFewestPartners, wanted.count / network.graph().counts.vertices);

  const auto run = [&](std::size_t first, std::size_t last) {
    PairBatch batch(*database_, {}, {starts.data() + first, last - first});
    for (const Chain& chain : closed_chains(model_)) {
      std::vector<std::tuple<std::size_t, float, Entity>> ends;
      batch.for_each_ending({chain}, false, [&](std::size_t start, const Reached& end) {
        ends.emplace_back(first + start, -end.tally.count, end.entity);
      });
      std::sort(ends.begin(), ends.end());
      const Buffer<VertexId> targets = links::ask(
          comm, ends.size(), [&](std::size_t end) { return std::get<2>(ends[end]); }, id_of);
      for (std::size_t end = 0, taken = 0; end < ends.size(); ++end) {
        if (end > 0 && std::get<0>(ends[end]) != std::get<0>(ends[end - 1])) taken = 0;
        const links::Pair pair{starts[std::get<0>(ends[end])].source, targets[end]};
        if (pair.target == kNoVertex || network.whole(pair.target) == pair.source || network.entry_of(pair))
          continue;
        if (taken++ < most)
          pairs.push_back(model_.schema.unordered() && !wanted.per_vertex ? pair.ascending() : pair);
      }
    }
  };
  for_each_run(
      comm, starts.size(), PairBatch::kMostPairs, [](std::size_t) { return 1; }, run);
}

}  // namespace residua::learning

#include "learning/graph_features.hpp"

#include <array>
#include <cmath>

#include "core/merging.hpp"
#include "learning/shared_weights.hpp"
#include "links/methods.hpp"
#include "links/queries.hpp"

namespace residua::learning {
namespace {

using links::Network;
using links::OwnLink;
using links::Pair;

/// Long walks are sampled where a link's end has more walks of two steps than this, on average.
constexpr double kMostExactWalks = 2e4;

constexpr double kItemsPerRound = 1 << 21;

/// A feature is log(1 + x / knee): proportional to x below its knee, and a logarithm above.
struct ScoreFeature {
  const char* name;
  View view;
  const char* method;
  std::size_t length;
  double knee;
};

constexpr double kCountKnee = 0.1;
constexpr double kShareKnee = 0.1;
constexpr ScoreFeature kAllocation = {"resource-allocation", View::links, "resource-allocation", 4, 1e-2};
constexpr ScoreFeature kShortWalk = {"local-walk-3", View::links, "local-walk", 3, 1e-3};
constexpr ScoreFeature kLongWalk = {"local-walk", View::links, "local-walk", 4, 1e-5};
constexpr ScoreFeature kShared = {"common-neighbors", View::links, "common-neighbors", 4, kCountKnee};
constexpr std::array<ScoreFeature, 9> kScoreFeatures = {{
    kShared,
    {"jaccard", View::links, "jaccard", 4, kShareKnee},
    kAllocation,
    kShortWalk,
    kLongWalk,
    {"katz", View::links, "katz", 4, 2.5e-9},
    {"weighted-resource-allocation", View::weights, "resource-allocation", 4, 1e-2},
    {"recent-resource-allocation", View::recent, "resource-allocation", 4, 1e-2},
    {"recent-local-walk", View::recent, "local-walk", 4, 1e-5},
}};

double bent(double value, double knee) { return std::log1p(std::max(value, 0.0) / knee); }

/// Collective. It depends on the graph alone, so a pair's features do not depend on the other pairs.
bool has_too_many_walks(const Network& network) {
  const Buffer<double> walks = network.walk_counts(2);
  double sum = 0;
  for (LocalId vertex = 0; vertex < network.owned(); ++vertex) sum += walks[vertex] * network.degree(vertex);
  return network.comm().sum(sum) > kMostExactWalks * 2 * static_cast<double>(network.graph().counts.edges);
}

double strength_at(const Network& network, Pair pair, OwnLink own) {
  const LocalId vertex = network.find_owned(pair.source);
  const double weight = own == OwnLink::left_out ? network.weight_of(pair) : 0;
  return weight > 0 && network.degree(vertex) == 1 ? 0 : network.strength(vertex) - weight;
}

/// Collective. The share of each end's strength that goes to their common neighbours.
void add_shares(FeatureTable& table, const char* name, const Network& network, const links::Scores& shared,
                OwnLink own) {
  const auto has_shared = [&](std::size_t row) { return shared[row].value > 0; };
  const links::Pairs pairs = links::select_pairs(table.pairs, has_shared);
  links::AtEnds<double> weights;
  if (network.graph().weighted) {
    weights = shared_weights(network, pairs);
  } else {
    for (const links::Score count : shared) {
      if (count.value > 0) weights.source.push_back(count.value);
    }
    weights.target = weights.source;
  }
  const links::AtEnds<double> strengths =
      links::ask_ends(network.comm(), pairs, [&](Pair pair) { return strength_at(network, pair, own); });
  const auto share = [](double part, double whole) {
    return part > 0 ? bent(part / std::max(part, whole), kShareKnee) : 0;
  };
  links::AtEnds<double> shares{Buffer<double>(table.rows(), 0.0), Buffer<double>(table.rows(), 0.0)};
  for (std::size_t row = 0, next = 0; row < table.rows(); ++row) {
    if (!has_shared(row)) continue;
    shares.source[row] = share(weights.source[next], strengths.source[next]);
    shares.target[row] = share(weights.target[next], strengths.target[next]);
    ++next;
  }
  table.add_ends(name, GraphKind::undirected, shares);
}

/// The links on a shortest path, and 5 for any longer one, from the scores that are positive up to 2, 3
/// and 4.
void add_distance(FeatureTable& table) {
  const auto within = table.select({kShared.name, kShortWalk.name, kLongWalk.name});
  table.add("distance", [&](std::size_t row) {
    return within[0][row] > 0 ? 2 : within[1][row] > 0 ? 3 : within[2][row] > 0 ? 4 : 5;
  });
}

}  // namespace

GraphFeatures::GraphFeatures(const links::Evidence& evidence, GraphInputs inputs, const Progress& progress)
    : inputs_(inputs), views_(make_views(evidence, inputs)) {
  options_.progress = progress;
  options_.exact_work = has_too_many_walks(*evidence.network) ? 0 : links::kInfinity;
}

links::Scorer& GraphFeatures::scorer(View view, const std::string& method, std::size_t length) {
  view = std::prev(views_.upper_bound(view))->first;
  std::unique_ptr<links::Scorer>& kept = scorers_[{view, method, length}];
  if (kept) return *kept;
  links::ScoreOptions options = options_;
  options.method = method;
  options.length = length;
  kept = links::make_scorer({network(view)}, options);
  return *kept;
}

void GraphFeatures::add_columns(FeatureTable& table, OwnLink own) {
  const bool bipartite = inputs_.kind == GraphKind::bipartite;
  links::Scores shared;
  for (const ScoreFeature& feature : kScoreFeatures) {
    links::ScoreOptions options;
    options.method = feature.method;
    if (views_.count(feature.view) == 0 || !links::has_meaning(options, inputs_.kind)) continue;
    // Across a bipartite graph, walks of up to four links have three.
    if (bipartite && feature.length < kLongWalk.length) continue;
    links::Scores scores = scorer(feature.view, feature.method, feature.length).score(table.pairs, own);
    table.add(feature.name, [&](std::size_t row) { return bent(scores[row].value, feature.knee); });
    if (options.method == kShared.method) shared = std::move(scores);
  }
  if (!bipartite) add_distance(table);
  for (const auto& [view, network] : views_) {
    table.add_ends(view == View::links     ? "degree"
                   : view == View::weights ? "strength"
                                           : "recent-strength",
                   inputs_.kind,
                   links::ask_ends(network->comm(), table.pairs, [&, &each = *network](Pair pair) {
                     return bent(strength_at(each, pair, own), kCountKnee);
                   }));
  }
  if (inputs_.kind == GraphKind::directed) add_roles(table);
  if (inputs_.kind != GraphKind::undirected) return;
  add_clustering(table, shared, own);
  add_shares(table, "shared-ties", *network(View::links), shared, own);
  if (views_.size() > 1) add_shares(table, "shared-strength", *network(View::recent), shared, own);
}

// None of these counts the pair's own link.
void GraphFeatures::add_roles(FeatureTable& table) {
  const Network& plain = *network(View::links);
  table.add_ends("opposite-degree", inputs_.kind, links::ask_ends(plain.comm(), table.pairs, [&](Pair pair) {
                   return bent(plain.degree(plain.find_owned(plain.onward(pair.source))), kCountKnee);
                 }));
  const auto with_roles = [&](VertexId source, VertexId target) {
    links::Pairs pairs = table.pairs;
    for (Pair& pair : pairs) pair = {without_role(pair.source) | source, without_role(pair.target) | target};
    return pairs;
  };
  const Buffer<double> back = links::link_weights(plain, with_roles(kTargetBit, 0));
  table.add("reverse-link", [&](std::size_t row) { return back[row]; });
  if (!within_sides_) {
    Graph graph = plain.graph();
    graph.kind = GraphKind::bipartite;
    links::ScoreOptions options = options_;
    options.method = kAllocation.method;
    options.sides = links::Sides::sources;
    within_sides_ = links::make_scorer({std::make_shared<const Network>(std::move(graph))}, options);
  }
  for (const VertexId role : {VertexId{0}, kTargetBit}) {
    const links::Scores scores = within_sides_->score(with_roles(role, role), OwnLink::kept);
    table.add(role == 0 ? "shared-targets" : "shared-sources",
              [&](std::size_t row) { return bent(scores[row].value, kAllocation.knee); });
  }
}

void GraphFeatures::count_triangles(const links::Pairs& pairs) {
  const Network& plain = *network(View::links);
  triangles_.resize(plain.owned(), -1.0);
  Buffer<VertexId> ends;
  for (const Pair pair : pairs) ends.insert(ends.end(), {pair.source, pair.target});
  Buffer<LocalId> uncounted;
  for (const VertexId id : links::deliver(plain.comm(), std::move(ends))) {
    const LocalId vertex = plain.find_owned(id);
    if (vertex == links::kAbsent || triangles_[vertex] >= 0) continue;
    triangles_[vertex] = 0;
    uncounted.push_back(vertex);
  }
  const auto degree = [&](std::size_t item) { return plain.degree(uncounted[item]); };
  for_each_run(
      plain.comm(), uncounted.size(), kItemsPerRound, degree, [&](std::size_t first, std::size_t last) {
        links::Pairs spokes;
        for (std::size_t item = first; item < last; ++item) {
          for (const LocalId other : plain.graph().neighbours(uncounted[item]))
            spokes.push_back({plain.id(uncounted[item]), plain.id(other)});
        }
        const links::Scores shared = scorer(kShared.view, kShared.method).score(spokes, OwnLink::kept);
        for (std::size_t spoke = 0; spoke < spokes.size(); ++spoke)
          triangles_[plain.find_owned(spokes[spoke].source)] += shared[spoke].value / 2;
      });
}

void GraphFeatures::add_clustering(FeatureTable& table, const links::Scores& shared, OwnLink own) {
  struct End {
    double triangles;
    LocalId degree;
    bool left_out;
  };
  const Network& plain = *network(View::links);
  count_triangles(table.pairs);
  const links::AtEnds<End> ends = links::ask_ends(plain.comm(), table.pairs, [&](Pair pair) {
    const LocalId vertex = plain.find_owned(pair.source);
    return End{vertex == links::kAbsent ? 0 : triangles_[vertex], plain.degree(vertex),
               own == OwnLink::left_out && plain.entry_of(pair)};
  });
  links::AtEnds<double> indices;
  for (std::size_t row = 0; row < table.rows(); ++row) {
    const auto index = [&](End end) {
      const double degree = end.degree - (end.left_out ? 1.0 : 0.0);
      const double triangles = end.triangles - (end.left_out ? shared[row].value : 0);
      return bent(degree < 2 ? 0 : 2 * triangles / (degree * (degree - 1)), kShareKnee);
    };
    indices.source.push_back(index(ends.source[row]));
    indices.target.push_back(index(ends.target[row]));
  }
  table.add_ends("clustering", inputs_.kind, indices);
}

Buffer<double> closeness(const FeatureTable& table, GraphKind kind) {
  const ScoreFeature& feature = kind == GraphKind::bipartite ? kLongWalk : kAllocation;
  const Span<const float> column = table.select({feature.name})[0];
  Buffer<double> values(column.size());
  for (std::size_t row = 0; row < values.size(); ++row)
    values[row] = feature.knee * std::expm1(double{column[row]});
  return values;
}

}  // namespace residua::learning

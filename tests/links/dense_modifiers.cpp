#include <algorithm>
#include <cmath>

#include "links/dense_scores.hpp"

namespace residua::links {
namespace {

using Index = std::size_t;

bool tie(double a, double b) { return a == b || std::abs(a - b) < 1e-9 * std::min(std::abs(a), std::abs(b)); }

double unrelated_by_method(const ScoreOptions& options) {
  return options.method == "shortest-path" || options.method.find("-time") != std::string::npos ? -kInfinity
                                                                                                : 0;
}

/// The recurrence S = decay S + (1 - decay) W, from the oldest step on.
Matrix summary(SmallNetwork graph, double decay) {
  const std::vector<SmallNetwork::Row> rows = graph.rows;
  graph.weighted = true;
  graph.rows.clear();
  for (int age = 9; age >= 0; --age) {
    for (SmallNetwork::Row& row : graph.rows) row.weight *= decay;
    for (const SmallNetwork::Row& row : rows) {
      if (row.age == age) graph.rows.push_back({row.from, row.to, (1 - decay) * row.weight, row.age});
    }
  }
  return graph.weights();
}

Matrix pruned_weights(const SmallNetwork& graph, Matrix weights, const ScoreOptions& options) {
  const Matrix scores = dense_method(graph, weights, options);
  const bool directed = graph.kind == GraphKind::directed;
  const bool unordered = graph.kind == GraphKind::undirected;
  std::vector<SmallNetwork::Row> links;
  for (Index x = 0; x < graph.size; ++x) {
    for (Index y = unordered ? x : 0; y < graph.size; ++y) {
      if (weights[x][y] > 0 && !graph.on_target_side(x))
        links.push_back({x, y, unordered ? std::max(scores[x][y], scores[y][x]) : scores[x][y], 0});
    }
  }
  for (const SmallNetwork::Row& link : links) {
    double place = 0;
    for (const SmallNetwork::Row& other : links)
      place += tie(other.weight, link.weight) ? 0.5 : other.weight < link.weight ? 1 : 0;
    if (place >= options.prune * static_cast<double>(links.size()) / 100) continue;
    weights[link.from][link.to] = 0;
    if (!directed) weights[link.to][link.from] = 0;
  }
  return weights;
}

Matrix bigrams(const SmallNetwork& graph, const Matrix& weights, const Matrix& base, double unrelated,
               const BigramOptions& options) {
  Matrix scores = options.add_base ? base : filled(graph.size);
  for (Index x = 0; x < graph.size; ++x) {
    const auto is_like = [&](Index z) { return z != x && base[x][z] != unrelated; };
    for (Index z = 0; z < graph.size; ++z) {
      double places = static_cast<double>(options.similar);
      double tied = 0;
      for (Index rival = 0; rival < graph.size; ++rival) {
        if (!is_like(rival) || graph.on_target_side(rival) != graph.on_target_side(z)) continue;
        tie(base[x][rival], base[x][z]) ? tied += 1 : places -= base[x][rival] > base[x][z] ? 1 : 0;
      }
      for (Index y = 0; is_like(z) && y < graph.size; ++y) {
        if (weights[z][y] > 0)
          scores[x][y] += std::clamp(places / tied, 0.0, 1.0) * (options.weighted ? base[x][z] : 1);
      }
    }
  }
  return scores;
}

Matrix at_one_time(const SmallNetwork& graph, const ScoreOptions& options) {
  Matrix weights = options.decay ? summary(graph, *options.decay) : graph.weights();
  if (options.prune > 0) weights = pruned_weights(graph, weights, options);
  Matrix scores = dense_method(graph, weights, options);
  for (Index round = 0; options.bigrams.similar > 0 && round < options.bigrams.rounds; ++round) {
    scores = bigrams(graph, weights, scores, round == 0 ? unrelated_by_method(options) : 0, options.bigrams);
  }
  if (!options.recency) return scores;
  ScoreOptions recency;
  recency.method = "recency";
  const Matrix fresh = dense_method(graph, graph.weights(), recency);
  for (Index x = 0; x < graph.size; ++x) {
    for (Index y = 0; y < graph.size; ++y) {
      if (fresh[x][y] > 0) scores[x][y] *= scores[x][y] < 0 ? 1 / fresh[x][y] : fresh[x][y];
    }
  }
  return scores;
}

}  // namespace

double dense_unrelated(const ScoreOptions& options) {
  return options.change > 0 ? kUndefined : options.bigrams.similar > 0 ? 0 : unrelated_by_method(options);
}

Matrix dense_scores(const SmallNetwork& graph, const ScoreOptions& options) {
  Matrix scores = at_one_time(graph, options);
  if (options.change == 0) return scores;
  SmallNetwork earlier = graph;
  earlier.rows.clear();
  for (SmallNetwork::Row row : graph.rows) {
    if ((row.age -= static_cast<double>(options.change)) >= 0) earlier.rows.push_back(row);
  }
  const Matrix before = at_one_time(earlier, options);
  for (Index x = 0; x < graph.size; ++x) {
    for (Index y = 0; y < graph.size; ++y) {
      const double change = (scores[x][y] - before[x][y]) / std::abs(before[x][y]);
      scores[x][y] = std::isfinite(change) ? change : kUndefined;
    }
  }
  return scores;
}

}  // namespace residua::links

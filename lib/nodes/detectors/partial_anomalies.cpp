#include "nodes/detectors/partial_anomalies.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

namespace residua::nodes {
namespace {

constexpr std::array<double, PartialAnomalies::kStates> kFirstStates = {0.997, 0.001, 0.001, 0.001};
constexpr std::array<double, PartialAnomalies::kStates> kStatePrior = {10, 1, 1, 1};
constexpr double kClusterPrior = 10;
constexpr double kFirstDoubt = 0.1;
/// Added to counts, so that one of 0 has a logarithm and rounding near 0 does not matter.
constexpr double kSlack = 1e-6;

double dot(const std::vector<double>& left, const double* right) {
  return std::inner_product(left.begin(), left.end(), right, 0.0);
}

double log_sum_exp(Span<const double> logits) {
  const double top = *std::max_element(logits.begin(), logits.end());
  double sum = 0;
  for (const double logit : logits) sum += std::exp(logit - top);
  return top + std::log(sum);
}

void move_to_softmax(Span<const double> logits, double share, double* chances) {
  const double total = log_sum_exp(logits);
  for (std::size_t item = 0; item < logits.size(); ++item)
    chances[item] = (1 - share) * chances[item] + share * std::exp(logits[item] - total);
}

}  // namespace

PartialAnomalies::PartialAnomalies(const Graph& graph, Aggregator& neighbours, const Levels& levels,
                                   Span<const std::uint32_t> start, std::size_t cluster_count)
    : clusters(graph.owned(), cluster_count),
      states(graph.owned(), kStates),
      log_odds(graph.owned(), 0),
      graph_(graph),
      neighbours_(neighbours),
      levels_(levels),
      good_neighbours_(graph.owned(), cluster_count),
      good_degrees_(graph.owned()),
      neighbour_logs_(graph.owned(), 1) {
  for (LocalId vertex = 0; vertex < graph.owned(); ++vertex) {
    std::fill_n(clusters.row(vertex), cluster_count, kFirstDoubt / static_cast<double>(cluster_count));
    clusters.row(vertex)[start[vertex]] += 1 - kFirstDoubt;
    std::copy(kFirstStates.begin(), kFirstStates.end(), states.row(vertex));
  }
}

double PartialAnomalies::chance_good(std::size_t vertex, std::size_t fault) const {
  return states.row(vertex)[0] + states.row(vertex)[kBadEdges + kBadFeatures - fault];
}

double PartialAnomalies::fit_edges() {
  const std::size_t count = clusters.width;
  for (LocalId vertex = 0; vertex < graph_.owned(); ++vertex) {
    const double good = chance_good(vertex, kBadEdges);
    for (std::size_t cluster = 0; cluster < count; ++cluster)
      good_neighbours_.row(vertex)[cluster] = good * clusters.row(vertex)[cluster];
  }
  neighbours_.relative_sum(good_neighbours_, good_neighbours_);

  std::vector<double> edges(count * count);
  std::array<double, 5> totals{};
  auto& [good_vertices, bad_volume, mixed_edges, bad_edges, degree_logs] = totals;
  for (LocalId vertex = 0; vertex < graph_.owned(); ++vertex) {
    const double* around = good_neighbours_.row(vertex);
    const double good = chance_good(vertex, kBadEdges);
    const double degree = graph_.degree(vertex);
    const double good_degree = good_degrees_[vertex] = std::accumulate(around, around + count, 0.0);
    for (std::size_t own = 0; own < count; ++own) {
      for (std::size_t other = 0; other < count; ++other)
        edges[own * count + other] += good * clusters.row(vertex)[own] * around[other];
    }
    neighbour_logs_.values[vertex] = good * std::log(good_degree + kSlack);
    good_vertices += good;
    bad_volume += (1 - good) * degree;
    mixed_edges += (1 - good) * good_degree;
    bad_edges += (1 - good) * (degree - good_degree);
    degree_logs +=
        good_degree * neighbour_logs_.values[vertex] + (1 - good) * degree * std::log(degree + kSlack);
  }
  neighbours_.relative_sum(neighbour_logs_, neighbour_logs_);
  graph_.comm.sum_each(edges);
  graph_.comm.sum_each(totals);

  good_vertices_ = good_vertices + kSlack;
  bad_volume_ = bad_volume + kSlack;
  mixed_rate_ = (mixed_edges + kSlack) / (bad_volume_ * good_vertices_);
  bad_rate_ = (bad_edges + kSlack) / (bad_volume_ * bad_volume_);
  double bound =
      degree_logs + mixed_edges * (std::log(mixed_rate_) - 1) + bad_edges * (std::log(bad_rate_) - 1) / 2;
  volumes_.assign(count, kSlack);
  for (std::size_t pair = 0; pair < edges.size(); ++pair) volumes_[pair / count] += edges[pair];
  rates_ = log_rates_ = edges;
  for (std::size_t pair = 0; pair < edges.size(); ++pair) {
    rates_[pair] = (edges[pair] + kSlack) / (volumes_[pair / count] * volumes_[pair % count]);
    log_rates_[pair] = std::log(rates_[pair]);
    bound += edges[pair] * (log_rates_[pair] - 1) / 2;
  }
  return bound;
}

double PartialAnomalies::fit_features() {
  const std::size_t count = clusters.width;
  const std::size_t columns = levels_.values.width;
  std::vector<double> counts(columns * Levels::kMost * count);
  std::vector<double> sizes(count);
  std::vector<double> shares(count);
  double bad = 0;
  for (LocalId vertex = 0; vertex < graph_.owned(); ++vertex) {
    const double good = chance_good(vertex, kBadFeatures);
    bad += 1 - good;
    for (std::size_t cluster = 0; cluster < count; ++cluster)
      sizes[cluster] += shares[cluster] = good * clusters.row(vertex)[cluster];
    for (std::size_t column = 0; column < columns; ++column) {
      double* cell = &counts[(column * Levels::kMost + levels_.values.row(vertex)[column]) * count];
      for (std::size_t cluster = 0; cluster < count; ++cluster) cell[cluster] += shares[cluster];
    }
  }
  graph_.comm.sum_each(counts);
  graph_.comm.sum_each(sizes);
  log_frequencies_.resize(counts.size());
  for (std::size_t cell = 0; cell < counts.size(); ++cell)
    log_frequencies_[cell] =
        std::log((counts[cell] + kSlack) / (sizes[cell % count] + Levels::kMost * kSlack));
  return dot(counts, log_frequencies_.data()) + graph_.comm.sum(bad) * levels_.log_chance;
}

double PartialAnomalies::fit_priors() {
  log_priors_.clear();
  double bound = 0;
  for (const Precise* chances : {&clusters, &states}) {
    std::vector<double> sizes(chances->width);
    double entropy = 0;
    for (std::size_t row = 0; row < chances->rows; ++row) {
      for (std::size_t item = 0; item < sizes.size(); ++item) {
        const double chance = chances->row(row)[item];
        sizes[item] += chance;
        if (chance > 1e-18) entropy -= chance * std::log(chance);
      }
    }
    graph_.comm.sum_each(sizes);
    bound += graph_.comm.sum(entropy);
    std::vector<double> weights = sizes;
    for (std::size_t item = 0; item < sizes.size(); ++item)
      weights[item] += chances == &states ? kStatePrior[item] : kClusterPrior;
    const double total = std::accumulate(weights.begin(), weights.end(), 0.0);
    for (std::size_t item = 0; item < sizes.size(); ++item)
      bound += sizes[item] * log_priors_.emplace_back(std::log(weights[item] / total));
  }
  return bound;
}

double PartialAnomalies::maximise() {
  double bound = fit_edges();
  bound += fit_features();
  return bound + fit_priors();
}

// This and the next leave out the logarithms of the bad neighbours' degrees, which they have in common.
void PartialAnomalies::edge_likelihoods(LocalId vertex, std::vector<double>& by_cluster) const {
  const std::size_t count = clusters.width;
  const double good = chance_good(vertex, kBadEdges);
  const double degree = graph_.degree(vertex);
  const double good_degree = good_degrees_[vertex];
  const double common = good_degree * std::log(good_degree + kSlack) + neighbour_logs_.values[vertex] +
                        (degree - good_degree) * std::log(mixed_rate_) -
                        mixed_rate_ * (bad_volume_ - (1 - good) * degree);
  for (std::size_t own = 0; own < count; ++own) {
    by_cluster[own] = common;
    for (std::size_t other = 0; other < count; ++other) {
      const double volume = volumes_[other] - good * good_degree * clusters.row(vertex)[other];
      by_cluster[own] += good_neighbours_.row(vertex)[other] * log_rates_[own * count + other] -
                         good_degree * volume * rates_[own * count + other];
    }
  }
}

double PartialAnomalies::bad_edge_likelihood(LocalId vertex) const {
  const double good = chance_good(vertex, kBadEdges);
  const double degree = graph_.degree(vertex);
  const double good_degree = good_degrees_[vertex];
  return degree * std::log(degree + kSlack) + good_degree * std::log(mixed_rate_) +
         (degree - good_degree) * std::log(bad_rate_) -
         degree * (mixed_rate_ * (good_vertices_ - good) + bad_rate_ * (bad_volume_ - (1 - good) * degree));
}

void PartialAnomalies::feature_likelihoods(LocalId vertex, std::vector<double>& by_cluster) const {
  const std::size_t count = clusters.width;
  const std::uint8_t* levels = levels_.values.row(vertex);
  for (std::size_t cluster = 0; cluster < count; ++cluster) {
    double sum = 0;
    for (std::size_t column = 0; column < levels_.values.width; ++column)
      sum += log_frequencies_[(column * Levels::kMost + levels[column]) * count + cluster];
    by_cluster[cluster] = sum;
  }
}

void PartialAnomalies::expect_by_edges(double share) {
  std::vector<double> logits(clusters.width);
  for (LocalId vertex = 0; vertex < graph_.owned(); ++vertex) {
    edge_likelihoods(vertex, logits);
    std::transform(logits.begin(), logits.end(), log_priors_.begin(), logits.begin(), std::plus());
    move_to_softmax(logits, share, clusters.row(vertex));
  }
}

void PartialAnomalies::expect(double share) {
  const std::size_t count = clusters.width;
  std::vector<double> edges(count);
  std::vector<double> features(count);
  std::vector<double> logits(count);
  for (LocalId vertex = 0; vertex < graph_.owned(); ++vertex) {
    edge_likelihoods(vertex, edges);
    feature_likelihoods(vertex, features);
    for (std::size_t cluster = 0; cluster < count; ++cluster) {
      logits[cluster] = log_priors_[cluster] + chance_good(vertex, kBadEdges) * edges[cluster] +
                        chance_good(vertex, kBadFeatures) * features[cluster];
    }
    move_to_softmax(logits, share, clusters.row(vertex));

    const std::array<double, 2> of_edges = {dot(edges, clusters.row(vertex)), bad_edge_likelihood(vertex)};
    const std::array<double, 2> of_features = {dot(features, clusters.row(vertex)), levels_.log_chance};
    std::array<double, kStates> state_logits{};
    for (std::size_t state = 0; state < kStates; ++state)
      state_logits[state] =
          log_priors_[count + state] + of_edges[state & kBadEdges] + of_features[state / kBadFeatures];
    move_to_softmax(state_logits, share, states.row(vertex));
    log_odds[vertex] = log_sum_exp({&state_logits[1], kStates - 1}) - state_logits[0];
  }
}

}  // namespace residua::nodes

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
/// Smaller chances would change nothing, and near underflow they are slow.
constexpr double kLeastExponent = -200;

double dot(const std::vector<double>& left, const double* right) {
  return std::inner_product(left.begin(), left.end(), right, 0.0);
}

void move_to_shares(Span<const double> weights, double share, double* chances) {
  const double factor = share / std::accumulate(weights.begin(), weights.end(), 0.0);
  for (std::size_t item = 0; item < weights.size(); ++item)
    chances[item] = (1 - share) * chances[item] + factor * weights[item];
}

/// Uses up the logits.
void move_to_softmax(Span<double> logits, double share, double* chances) {
  const double top = *std::max_element(logits.begin(), logits.end());
  for (double& logit : logits) logit = std::exp(std::max(kLeastExponent, logit - top));
  move_to_shares(logits, share, chances);
}

/// In proportion to 1 and exp(logit), with the greater at 1.
std::array<double, 2> odds_of(double logit) {
  const double lesser = std::exp(std::max(kLeastExponent, -std::abs(logit)));
  return {logit > 0 ? lesser : 1, logit > 0 ? 1 : lesser};
}

}  // namespace

PartialAnomalies::PartialAnomalies(const Graph& graph, Aggregator& neighbours, const Levels& levels,
                                   Span<const std::uint32_t> start, std::size_t cluster_count)
    : clusters(graph.owned(), cluster_count),
      states(graph.owned(), kStates),
      graph_(graph),
      neighbours_(neighbours),
      columns_(levels.values.width),
      log_chance_(levels.log_chance),
      faults_(graph.owned(), {0, 0}),
      degree_terms_(graph.owned()),
      good_degree_terms_(graph.owned()),
      good_neighbours_(graph.owned(), cluster_count),
      good_degrees_(graph.owned()),
      neighbour_logs_(graph.owned(), 1) {
  for (LocalId vertex = 0; vertex < graph.owned(); ++vertex) {
    std::fill_n(clusters.row(vertex), cluster_count, kFirstDoubt / static_cast<double>(cluster_count));
    clusters.row(vertex)[start[vertex]] += 1 - kFirstDoubt;
    std::copy(kFirstStates.begin(), kFirstStates.end(), states.row(vertex));
    degree_terms_[vertex] = graph.degree(vertex) * std::log(graph.degree(vertex) + kSlack);
    for (std::size_t column = 0; column < columns_; ++column) {
      const std::uint8_t level = levels.values.row(vertex)[column];
      if (level != Levels::kUsual)
        unusual_.columns.push_back(narrow<LocalId>(column * Levels::kMost + level));
    }
    unusual_.offsets.push_back(unusual_.columns.size());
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
  neighbours_.sum(good_neighbours_, good_neighbours_);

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
    const double log_degree = std::log(good_degree + kSlack);
    neighbour_logs_.values[vertex] = good * log_degree;
    good_degree_terms_[vertex] = good_degree * log_degree;
    good_vertices += good;
    bad_volume += (1 - good) * degree;
    mixed_edges += (1 - good) * good_degree;
    bad_edges += (1 - good) * (degree - good_degree);
    degree_logs += good * good_degree_terms_[vertex] + (1 - good) * degree_terms_[vertex];
  }
  neighbours_.sum(neighbour_logs_, neighbour_logs_);
  graph_.comm.sum_each(edges);
  graph_.comm.sum_each(totals);

  good_vertices_ = good_vertices + kSlack;
  bad_volume_ = bad_volume + kSlack;
  mixed_rate_ = (mixed_edges + kSlack) / (bad_volume_ * good_vertices_);
  bad_rate_ = (bad_edges + kSlack) / (bad_volume_ * bad_volume_);
  log_mixed_rate_ = std::log(mixed_rate_);
  log_bad_rate_ = std::log(bad_rate_);
  double bound = degree_logs + mixed_edges * (log_mixed_rate_ - 1) + bad_edges * (log_bad_rate_ - 1) / 2;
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
  std::vector<double> counts(columns_ * Levels::kMost * count);
  std::vector<double> sizes(count);
  std::vector<double> shares(count);
  double bad = 0;
  for (LocalId vertex = 0; vertex < graph_.owned(); ++vertex) {
    const double good = chance_good(vertex, kBadFeatures);
    bad += 1 - good;
    for (std::size_t cluster = 0; cluster < count; ++cluster)
      sizes[cluster] += shares[cluster] = good * clusters.row(vertex)[cluster];
    for (const LocalId cell : unusual_.row(vertex)) {
      for (std::size_t cluster = 0; cluster < count; ++cluster)
        counts[cell * count + cluster] += shares[cluster];
    }
  }
  graph_.comm.sum_each(counts);
  graph_.comm.sum_each(sizes);
  usual_logs_.assign(count, 0);
  unusual_logs_.resize(counts.size());
  for (std::size_t column = 0; column < columns_; ++column) {
    for (std::size_t cluster = 0; cluster < count; ++cluster) {
      const auto place = [&](std::size_t level) {
        return (column * Levels::kMost + level) * count + cluster;
      };
      const auto log_frequency = [&](std::size_t level) {
        return std::log((counts[place(level)] + kSlack) / (sizes[cluster] + Levels::kMost * kSlack));
      };
      counts[place(Levels::kUsual)] = std::max(0.0, sizes[cluster] - counts[place(0)] - counts[place(2)]);
      const double usual = log_frequency(Levels::kUsual);
      usual_logs_[cluster] += usual;
      for (std::size_t level = 0; level < Levels::kMost; ++level)
        unusual_logs_[place(level)] = log_frequency(level) - usual;
    }
  }
  return dot(sizes, usual_logs_.data()) + dot(counts, unusual_logs_.data()) +
         graph_.comm.sum(bad) * log_chance_;
}

double PartialAnomalies::fit_priors() {
  log_priors_.clear();
  double bound = 0;
  for (const Precise* chances : {&clusters, &states}) {
    std::vector<double> sizes(chances->width);
    for (std::size_t row = 0; row < chances->rows; ++row) {
      for (std::size_t item = 0; item < sizes.size(); ++item) sizes[item] += chances->row(row)[item];
    }
    graph_.comm.sum_each(sizes);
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

double PartialAnomalies::entropy() const {
  double sum = 0;
  for (const Precise* chances : {&clusters, &states}) {
    for (const double chance : chances->values) sum -= chance > 1e-18 ? chance * std::log(chance) : 0;
  }
  return graph_.comm.sum(sum);
}

// This and the next leave out the logarithms of the bad neighbours' degrees, which they have in common.
void PartialAnomalies::edge_likelihoods(LocalId vertex, std::vector<double>& by_cluster) const {
  const std::size_t count = clusters.width;
  const double good = chance_good(vertex, kBadEdges);
  const double degree = graph_.degree(vertex);
  const double good_degree = good_degrees_[vertex];
  const double common = good_degree_terms_[vertex] + neighbour_logs_.values[vertex] +
                        (degree - good_degree) * log_mixed_rate_ -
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
  return degree_terms_[vertex] + good_degree * log_mixed_rate_ + (degree - good_degree) * log_bad_rate_ -
         degree * (mixed_rate_ * (good_vertices_ - good) + bad_rate_ * (bad_volume_ - (1 - good) * degree));
}

void PartialAnomalies::feature_likelihoods(LocalId vertex, std::vector<double>& by_cluster) const {
  const std::size_t count = clusters.width;
  for (std::size_t cluster = 0; cluster < count; ++cluster) {
    double sum = usual_logs_[cluster];
    for (const LocalId cell : unusual_.row(vertex)) sum += unusual_logs_[cell * count + cluster];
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
  std::array<double, kStates> priors{};
  for (std::size_t state = 0; state < kStates; ++state) priors[state] = std::exp(log_priors_[count + state]);
  for (LocalId vertex = 0; vertex < graph_.owned(); ++vertex) {
    edge_likelihoods(vertex, edges);
    feature_likelihoods(vertex, features);
    for (std::size_t cluster = 0; cluster < count; ++cluster) {
      logits[cluster] = log_priors_[cluster] + chance_good(vertex, kBadEdges) * edges[cluster] +
                        chance_good(vertex, kBadFeatures) * features[cluster];
    }
    move_to_softmax(logits, share, clusters.row(vertex));

    faults_[vertex] = {bad_edge_likelihood(vertex) - dot(edges, clusters.row(vertex)),
                       log_chance_ - dot(features, clusters.row(vertex))};
    const std::array<double, 2> of_edges = odds_of(faults_[vertex].edges);
    const std::array<double, 2> of_features = odds_of(faults_[vertex].features);
    std::array<double, kStates> weights{};
    for (std::size_t state = 0; state < kStates; ++state)
      weights[state] = priors[state] * of_edges[state & kBadEdges] * of_features[state / kBadFeatures];
    move_to_shares(weights, share, states.row(vertex));
  }
}

Buffer<double> PartialAnomalies::log_odds() const {
  const double* priors = &log_priors_[clusters.width];
  Buffer<double> odds;
  for (const auto [edges, features] : faults_) {
    const std::array logits = {priors[kBadEdges] + edges, priors[kBadFeatures] + features,
                               priors[kBadEdges + kBadFeatures] + edges + features};
    const double top = *std::max_element(logits.begin(), logits.end());
    double sum = 0;
    for (const double logit : logits) sum += std::exp(logit - top);
    odds.push_back(top + std::log(sum) - priors[0]);
  }
  return odds;
}

}  // namespace residua::nodes

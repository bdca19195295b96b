#include "subgraphs/statistics/statistic_sparse_pca.hpp"

#include <algorithm>
#include <cmath>

#include "core/homes.hpp"
#include "model/edge_weights.hpp"

namespace residua {
namespace {

constexpr std::size_t kLeastSize = 3;
constexpr std::size_t kFirstSize = 32;
constexpr std::size_t kMostGrowth = 3;  ///< In one step.
constexpr int kMostSteps = 16;

/// The share of the Rayleigh quotient added to the diagonal, which stops a two-sided set from oscillating.
constexpr double kShift = 0.1;

using SparseVector = std::vector<VertexValue>;

/// Products of A - E[A], in units of the mean edge weight, with vectors that every rank holds whole.
class SparseProduct {
 public:
  SparseProduct(const Graph& graph, const Expectation& model)
      : graph_(graph), model_(model), unit_(edge_weights(graph).mean), sums_(graph.owned(), 0) {}

  [[nodiscard]] double unit() const { return unit_; }

  struct Result {
    double quotient;       ///< x'(A - E[A])x
    SparseVector largest;  ///< The largest positive entries of the shifted product.
  };

  /// Collective. For a unit vector x with no negative entries, whose product is positive only at neighbours.
  Result apply(const SparseVector& x, std::size_t most) {
    std::vector<std::pair<LocalId, double>> mine;
    for (const VertexValue& entry : x) {
      if (const auto vertex = graph_.find_owned(entry.id)) mine.emplace_back(*vertex, entry.value);
    }
    std::vector<LocalId> reached = add_rows(mine);
    const std::vector<double> expected = expected_by_group(mine);
    const auto product = [&](LocalId vertex) {
      return sums_[vertex] - model_.factor[vertex] * expected[model_.group_of(vertex)];
    };
    double quotient = 0;
    for (const auto& [vertex, value] : mine) quotient += value * product(vertex);
    quotient = graph_.comm.sum(quotient);
    for (const auto& [vertex, value] : mine) {
      if (sums_[vertex] > 0) sums_[vertex] += kShift * std::max(quotient, 0.0) * value;
    }
    SparseVector positive;
    for (const LocalId vertex : reached) {
      if (product(vertex) > 0) positive.push_back({graph_.ids[vertex], product(vertex)});
      sums_[vertex] = 0;
    }
    return {quotient, largest_of_all(graph_.comm, std::move(positive), most)};
  }

 private:
  /// Collective. Adds A x to `sums_`, and returns the owned vertices where it is not zero.
  std::vector<LocalId> add_rows(const std::vector<std::pair<LocalId, double>>& mine) {
    std::vector<LocalId> reached;
    const auto add = [&](LocalId vertex, double value) {
      if (sums_[vertex] == 0 && value > 0) reached.push_back(vertex);
      sums_[vertex] += value;
    };
    const Adjacency& rows = *graph_.adjacency;
    SparseVector remote;
    for (const auto& [vertex, value] : mine) {
      for (std::uint64_t entry = rows.offsets[vertex]; entry < rows.offsets[vertex + 1]; ++entry) {
        const LocalId other = rows.columns[entry];
        const double term = value * (rows.weight(entry) / unit_);
        other < graph_.owned() ? add(other, term) : remote.push_back({graph_.ids[other], term});
      }
    }
    const Router router =
        route_home(graph_.comm, remote.size(), [&](std::size_t item) { return remote[item].id; });
    for (const VertexValue& entry : router.send(remote)) add(*graph_.find_owned(entry.id), entry.value);
    return reached;
  }

  /// Collective. A vertex's entry of E[A] x is its factor times its group's value.
  [[nodiscard]] std::vector<double> expected_by_group(
      const std::vector<std::pair<LocalId, double>>& mine) const {
    std::vector<double> moments(model_.groups());
    for (const auto& [vertex, value] : mine)
      moments[model_.group_of(vertex)] += value * model_.factor[vertex] / unit_;
    graph_.comm.sum_each(moments);
    const Adjacency& rates = model_.coupling;
    std::vector<double> expected(model_.groups());
    for (LocalId group = 0; group < rates.rows(); ++group) {
      if (moments[group] == 0) continue;
      for (std::uint64_t entry = rates.offsets[group]; entry < rates.offsets[group + 1]; ++entry) {
        expected[rates.columns[entry]] += rates.weight(entry) * moments[group];
      }
    }
    return expected;
  }

  const Graph& graph_;
  const Expectation& model_;
  double unit_;
  Buffer<double> sums_;  ///< By owned vertex; zero between products.
};

void normalize(SparseVector& x) {
  double squares = 0;
  for (const VertexValue& entry : x) squares += entry.value * entry.value;
  for (VertexValue& entry : x) entry.value /= std::sqrt(squares);
}

/// Keeps the k leading entries with the largest norm over k^(1/4). Were the shift zero, that would be the
/// best x' for the objective x' B x / (k' k)^(1/4).
void truncate(SparseVector& x) {
  std::size_t best_size = x.size();
  double best = 0;
  double squares = 0;
  for (std::size_t size = 1; size <= x.size(); ++size) {
    squares += x[size - 1].value * x[size - 1].value;
    const double gain = squares / std::sqrt(static_cast<double>(size));
    if (size >= kLeastSize && gain > best) {
      best = gain;
      best_size = size;
    }
  }
  x.resize(best_size);
}

struct Component {
  double score = 0;
  std::vector<VertexId> support;
};

/// Collective. Follows the iteration from x until its score stalls, and keeps in `best` any step that beats
/// it.
void climb(SparseProduct& product, SparseVector x, std::size_t most, Component& best) {
  double last_score = -HUGE_VAL;
  for (int step = 0; step < kMostSteps && x.size() >= kLeastSize; ++step) {
    normalize(x);
    SparseProduct::Result result = product.apply(x, std::min(most, kMostGrowth * x.size()));
    const double score = result.quotient / std::sqrt(static_cast<double>(x.size()));
    if (score > best.score * (1 + 1e-9)) best = {score, ascending_ids(x)};
    if (std::abs(score - last_score) < 1e-5 * std::abs(score)) return;
    last_score = score;
    x = std::move(result.largest);
    truncate(x);
  }
}

}  // namespace

Measurement measure_sparse_pca(const Spectrum& spectrum) {
  const std::size_t most = spectrum.options.max_size;
  SparseProduct product(spectrum.graph, spectrum.expectation);
  Component best;
  for (std::size_t index = 0; index < spectrum.pairs.values.size(); ++index) {
    const Buffer<double> vector = spectrum.vector(index);
    for (const double sign : {1, -1}) {
      climb(product, largest_entries(spectrum.graph, vector, sign, std::min(most, kFirstSize)), most, best);
    }
  }
  if (!spectrum.options.name_vertices) best.support.clear();
  return {{best.score * product.unit()}, {std::move(best.support)}};
}

}  // namespace residua

#include "nodes/detectors/heat_kernel.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <numeric>
#include <utility>

#include "linalg/panel_operator.hpp"

namespace residua::nodes {
namespace {

constexpr std::size_t kLanes = 8;

/// The series would grow with the root of the greatest strength. So in an estimate, a vertex whose heat would
/// change over more often than this gets the capacity that slows it to that. It still passes on at once what
/// it gets, and its own norm changes by a few percent, like the probes' error. Others change far less.
constexpr double kMostTurnovers = 8;

/// The Chebyshev series of exp(-rate (x + 1)) on [-1, 1], to within `error`. Its terms are twice
/// (-1)^k exp(-rate) I_k(rate), and the Bessel functions' ratios are found from the far end.
std::vector<double> exponential_series(double rate, double error) {
  std::vector<double> series(static_cast<std::size_t>(30 + 9 * std::sqrt(rate)));
  double ratio = 0;
  for (std::size_t degree = series.size() - 1; degree > 0; --degree)
    series[degree] = ratio = rate / (2 * static_cast<double>(degree) + rate * ratio);
  series[0] = 2;
  std::partial_sum(series.begin(), series.end(), series.begin(), std::multiplies());
  series[0] = 1;
  const double total = std::accumulate(series.begin(), series.end(), 0.0);
  for (double lost = 0; (lost += series.back() / total) < error;) series.pop_back();
  for (std::size_t degree = 0; degree < series.size(); ++degree)
    series[degree] /= degree % 2 == 0 ? total : -total;
  return series;
}

/// A vertex. It puts heat of either sign into one probe.
struct Body {
  double strength;
  double capacity;
  double temperature;
  std::uint64_t probe;
};

/// The temperatures x follow x' = -C^-1 L x, for the capacities C. All is collective, and in panel order.
class Diffusion {
 public:
  /// `time` is in the matrix's units.
  Diffusion(const SparseMatrix& matrix, const Buffer<Body>& by_owned_vertex, double time, double error)
      : product_(matrix, OperatorTerms(), kLanes), starts_(product_.rows()), rates_(product_.rows()) {
    double fastest = 0;
    matrix.to_panel_order<Body>(by_owned_vertex, 1, [&](LocalId row, const Body* body) {
      if (row >= rates_.size()) return;
      starts_[row] = {body->probe, body->temperature};
      rates_[row] = {body->strength / body->capacity, 1 / body->capacity};
      fastest = std::max(fastest, rates_[row].own);
    });
    // The eigenvalues lie between 0 and twice this.
    fastest = matrix.comm().max(fastest);
    for (Rates& rates : rates_) rates = {rates.own / fastest - 1, rates.others / fastest};
    series_ = exponential_series(time * fastest, error);
    for (Precise* panel : {&latest_, &earlier_, &sums_}) reshape(*panel, rates_.size(), kLanes);
  }

  [[nodiscard]] std::size_t degree() const { return series_.size() - 1; }

  /// The last temperatures of the probes from `first` on, by Clenshaw's recurrence. Rows without edges are
  /// left out.
  const Precise& diffuse(std::uint64_t first) {
    std::vector<std::size_t> sources;
    for (std::size_t row = 0; row < starts_.size(); ++row) {
      if (starts_[row].probe - first < kLanes) sources.push_back(row);
    }
    for (Precise* panel : {&latest_, &earlier_}) std::fill(panel->values.begin(), panel->values.end(), 0);
    for (std::size_t term = series_.size(); term-- > 0;) {
      if (term < degree()) advance(term == 0 ? 1 : 2);
      for (const std::size_t row : sources)
        latest_.row(row)[starts_[row].probe - first] += series_[term] * starts_[row].temperature;
    }
    return latest_;
  }

 private:
  struct Start {
    std::uint64_t probe;
    double temperature;
  };
  struct Rates {
    double own;
    double others;
  };

  void advance(double factor) {
    product_.apply(latest_.values.data(), sums_.values.data());
    for (std::size_t row = 0; row < rates_.size(); ++row) {
      const double own = factor * rates_[row].own;
      const double others = factor * rates_[row].others;
      const double* __restrict latest = latest_.row(row);
      const double* __restrict sums = sums_.row(row);
      double* __restrict next = earlier_.row(row);
      for (std::size_t lane = 0; lane < kLanes; ++lane)
        next[lane] = own * latest[lane] - others * sums[lane] - next[lane];
    }
    std::swap(earlier_, latest_);
  }

  PanelOperator<double> product_;
  Buffer<Start> starts_;
  Buffer<Rates> rates_;
  std::vector<double> series_;
  Precise latest_;
  Precise earlier_;
  Precise sums_;
};

}  // namespace

// The kernel is symmetric, so a vertex's column is also the heat that reaches it from each source. The signs
// make the products of different sources cancel on average.
Buffer<double> heat_concentration(const Graph& graph, Aggregator& neighbours, const HeatOptions& options) {
  const Buffer<double>& strengths = neighbours.strengths();
  const auto vertices = graph.comm.sum<std::uint64_t>(graph.owned());
  const std::uint64_t before = graph.comm.sum_before(graph.owned());
  const double total = graph.comm.sum(std::accumulate(strengths.begin(), strengths.end(), 0.0));
  if (total == 0) return Buffer<double>(graph.owned(), 1.0);
  const double mean = total / static_cast<double>(vertices);
  const bool exact = vertices <= options.probes;
  const double most_strength = exact ? total : mean * kMostTurnovers / std::min(1.0, options.time);
  Buffer<Body> bodies(graph.owned());
  for (LocalId vertex = 0; vertex < graph.owned(); ++vertex) {
    RandomStream random = options.key.stream(graph.ids[vertex]);
    const std::uint64_t probe = exact ? before + vertex : random.below(options.probes);
    const double capacity = std::max(1.0, strengths[vertex] / most_strength);
    bodies[vertex] = {strengths[vertex], capacity, (random.below(2) == 0 ? 1 : -1) / std::sqrt(capacity),
                      probe};
  }

  const SparseMatrix& matrix = neighbours.matrix();
  Diffusion diffusion(matrix, bodies, options.time / mean, exact ? 1e-8 : 1e-4);
  const auto probes = std::min<std::uint64_t>(options.probes, vertices);
  Buffer<double> squares(matrix.connected(), 0);
  for (std::uint64_t first = 0; first < probes; first += kLanes) {
    options.progress.status("diffusing", fmt::format("{} of {} probes", first, probes));
    const Precise& heat = diffusion.diffuse(first);
    for (std::size_t row = 0; row < heat.rows; ++row)
      squares[row] = std::inner_product(heat.row(row), heat.row(row + 1), heat.row(row), squares[row]);
  }
  neighbours.add_products(probes * diffusion.degree());
  const auto norm = [&](LocalId row, double* value) {
    *value = row < squares.size() ? std::sqrt(squares[row]) : 1;
  };
  return matrix.to_graph_order<double>(1, norm).values;
}

}  // namespace residua::nodes

#include "nodes/detectors/heat_kernel.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <numeric>
#include <utility>

#include "linalg/dense/rows.hpp"

namespace residua::nodes {
namespace {

constexpr std::size_t kLanes = 8;

/// The Chebyshev series of exp(-rate (x + 1)) on [-1, 1], by Gauss quadrature.
std::vector<double> exponential_series(double rate) {
  constexpr int kNodes = 512;
  constexpr double kSmallestTerm = 1e-8;
  std::vector<double> series;
  for (int degree = 0; degree < kNodes; ++degree) {
    double sum = 0;
    for (int node = 0; node < kNodes; ++node) {
      const double angle = M_PI * (node + 0.5) / kNodes;
      sum += std::exp(-rate * (std::cos(angle) + 1)) * std::cos(degree * angle);
    }
    if (degree > 1 && std::abs(sum) < kSmallestTerm * kNodes) break;
    series.push_back((degree == 0 ? 1 : 2) * sum / kNodes);
  }
  return series;
}

/// Each vertex puts a unit of heat, of either sign, into one probe.
struct Source {
  std::uint32_t probe;
  std::int32_t sign;
};

/// Collective. If there are enough probes, no two vertices share one.
Buffer<Source> choose_sources(const Graph& graph, const HeatOptions& options) {
  const auto vertices = graph.comm.sum<std::uint64_t>(graph.owned());
  const std::uint64_t before = graph.comm.sum_before(graph.owned());
  Buffer<Source> sources(graph.owned());
  for (LocalId vertex = 0; vertex < graph.owned(); ++vertex) {
    RandomStream random = options.key.stream(graph.ids[vertex]);
    const std::uint64_t probe = vertices <= options.probes ? before + vertex : random.below(options.probes);
    sources[vertex] = {static_cast<std::uint32_t>(probe), random.below(2) == 0 ? 1 : -1};
  }
  return sources;
}

class Diffusion {
 public:
  /// Collective.
  Diffusion(const Graph& graph, Aggregator& neighbours, double time)
      : neighbours_(neighbours), strengths_(graph.owned(), 1), previous_(graph.owned(), kLanes) {
    Buffer<double>& strengths = strengths_.values;
    std::fill(strengths.begin(), strengths.end(), 1);
    neighbours.relative_sum(strengths_, strengths_);
    const double greatest =
        graph.comm.max(strengths.empty() ? 0 : *std::max_element(strengths.begin(), strengths.end()));
    const double total = graph.comm.sum(std::accumulate(strengths.begin(), strengths.end(), 0.0));
    const double mean = total / graph.comm.sum(static_cast<double>(graph.owned()));
    // The eigenvalues of L lie between 0 and twice the greatest strength.
    scale_ = total > 0 ? 1 / greatest : 0;
    series_ = exponential_series(total > 0 ? std::min(kLongestHeatTime, time * greatest / mean) : 0);
  }

  /// Collective. Uses up `current`.
  void apply(Precise& current, Precise& heat) {
    std::transform(current.values.begin(), current.values.end(), reshape(heat, current.rows, kLanes),
                   [&](double value) { return series_[0] * value; });
    std::fill(previous_.values.begin(), previous_.values.end(), 0);
    for (std::size_t degree = 1; degree < series_.size(); ++degree) {
      neighbours_.relative_sum(current, sums_);
      const double twice = degree == 1 ? 1 : 2;
      const double of_sums = twice * scale_;
      const double coefficient = series_[degree];
      for (std::size_t row = 0; row < current.rows; ++row) {
        const double of_own = of_sums * strengths_.values[row] - twice;
        for (std::size_t entry = row * kLanes; entry < (row + 1) * kLanes; ++entry) {
          double& term = previous_.values[entry];
          term = of_own * current.values[entry] - of_sums * sums_.values[entry] - term;
          heat.values[entry] += coefficient * term;
        }
      }
      std::swap(previous_, current);
    }
  }

 private:
  Aggregator& neighbours_;
  Precise strengths_;
  double scale_;
  std::vector<double> series_;
  Precise previous_;
  Precise sums_;
};

}  // namespace

// The kernel is symmetric, so a vertex's column is also the heat that reaches it from each source. The signs
// make the products of different sources cancel on average.
Buffer<double> heat_concentration(const Graph& graph, Aggregator& neighbours, const HeatOptions& options) {
  const Buffer<Source> sources = choose_sources(graph, options);
  const auto probes = std::min<std::uint64_t>(options.probes, graph.comm.sum<std::uint64_t>(graph.owned()));
  Diffusion diffusion(graph, neighbours, options.time);
  Buffer<double> norms(graph.owned(), 0);
  Precise start(graph.owned(), kLanes);
  Precise heat;
  for (std::size_t panel = 0; panel * kLanes < probes; ++panel) {
    options.progress.status("diffusing", fmt::format("{} of {} probes", panel * kLanes, probes));
    std::fill(start.values.begin(), start.values.end(), 0);
    for (std::size_t row = 0; row < start.rows; ++row) {
      if (sources[row].probe / kLanes == panel)
        start.row(row)[sources[row].probe % kLanes] = sources[row].sign;
    }
    diffusion.apply(start, heat);
    for (std::size_t row = 0; row < heat.rows; ++row)
      norms[row] = std::inner_product(heat.row(row), heat.row(row + 1), heat.row(row), norms[row]);
  }
  for (double& norm : norms) norm = std::sqrt(norm);
  return norms;
}

}  // namespace residua::nodes

#include <algorithm>
#include <array>
#include <cmath>
#include <numeric>

#include "graph/halo.hpp"
#include "nodes/detectors/detectors.hpp"
#include "nodes/detectors/heat_kernel.hpp"
#include "nodes/detectors/points.hpp"
#include "nodes/detectors/reweighted.hpp"

namespace residua::nodes {
namespace {

constexpr std::uint64_t kMostExactVertices = 2048;
/// An edge that conducts less than this, beside the best one, makes no difference.
constexpr double kLeastExponent = -100;

/// Collective. For each entry of the adjacency, the squared distance between its ends, with every column
/// scaled to a range of 1. Ghosts get a few columns at a time.
Buffer<double> squared_lengths(const Graph& graph, const Matrix& points) {
  using Chunk = std::array<float, 16>;
  const std::vector<ColumnSummary> columns = summarise_columns(graph.comm, points);
  const Adjacency& adjacency = *graph.adjacency;
  const Halo halo(graph);
  Buffer<double> lengths(adjacency.columns.size(), 0);
  Buffer<Chunk> chunks;
  for (std::size_t first = 0; first < points.width; first += Chunk().size()) {
    chunks.assign(graph.owned(), Chunk{});
    const std::size_t last = std::min(points.width, first + Chunk().size());
    for (LocalId vertex = 0; vertex < graph.owned(); ++vertex) {
      for (std::size_t column = first; column < last; ++column) {
        const double range = columns[column].range;
        if (range > 0)
          chunks[vertex][column - first] = static_cast<float>(points.row(vertex)[column] / range);
      }
    }
    halo.extend(chunks);
    for (LocalId vertex = 0; vertex < graph.owned(); ++vertex) {
      for (std::uint64_t entry = adjacency.offsets[vertex]; entry < adjacency.offsets[vertex + 1]; ++entry) {
        const Chunk& other = chunks[adjacency.columns[entry]];
        lengths[entry] +=
            std::inner_product(other.begin(), other.end(), chunks[vertex].begin(), 0.0, std::plus(),
                               [](double a, double b) { return (a - b) * (a - b); });
      }
    }
  }
  return lengths;
}

/// Collective. The weights times exp(-length^2 / 2 bandwidth^2), up to a common factor.
Buffer<double> conductances(const Graph& graph, Buffer<double> lengths, double bandwidth) {
  const Communicator& comm = graph.comm;
  const double total = comm.sum(std::accumulate(lengths.begin(), lengths.end(), 0.0));
  const double unit =
      bandwidth > 0 ? 2 * bandwidth * bandwidth : total / comm.sum(static_cast<double>(lengths.size()));
  const double shortest =
      comm.min(lengths.empty() ? HUGE_VAL : *std::min_element(lengths.begin(), lengths.end()));
  for (std::size_t entry = 0; entry < lengths.size(); ++entry) {
    const double excess = lengths[entry] - shortest;
    const double exponent = excess > 0 ? std::max(kLeastExponent, -excess / unit) : 0;
    lengths[entry] = graph.adjacency->weight(entry) * std::exp(exponent);
  }
  return lengths;
}

}  // namespace

Buffer<double> madan(const Problem& problem, const Matrix* reproduction) {
  const Options& options = problem.options;
  Buffer<double> lengths = squared_lengths(problem.graph, augmented(problem, reproduction));
  const Graph graph =
      reweighted(problem.graph, conductances(problem.graph, std::move(lengths), options.bandwidth), true);
  HeatOptions heat{options.diffusion, options.probes, RandomKey(options.seed, "madan"), options.progress};
  if (options.probes == 0) {
    const bool is_small = graph.comm.sum<std::uint64_t>(graph.owned()) <= kMostExactVertices;
    heat.probes = is_small ? kMostExactVertices : HeatOptions().probes;
  }
  Aggregator neighbours(graph);
  Buffer<double> scores = heat_concentration(graph, neighbours, heat);
  problem.neighbours.add_products(neighbours.products());
  return scores;
}

}  // namespace residua::nodes

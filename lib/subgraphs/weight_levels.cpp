#include "subgraphs/weight_levels.hpp"

#include <algorithm>
#include <array>
#include <cmath>

#include "subgraphs/null_model.hpp"

namespace residua {
namespace {

/// Edges are compared within strata of their expectation: below 1/16, and then by factors of two. Where
/// weights count repeats, a likely pair is a heavy one too.
constexpr int kStrata = 8;
constexpr double kFirstStratumEnd = 1.0 / 16;

constexpr double kBinsPerDeviation = 64;
constexpr std::size_t kBins = 4096;
/// Off centre, so that weights placed evenly about their mean do not sit where rounding would split them.
constexpr double kCentreBin = 2048.382;
/// Log weights that vary by less than this differ only by rounding.
constexpr double kLeastDeviation = 1e-6;
constexpr int kSweeps = 4;

template <class Visit>
void for_each_entry(const Graph& graph, const Visit& visit) {
  const Adjacency& adjacency = *graph.adjacency;
  for (LocalId vertex = 0; vertex < graph.owned(); ++vertex) {
    for (std::uint64_t entry = adjacency.offsets[vertex]; entry < adjacency.offsets[vertex + 1]; ++entry) {
      visit(vertex, adjacency.columns[entry], entry);
    }
  }
}

/// Collective. The log weights, with mean 0 and, unless they are all alike, variance 1.
Buffer<double> standard_logs(const Graph& graph) {
  Buffer<double> logs = graph.adjacency->weights;
  const auto entries = static_cast<double>(2 * graph.counts.edges);
  double sum = 0;
  for (double& value : logs) sum += value = std::log(value);
  const double mean = graph.comm.sum(sum) / entries;
  double squares = 0;
  for (const double value : logs) squares += (value - mean) * (value - mean);
  const double scale = 1 / std::max(kLeastDeviation, std::sqrt(graph.comm.sum(squares) / entries));
  for (double& value : logs) value = (value - mean) * scale;
  return logs;
}

/// Collective. The correlation between two edges at one vertex, each vertex counting alike.
double vertex_share(const Graph& graph, const Buffer<double>& logs) {
  std::array<double, 2> sums = {0, 0};
  for (LocalId vertex = 0; vertex < graph.owned(); ++vertex) {
    const double degree = graph.degree(vertex);
    if (degree < 2) continue;
    double sum = 0;
    double squares = 0;
    for (const double value : Span(logs.data() + graph.adjacency->offsets[vertex], graph.degree(vertex))) {
      sum += value;
      squares += value * value;
    }
    sums[0] += (sum * sum - squares) / (degree * (degree - 1));
    sums[1] += squares / degree;
  }
  graph.comm.sum_each(sums);
  return sums[1] > 0 ? sums[0] / sums[1] : 0;
}

/// Collective. What each vertex adds to the log weights of its edges, by local id. The effects are shrunk as
/// far as the graph as a whole suggests, to nothing where weights do not depend on vertices.
Buffer<double> vertex_effects(const Graph& graph, const Halo& halo, const Buffer<double>& logs) {
  Buffer<double> effects(graph.ids.size(), 0);
  const double share = vertex_share(graph, logs);
  const double mean_degree =
      2 * static_cast<double>(graph.counts.edges) / static_cast<double>(graph.counts.connected);
  if (share * mean_degree < 0.1) return effects;
  const double shrinkage = std::max(0.0, 1 / share - 2);
  for (int sweep = 0; sweep < kSweeps; ++sweep) {
    Buffer<double> next(graph.owned(), 0);
    for_each_entry(graph, [&](LocalId vertex, LocalId other, std::uint64_t entry) {
      next[vertex] += (logs[entry] - effects[other]) / (graph.degree(vertex) + shrinkage);
    });
    // Undamped, the two ends of an edge would both claim all of it, and then both give it up.
    for (LocalId vertex = 0; vertex < graph.owned(); ++vertex)
      next[vertex] = (2 * next[vertex] + effects[vertex]) / 3;
    halo.extend(next);
    effects.swap(next);
  }
  return effects;
}

/// Collective. By entry.
Buffer<std::uint8_t> strata(const Graph& graph, const Halo& halo, const Expectation& pattern) {
  Buffer<double> factor = pattern.factor;
  Buffer<std::uint32_t> group = pattern.group;
  group.resize(graph.owned(), 0);
  halo.extend(factor);
  halo.extend(group);
  Buffer<std::uint8_t> result(graph.adjacency->columns.size());
  const bool grouped = pattern.groups() > 1;
  const double only_rate = coupling_between(pattern, 0, 0).rate;
  for_each_entry(graph, [&](LocalId vertex, LocalId other, std::uint64_t entry) {
    const double rate = grouped ? coupling_between(pattern, group[vertex], group[other]).rate : only_rate;
    const double ratio = factor[vertex] * factor[other] * rate / kFirstStratumEnd;
    result[entry] = static_cast<std::uint8_t>(ratio < 1 ? 0 : std::min(std::ilogb(ratio) + 1, kStrata - 1));
  });
  return result;
}

/// Collective. Lowers each entry's level to what the rank of its value in its stratum allows. Ties rank low.
template <class Value>
void limit_by_rank(const Graph& graph, const Buffer<std::uint8_t>& stratum, const Value& value,
                   Buffer<std::uint8_t>& levels) {
  Buffer<std::uint16_t> cells(stratum.size());
  std::vector<std::uint64_t> counts(kStrata * kBins);
  for_each_entry(graph, [&](LocalId vertex, LocalId other, std::uint64_t entry) {
    const double bin =
        std::clamp(value(vertex, other, entry) * kBinsPerDeviation + kCentreBin, 0.0, kBins - 1.0);
    cells[entry] = static_cast<std::uint16_t>(stratum[entry] * kBins + static_cast<std::size_t>(bin));
    ++counts[cells[entry]];
  });
  graph.comm.sum_each(counts);
  std::vector<std::uint8_t> cell_levels(counts.size());
  for (std::size_t first = 0; first < counts.size(); first += kBins) {
    for (std::size_t cell = first + kBins - 1; cell > first; --cell) counts[cell - 1] += counts[cell];
    for (std::size_t cell = first; cell < first + kBins && counts[cell] > 0; ++cell) {
      cell_levels[cell] = static_cast<std::uint8_t>(std::ilogb(counts[first] / counts[cell]));
    }
  }
  for (std::size_t entry = 0; entry < cells.size(); ++entry) {
    levels[entry] = std::min(levels[entry], cell_levels[cells[entry]]);
  }
}

}  // namespace

std::uint32_t top_level(const Graph& graph) {
  return static_cast<std::uint32_t>(std::ilogb(graph.counts.edges + 2));
}

Buffer<double> weight_levels(const Graph& graph, const Halo& halo, const Expectation& pattern) {
  Buffer<double> logs = standard_logs(graph);
  const Buffer<double> effects = vertex_effects(graph, halo, logs);
  const Buffer<std::uint8_t> stratum = strata(graph, halo, pattern);
  Buffer<std::uint8_t> levels(logs.size(), static_cast<std::uint8_t>(top_level(graph)));
  const auto plain = [&](LocalId /*vertex*/, LocalId /*other*/, std::uint64_t entry) { return logs[entry]; };
  const auto adjusted = [&](LocalId vertex, LocalId other, std::uint64_t entry) {
    return logs[entry] - (effects[vertex] + effects[other]);
  };
  limit_by_rank(graph, stratum, plain, levels);
  if (graph.comm.any(
          std::any_of(effects.begin(), effects.end(), [](double effect) { return effect != 0; }))) {
    limit_by_rank(graph, stratum, adjusted, levels);
  }
  std::copy(levels.begin(), levels.end(), logs.begin());
  return logs;
}

}  // namespace residua

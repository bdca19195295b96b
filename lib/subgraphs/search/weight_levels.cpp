#include "subgraphs/search/weight_levels.hpp"

#include <algorithm>
#include <array>
#include <cmath>

#include "subgraphs/search/pair_rates.hpp"

namespace residua {
namespace {

/// Edges are compared within strata of their expectation: below 1/16, and then by factors of two. Where
/// weights count repeats, a likely pair is a heavy one too.
constexpr int kStrata = 8;
constexpr double kFirstStratumEnd = 1.0 / 16;

/// Rows drawn at random seldom number more than this many times one more than their expectation.
constexpr double kRowsAllowed = 2;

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

struct StandardLogs {
  Buffer<double> values;  ///< By entry, with mean 0 and, unless they are all alike, variance 1.
  double scale;           ///< What the logarithms were multiplied by.
};

/// Collective.
StandardLogs standard_logs(const Graph& graph) {
  Buffer<double> logs = graph.adjacency->weights;
  const auto entries = static_cast<double>(2 * graph.counts.edges);
  double sum = 0;
  for (double& value : logs) sum += value = std::log(value);
  const double mean = graph.comm.sum(sum) / entries;
  double squares = 0;
  for (const double value : logs) squares += (value - mean) * (value - mean);
  const double scale = 1 / std::max(kLeastDeviation, std::sqrt(graph.comm.sum(squares) / entries));
  for (double& value : logs) value = (value - mean) * scale;
  return {std::move(logs), scale};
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

/// By entry.
Buffer<std::uint8_t> strata(const Graph& graph, const PairRates& rates) {
  Buffer<std::uint8_t> result(graph.adjacency->columns.size());
  for_each_entry(graph, [&](LocalId vertex, LocalId other, std::uint64_t entry) {
    const double ratio = rates.edges(vertex, other) / kFirstStratumEnd;
    result[entry] = static_cast<std::uint8_t>(ratio < 1 ? 0 : std::min(std::ilogb(ratio) + 1, kStrata - 1));
  });
  return result;
}

std::size_t bin_of(double value) {
  return static_cast<std::size_t>(std::clamp(value * kBinsPerDeviation + kCentreBin, 0.0, kBins - 1.0));
}

/// Levels from the ranks of values. Ties rank low.
class Ranking {
 public:
  /// Collective. A cell is a stratum times `kBins`, plus a bin.
  Ranking(const Communicator& comm, const Buffer<std::uint16_t>& cells)
      : at_least_(kStrata * kBins), overall_(kBins), levels_(at_least_.size()) {
    for (const std::uint16_t cell : cells) ++at_least_[cell];
    comm.sum_each(at_least_);
    for (std::size_t first = 0; first < at_least_.size(); first += kBins) {
      for (std::size_t cell = first + kBins - 1; cell > first; --cell) at_least_[cell - 1] += at_least_[cell];
      for (std::size_t cell = first; cell < first + kBins && at_least_[cell] > 0; ++cell) {
        levels_[cell] = static_cast<std::uint8_t>(std::ilogb(at_least_[first] / at_least_[cell]));
        overall_[cell - first] += static_cast<double>(at_least_[cell]);
      }
    }
  }

  [[nodiscard]] int in_stratum(std::size_t cell) const { return levels_[cell]; }

  /// Among all edges, for a value that had `chances` to be so high. Some edge must reach the bin.
  [[nodiscard]] int overall(std::size_t bin, double chances) const {
    return std::ilogb(overall_[0] / (overall_[bin] * chances));
  }

 private:
  std::vector<std::uint64_t> at_least_;
  std::vector<double> overall_;
  std::vector<std::uint8_t> levels_;
};

/// Collective. Lowers each entry's level to what the rank of its value allows. A value is a log weight times
/// `scale`, less anything.
///
/// The largest hubs are each other's only peers in their strata, so their edges could all be heavy unnoticed.
/// What is left of a weight, after taking off as much as repeated rows could explain, also ranks among all
/// edges.
template <class Value>
void limit_by_rank(const Graph& graph, const PairRates& rates, const Buffer<std::uint8_t>& stratum,
                   const Value& value, double scale, Buffer<std::uint8_t>& levels) {
  Buffer<std::uint16_t> cells(stratum.size());
  for_each_entry(graph, [&](LocalId vertex, LocalId other, std::uint64_t entry) {
    cells[entry] = static_cast<std::uint16_t>(stratum[entry] * kBins + bin_of(value(vertex, other, entry)));
  });
  const Ranking ranking(graph.comm, cells);
  for_each_entry(graph, [&](LocalId vertex, LocalId other, std::uint64_t entry) {
    int level = ranking.in_stratum(cells[entry]);
    if (stratum[entry] > 0 && level < levels[entry] && rates.usual_weight() > 0) {
      const double rows = 1 + rates.rows(vertex, other);
      const double left = 1 - kRowsAllowed * rows * (rates.usual_weight() / graph.adjacency->weights[entry]);
      if (left > 0) {
        const std::size_t bin = bin_of(value(vertex, other, entry) + scale * std::log(left));
        level = std::max(level, ranking.overall(bin, rows));
      }
    }
    levels[entry] = static_cast<std::uint8_t>(std::min<int>(levels[entry], level));
  });
}

}  // namespace

std::uint32_t top_level(const Graph& graph) {
  return static_cast<std::uint32_t>(std::ilogb(graph.counts.edges + 2));
}

Buffer<double> weight_levels(const Graph& graph, const Halo& halo, const Expectation& pattern) {
  StandardLogs standard = standard_logs(graph);
  Buffer<double> logs = std::move(standard.values);
  const Buffer<double> effects = vertex_effects(graph, halo, logs);
  const PairRates rates(graph, halo, pattern);
  const Buffer<std::uint8_t> stratum = strata(graph, rates);
  Buffer<std::uint8_t> levels(logs.size(), static_cast<std::uint8_t>(top_level(graph)));
  const auto plain = [&](LocalId /*vertex*/, LocalId /*other*/, std::uint64_t entry) { return logs[entry]; };
  const auto adjusted = [&](LocalId vertex, LocalId other, std::uint64_t entry) {
    return logs[entry] - (effects[vertex] + effects[other]);
  };
  limit_by_rank(graph, rates, stratum, plain, standard.scale, levels);
  if (graph.comm.any(
          std::any_of(effects.begin(), effects.end(), [](double effect) { return effect != 0; }))) {
    limit_by_rank(graph, rates, stratum, adjusted, standard.scale, levels);
  }
  std::copy(levels.begin(), levels.end(), logs.begin());
  return logs;
}

}  // namespace residua

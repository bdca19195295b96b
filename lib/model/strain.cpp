#include "model/strain.hpp"

#include <algorithm>
#include <cmath>

#include "graph/totals.hpp"
#include "model/edge_weights.hpp"

namespace residua {
namespace {

constexpr std::size_t kMostBins = 1024;
constexpr std::size_t kMostCells = std::size_t{1} << 20;

/// Vertices of one group with nearly the same factor.
struct Bin {
  double count;
  double sum;
  [[nodiscard]] double mean() const { return sum / count; }
};

/// Ordered pairs, and the sum of the products of their factors.
struct PairTotals {
  double count = 0;
  double products = 0;
};

/// Collective. For each group, the bins that are not empty, by ascending factor.
std::vector<std::vector<Bin>> histograms(const Communicator& comm, const Expectation& model) {
  double lowest = HUGE_VAL;
  double highest = 0;
  for (const double factor : model.factor) {
    if (factor > 0) lowest = std::min(lowest, factor);
    highest = std::max(highest, factor);
  }
  highest = comm.max(highest);
  lowest = std::max(comm.min(lowest), highest * 1e-9);
  const std::size_t bins = std::clamp<std::size_t>(kMostCells / model.groups(), 2, kMostBins);
  const double bins_per_log = static_cast<double>(bins - 1) / std::log(2 * highest / lowest);

  std::vector<double> counts(model.groups() * bins);
  std::vector<double> sums(counts.size());
  for (LocalId vertex = 0; vertex < model.factor.size(); ++vertex) {
    const double factor = model.factor[vertex];
    const double place = factor > lowest ? std::log(factor / lowest) * bins_per_log : 0;
    const std::size_t cell =
        model.group_of(vertex) * bins + (factor > 0 ? static_cast<std::size_t>(place) + 1 : 0);
    counts[cell] += 1;
    sums[cell] += factor;
  }
  comm.sum_each(counts);
  comm.sum_each(sums);
  std::vector<std::vector<Bin>> result(model.groups());
  for (std::size_t cell = 0; cell < counts.size(); ++cell) {
    if (counts[cell] > 0) result[cell / bins].push_back({counts[cell], sums[cell]});
  }
  return result;
}

/// The pairs of distinct vertices whose factors multiply to more than `limit`.
PairTotals pairs_above(const std::vector<Bin>& first, const std::vector<Bin>& second, double limit) {
  PairTotals totals;
  Bin partners{0, 0};
  auto next = second.rbegin();
  for (const Bin& bin : first) {
    for (; next != second.rend() && bin.mean() * next->mean() > limit; ++next) {
      partners = {partners.count + next->count, partners.sum + next->sum};
    }
    const bool itself = &first == &second && bin.mean() * bin.mean() > limit;
    totals.count += bin.count * (partners.count - (itself ? 1 : 0));
    totals.products += bin.sum * (partners.sum - (itself ? bin.mean() : 0));
  }
  return totals;
}

/// Collective.
double ordered_pairs(const Graph& graph) {
  const RoleCounts roles = count_roles(graph.comm, graph.owned_ids());
  const auto sources = static_cast<double>(roles.sources);
  return sources *
         (graph.kind == GraphKind::undirected ? sources - 1 : 2 * static_cast<double>(roles.targets));
}

}  // namespace

Strain measure_strain(const Graph& graph, const Expectation& model) {
  if (graph.counts.edges == 0) return {};
  const double limit = Strain::kRate * edge_weights(graph).mean;
  const std::vector<std::vector<Bin>> bins = histograms(graph.comm, model);
  const Adjacency& rates = model.coupling;
  double strained_pairs = 0;
  double strained_weight = 0;
  double weight = 0;
  for (LocalId group = 0; group < rates.rows(); ++group) {
    for (std::uint64_t entry = rates.offsets[group]; entry < rates.offsets[group + 1]; ++entry) {
      const double rate = rates.weight(entry);
      const std::vector<Bin>& others = bins[rates.columns[entry]];
      const PairTotals strained = pairs_above(bins[group], others, limit / rate);
      strained_pairs += strained.count;
      strained_weight += rate * strained.products;
      weight += rate * pairs_above(bins[group], others, 0).products;
    }
  }
  return {strained_pairs / ordered_pairs(graph), strained_weight / weight};
}

}  // namespace residua

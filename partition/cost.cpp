#include "partition/cost.hpp"

#include <hwy/contrib/sort/vqsort.h>

#include <algorithm>
#include <cmath>
#include <numeric>

#include "core/homes.hpp"

namespace residua {
namespace {

using Counts = std::vector<std::uint64_t>;

/// The distinct pairs of a sender and a receiver. A table of all pairs would not fit for many parts in 1D.
class MessageSet {
 public:
  void add(std::uint32_t sender, std::uint32_t receiver) {
    const std::uint64_t pair = pack_entry(sender, receiver);
    std::uint64_t& recent = recent_[(pair * 0x9e3779b97f4a7c15) >> (64 - kRecentBits)];
    if (recent == pair) return;
    recent = pair;
    pairs_.push_back(pair);
    if (pairs_.size() > 2 * distinct_ + recent_.size()) merge_repeats();
  }

  /// Collective.
  Counts count_by_sender(const Communicator& comm, std::size_t parts) {
    merge_repeats();
    const Router router = route_home(comm, pairs_.size(), [&](std::size_t pair) { return pairs_[pair]; });
    pairs_ = router.send(pairs_);
    merge_repeats();
    Counts counts(parts);
    for (const std::uint64_t pair : pairs_) ++counts[pair >> 32];
    comm.sum_each(counts);
    return counts;
  }

 private:
  static constexpr int kRecentBits = 16;

  void merge_repeats() {
    hwy::Sorter()(pairs_.data(), pairs_.size(), hwy::SortAscending());
    pairs_.erase(std::unique(pairs_.begin(), pairs_.end()), pairs_.end());
    distinct_ = pairs_.size();
  }

  Counts recent_ = Counts(std::size_t{1} << kRecentBits);  ///< No part sends to itself, so 0 is no pair.
  Buffer<std::uint64_t> pairs_;
  std::size_t distinct_ = 0;
};

std::uint64_t total(const Counts& counts) {
  return std::accumulate(counts.begin(), counts.end(), std::uint64_t{0});
}
std::uint64_t largest(const Counts& counts) { return *std::max_element(counts.begin(), counts.end()); }

double imbalance_of(const Counts& counts) {
  if (total(counts) == 0) return 1;
  return static_cast<double>(largest(counts) * counts.size()) / static_cast<double>(total(counts));
}

}  // namespace

// The product uses each block transposed. A vertex's entry goes along its grid row, to each other column
// where it has a neighbour. Its partial sums come along its grid column, from each other such row.
LayoutCost layout_cost(const Graph& graph, Grid grid, const Parts& parts) {
  const auto part_count = static_cast<std::size_t>(grid.parts());
  const auto rows = static_cast<std::uint32_t>(grid.rows);
  const Parts part_of = with_ghosts(graph, parts);
  Counts sent(part_count), nonzeros(part_count), vertices(part_count);
  MessageSet messages;
  std::vector<LocalId> row_seen_by(rows, graph.owned());
  std::vector<LocalId> column_seen_by(static_cast<std::size_t>(grid.columns), graph.owned());
  const auto send = [&](std::uint32_t sender, std::uint32_t receiver) {
    ++sent[sender];
    messages.add(sender, receiver);
  };
  for (LocalId vertex = 0; vertex < graph.owned(); ++vertex) {
    if (graph.degree(vertex) == 0) continue;
    const std::uint32_t part = part_of[vertex];
    ++vertices[part];
    row_seen_by[part % rows] = column_seen_by[part / rows] = vertex;
    for (const LocalId neighbour : graph.neighbours(vertex)) {
      const std::uint32_t row = part_of[neighbour] % rows;
      const std::uint32_t column = part_of[neighbour] / rows;
      const std::uint32_t holder = part % rows + rows * column;
      ++nonzeros[holder];
      if (std::exchange(row_seen_by[row], vertex) != vertex) send(row + rows * (part / rows), part);
      if (std::exchange(column_seen_by[column], vertex) != vertex) send(part, holder);
    }
  }
  for (Counts* counts : {&sent, &nonzeros, &vertices}) graph.comm.sum_each(*counts);
  const Counts partners = messages.count_by_sender(graph.comm, part_count);
  const auto empty = static_cast<std::uint64_t>(std::count(vertices.begin(), vertices.end(), 0));
  return {total(sent),       largest(sent), total(partners),        largest(partners),     largest(nonzeros),
          largest(vertices), empty,         imbalance_of(nonzeros), imbalance_of(vertices)};
}

double expected_random_volume(const Graph& graph, Grid grid) {
  const auto expected = [&](LocalId degree) {
    const auto other_lines = [&](double lines) {
      return (lines - 1) * (1 - std::pow(1 - 1 / lines, degree));
    };
    return other_lines(grid.rows) + other_lines(grid.columns);
  };
  Counts with_degree(256);
  double volume = 0;
  for (LocalId vertex = 0; vertex < graph.owned(); ++vertex) {
    const LocalId degree = graph.degree(vertex);
    if (degree < with_degree.size()) {
      ++with_degree[degree];
    } else {
      volume += expected(degree);
    }
  }
  for (LocalId degree = 1; degree < with_degree.size(); ++degree) {
    volume += static_cast<double>(with_degree[degree]) * expected(degree);
  }
  // A whole number is the same on all ranks, however the sum was ordered, so all decide alike on it.
  return static_cast<double>(graph.comm.sum<std::int64_t>(std::llround(volume)));
}

double volume_ratio(const Graph& graph, Grid grid, const LayoutCost& cost) {
  // The 1 keeps the ratio finite where nothing need be sent.
  return (static_cast<double>(cost.volume) + 1) / (expected_random_volume(graph, grid) + 1);
}

}  // namespace residua

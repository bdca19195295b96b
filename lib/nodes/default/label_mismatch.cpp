#include "nodes/default/label_mismatch.hpp"

#include <algorithm>
#include <array>
#include <cmath>

namespace residua::nodes {
namespace {

/// How many neighbours the labels of the whole graph may count for. The last all but ignores the real ones.
constexpr std::array kSmoothings = {0.25, 1.0, 4.0, 16.0, 64.0, 256.0, 1e6};

struct Votes {
  std::uint32_t all = 0;
  std::uint32_t own = 0;
  std::uint32_t winner = 0;  ///< A label; of equals, the commonest in the graph.
};

/// Collective. By owned vertex; none for one without a label.
Buffer<Votes> count_votes(const links::Network& network, const Feature& feature) {
  Buffer<std::uint32_t> labels;
  for (const double value : feature.values)
    labels.push_back(std::isnan(value) ? Categories::kMissing : static_cast<std::uint32_t>(value));
  network.halo().extend(labels);
  Buffer<Votes> votes(network.owned(), Votes());
  std::vector<std::uint32_t> tally(feature.labels.size());
  for (LocalId vertex = 0; vertex < network.owned(); ++vertex) {
    if (labels[vertex] == Categories::kMissing) continue;
    Votes& cast = votes[vertex];
    for (const LocalId neighbour : network.graph().neighbours(vertex)) {
      const std::uint32_t label = labels[neighbour];
      if (label == Categories::kMissing) continue;
      ++cast.all;
      ++tally[label];
      if (std::pair(tally[label], cast.winner) > std::pair(tally[cast.winner], label)) cast.winner = label;
    }
    cast.own = tally[labels[vertex]];
    for (const LocalId neighbour : network.graph().neighbours(vertex)) {
      if (labels[neighbour] != Categories::kMissing) tally[labels[neighbour]] = 0;
    }
  }
  return votes;
}

}  // namespace

void add_label_mismatch(const links::Network& network, const NormalScores& scores, Buffer<double>& log_ratios,
                        Buffer<Clues>& clues) {
  for (const std::size_t column : scores.category_columns()) {
    const Feature& feature = scores.feature_of(column);
    const Buffer<Votes> votes = count_votes(network, feature);
    const auto log_ratio = [&](LocalId vertex, double smoothing) {
      if (votes[vertex].all == 0) return 0.0;
      const auto count =
          static_cast<double>(feature.counts[static_cast<std::size_t>(feature.values[vertex])]);
      const double share = count / static_cast<double>(feature.known);
      return std::log((votes[vertex].all + smoothing) / (votes[vertex].own / share + smoothing));
    };
    std::array<double, kSmoothings.size()> losses{};
    for (LocalId vertex = 0; vertex < network.owned(); ++vertex) {
      for (std::size_t index = 0; index < losses.size(); ++index)
        losses[index] += log_ratio(vertex, kSmoothings[index]);
    }
    network.comm().sum_each(losses);
    const double smoothing = kSmoothings[static_cast<std::size_t>(
        std::min_element(losses.begin(), losses.end()) - losses.begin())];
    for (LocalId vertex = 0; vertex < network.owned(); ++vertex) {
      const double size = log_ratio(vertex, smoothing);
      log_ratios[vertex] += size;
      if (votes[vertex].winner != feature.values[vertex])
        clues[vertex].offer(size, column, votes[vertex].winner);
    }
  }
}

}  // namespace residua::nodes

#include <algorithm>
#include <cmath>
#include <memory>

#include "model/noise/corruption_channel.hpp"
#include "model/vertex_lottery.hpp"

namespace residua {
namespace {

/// Draws beyond those asked for, so that the next turns of the calibration need no new ones.
constexpr double kSpareDraws = 1.1;
constexpr double kMostDrawsPerError = 16;
constexpr double kWeightsInSample = 4096;

/// Collective. Some thousands of the true weights, ascending, on every rank.
std::vector<double> sample_weights(const Graph& graph, RandomKey key) {
  if (!graph.weighted) return {1};
  const double share = kWeightsInSample / static_cast<double>(graph.counts.edges);
  std::vector<double> sample;
  for_each_edge(graph, [&](LocalId vertex, LocalId other, std::uint64_t entry) {
    if (key.branch(graph.ids[vertex]).stream(graph.ids[other]).uniform() < share)
      sample.push_back(graph.adjacency->weight(entry));
  });
  sample = graph.comm.gather_all(sample);
  std::sort(sample.begin(), sample.end());
  return sample;
}

/// Collective.
VertexLottery lottery_for(const Graph& graph, Mechanism mechanism) {
  Buffer<double> factor(graph.owned(), 1);
  for (LocalId vertex = 0; mechanism == Mechanism::degree && vertex < graph.owned(); ++vertex)
    factor[vertex] = graph.degree(vertex);
  return {graph, match_group_weights(graph, std::move(factor), group_by_role(graph))};
}

/// Flips the pairs that are among the first of a numbered sequence of draws. Only those are ever visited.
class Flips {
 public:
  Flips(const Graph& graph, Mechanism mechanism, RandomKey key)
      : graph_(graph),
        key_(key),
        lottery_(lottery_for(graph, mechanism)),
        weights_(sample_weights(graph, key.branch(0))) {}

  /// Collective.
  EdgeErrors of_first(double draws) {
    if (draws > static_cast<double>(drawn_)) draw(static_cast<std::uint64_t>(std::ceil(kSpareDraws * draws)));
    EdgeErrors errors(graph_);
    errors.spurious.reserve(pairs_.size());
    for (const ValuedPair& pair : pairs_) {
      if (pair.value >= draws) continue;
      if (pair.entry != ValuedPair::kNoEdge) {
        errors.missing[pair.entry] = 1;
      } else {
        RandomStream random = key_.branch(1).stream(static_cast<std::uint64_t>(pair.value));
        errors.spurious.push_back({pair.first, pair.second, weights_[random.below(weights_.size())]});
      }
    }
    return errors;
  }

 private:
  void draw(std::uint64_t count) {
    release(pairs_);
    const Share share = even_share(count, graph_.comm);
    const Buffer<VertexId> ends = ends_of(share);
    Buffer<ValuedPair> pairs(share.size());
    for (std::size_t item = 0; item < pairs.size(); ++item)
      pairs[item] = {ends[2 * item], ends[2 * item + 1], static_cast<double>(share.first + item)};
    pairs_ = place_pairs(graph_, std::move(pairs));
    drawn_ = count;
  }

  [[nodiscard]] Buffer<VertexId> ends_of(Share draws) const {
    const std::uint32_t targets = graph_.kind == GraphKind::undirected ? 0 : 1;
    Buffer<VertexLottery::Ticket> tickets(2 * draws.size());
    for (std::size_t item = 0; item < draws.size(); ++item) {
      RandomStream random = key_.stream(draws.first + item);
      tickets[2 * item] = lottery_.draw(0, random);
      tickets[2 * item + 1] = lottery_.draw(targets, random);
    }
    return lottery_.holders(tickets);
  }

  const Graph& graph_;
  RandomKey key_;
  VertexLottery lottery_;
  std::vector<double> weights_;
  std::uint64_t drawn_ = 0;
  Buffer<ValuedPair> pairs_;  ///< Each with the number of its first draw.
};

}  // namespace

Channel flip_channel(const Graph& graph, const CorruptionOptions& options, ChannelKeys keys) {
  const auto flips = std::make_shared<Flips>(graph, options.mechanism, keys.edges);
  const double wanted = options.error * static_cast<double>(graph.counts.edges);
  return {wanted, kMostDrawsPerError * (wanted + 1), [flips](double draws) { return flips->of_first(draws); },
          [](double draws) { return std::ceil(draws); }};
}

}  // namespace residua

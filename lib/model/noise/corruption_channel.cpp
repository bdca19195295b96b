#include "model/noise/corruption_channel.hpp"

#include <algorithm>
#include <cmath>
#include <tuple>

#include "core/homes.hpp"
#include "graph/halo.hpp"

namespace residua {
namespace {

constexpr int kMostSteps = 60;
constexpr int kFreeSteps = 4;
constexpr double kNarrowest = 1e-5;
constexpr double kMostGrowth = 4;

/// `pairs` ascend, and all start at `vertex`.
void find_entries(const Graph& graph, LocalId vertex, Span<ValuedPair> pairs) {
  const Adjacency& rows = *graph.adjacency;
  for (std::uint64_t entry = rows.offsets[vertex]; entry < rows.offsets[vertex + 1]; ++entry) {
    const VertexId other = graph.ids[rows.columns[entry]];
    ValuedPair* found = std::partition_point(pairs.begin(), pairs.end(),
                                             [&](const ValuedPair& pair) { return pair.second < other; });
    if (found != pairs.end() && found->second == other) found->entry = entry;
  }
}

struct Sample {
  double place;
  double count;
};

}  // namespace

Buffer<ValuedPair> place_pairs(const Graph& graph, Buffer<ValuedPair> pairs) {
  const auto is_loop = [&](const ValuedPair& pair) {
    return identity_of(graph, pair.first) == identity_of(graph, pair.second);
  };
  pairs.erase(std::remove_if(pairs.begin(), pairs.end(), is_loop), pairs.end());
  for (ValuedPair& pair : pairs) {
    if (!leads(graph.kind, pair.first, pair.second)) std::swap(pair.first, pair.second);
  }
  if (graph.comm.size() > 1)
    pairs =
        route_home(graph.comm, pairs.size(), [&](std::size_t item) { return pairs[item].first; }).send(pairs);
  std::sort(pairs.begin(), pairs.end(), [](const ValuedPair& a, const ValuedPair& b) {
    return std::tie(a.first, a.second, a.value) < std::tie(b.first, b.second, b.value);
  });
  const auto same = [](const ValuedPair& a, const ValuedPair& b) {
    return a.first == b.first && a.second == b.second;
  };
  pairs.erase(std::unique(pairs.begin(), pairs.end(), same), pairs.end());

  std::size_t vertex = 0;
  for (std::size_t first = 0, last = 0; first < pairs.size(); first = last) {
    while (last < pairs.size() && pairs[last].first == pairs[first].first) ++last;
    vertex = gallop(graph.owned_ids(), vertex, pairs[first].first);
    find_entries(graph, static_cast<LocalId>(vertex), {&pairs[first], last - first});
  }
  return pairs;
}

ErrorCounts count_errors(const Graph& graph, const EdgeErrors& errors) {
  const auto missing = std::count(errors.missing.begin(), errors.missing.end(), std::uint8_t{1});
  return {graph.counts.edges, graph.comm.sum(static_cast<std::uint64_t>(missing)),
          graph.comm.sum<std::uint64_t>(errors.spurious.size())};
}

double search_for(const Aim& aim, const std::function<double(double)>& count_at) {
  double low = 0;
  double high = HUGE_VAL;
  Sample before{0, 0};
  Sample best{0, HUGE_VAL};
  double place = std::min(aim.guess, aim.most);
  for (int step = 0; step < kMostSteps; ++step) {
    const Sample now{place, count_at(place)};
    if (std::abs(now.count - aim.count) < std::abs(best.count - aim.count)) best = now;
    (now.count < aim.count ? low : high) = place;
    if (std::abs(now.count - aim.count) <= aim.tolerance || low >= aim.most ||
        high - low <= kNarrowest * aim.guess) {
      break;
    }
    const double secant =
        place + (aim.count - now.count) * (place - before.place) / (now.count - before.count);
    const double limit = std::min({high, aim.most, std::isinf(high) ? kMostGrowth * low : high});
    // A count that moves in steps can hold the secant at one end, so halving takes every other turn.
    const bool trusted = secant > low && secant < limit && (step < kFreeSteps || step % 2 == 0);
    place = trusted ? secant : std::isinf(high) ? limit : (low + high) / 2;
    before = now;
  }
  return best.place;
}

}  // namespace residua

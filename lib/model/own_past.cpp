#include "model/own_past.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "graph/overlay.hpp"

namespace residua {
namespace {

/// A habit is news again at this many times its greatest past weight.
constexpr double kSurge = 3;

// A set is news when it exceeds its past both by a factor and by some standard errors. The search picked the
// set for being high, so either test alone would let a steady group through in its better weeks.
constexpr double kBusier = 1.5;
constexpr double kBusierErrors = 3;
constexpr double kHeavier = 2;
constexpr double kHeavierErrors = 4;

/// How much more than the present the past may count towards a degree.
constexpr double kMostPastWeight = 3;

/// Taps that cancel leave rounding behind: this much of the weights that they multiplied.
constexpr double kCancelled = 1e-9;

/// By entry of `graph`: the edge's greatest weight in the snapshots.
Buffer<double> peak_weights(const Graph& graph, const std::vector<const Snapshot*>& snapshots) {
  Buffer<double> peaks(graph.adjacency->columns.size(), 0);
  for (const Snapshot* snapshot : snapshots) {
    for_each_common_entry(graph, snapshot->graph, [&](std::uint64_t entry, std::uint64_t other) {
      peaks[entry] = std::max(peaks[entry], snapshot->graph.adjacency->weight(other));
    });
  }
  return peaks;
}

/// Clears the flags of habits.
void drop_habits(const Graph& graph, const SlidingWindow& window, Buffer<std::uint8_t>& kept) {
  const std::vector<const Snapshot*> past = window.past();
  Buffer<std::uint16_t> seen(kept.size(), 0);
  for (const Snapshot* snapshot : past) count_common_entries(graph, snapshot->graph, seen);
  const bool weighted = past[0]->graph.weighted;
  const Buffer<double> before = weighted ? peak_weights(graph, past) : Buffer<double>();
  const Buffer<double> now = weighted ? peak_weights(graph, window.spanned()) : Buffer<double>();
  for (std::size_t entry = 0; entry < kept.size(); ++entry) {
    const bool surges = weighted && now[entry] > (kSurge + kCancelled) * before[entry];
    if (seen[entry] > past.size() / 2 && !surges) kept[entry] = 0;
  }
}

/// The edges among some vertices in one snapshot.
struct Activity {
  double edges = 0;
  double log_weights = 0;  ///< The sum of their logarithms,
  double log_squares = 0;  ///< and of the squares of those.

  Activity& operator+=(const Activity& other) {
    return *this = {edges + other.edges, log_weights + other.log_weights, log_squares + other.log_squares};
  }
};

/// This rank's part: half of each edge at each end.
Activity activity_of(const std::vector<VertexId>& set, const Graph& graph) {
  const Adjacency& adjacency = *graph.adjacency;
  Activity activity;
  for (const VertexId id : set) {
    const std::optional<LocalId> vertex = graph.find_owned(id);
    if (!vertex) continue;
    for (std::uint64_t entry = adjacency.offsets[*vertex]; entry < adjacency.offsets[*vertex + 1]; ++entry) {
      if (!std::binary_search(set.begin(), set.end(), graph.ids[adjacency.columns[entry]])) continue;
      const double log_weight = std::log(adjacency.weight(entry));
      activity += {0.5, log_weight / 2, log_weight * log_weight / 2};
    }
  }
  return activity;
}

/// A set's activity over some snapshots.
struct Spell {
  Activity activity;
  double snapshots = 0;
  double graph_edges = 0;  ///< Of the whole graph in them.

  Spell& operator+=(const Spell& other) {
    activity += other.activity;
    snapshots += other.snapshots;
    graph_edges += other.graph_edges;
    return *this;
  }
};

// A set may grow with the graph without being news, but one that stays while the graph shrinks is none
// either.
bool is_busier(const Spell& now, const Spell& past) {
  const double exposure = std::max(now.snapshots / past.snapshots, now.graph_edges / past.graph_edges);
  const double usual = past.activity.edges * exposure;
  return now.activity.edges > kBusier * usual &&
         now.activity.edges - usual > kBusierErrors * std::sqrt(usual * (1 + exposure));
}

bool is_heavier(const Activity& now, const Activity& past) {
  if (now.edges < 2 || past.edges < 2) return false;
  const auto scatter = [](const Activity& of) {
    return of.log_squares - of.log_weights * of.log_weights / of.edges;
  };
  const double variance = std::max(0.0, scatter(now) + scatter(past)) / (now.edges + past.edges - 2);
  const double rise = now.log_weights / now.edges - past.log_weights / past.edges;
  return rise > std::log(kHeavier) &&
         rise > kHeavierErrors * std::sqrt(variance * (1 / now.edges + 1 / past.edges));
}

/// `sums` holds the three fields of the set's activity for each held snapshot.
Standing judge(const double* sums, const SlidingWindow& window, std::size_t past_length) {
  Spell past;
  Spell whole;
  std::vector<Spell> spells;
  for (const Snapshot& snapshot : window.held()) {
    const Spell spell{{sums[0], sums[1], sums[2]}, 1, static_cast<double>(snapshot.graph.counts.edges)};
    sums += 3;
    if (past.snapshots < static_cast<double>(past_length)) {
      past += spell;
    } else {
      whole += spells.emplace_back(spell);
    }
  }
  Standing standing;
  standing.edges = whole.activity.edges / whole.snapshots;
  standing.fading =
      window.held().back().index != window.newest() || spells.back().activity.edges < standing.edges / 2;
  if (past_length == 0) return standing;
  standing.usual_edges = past.activity.edges / past.snapshots;
  spells.push_back(whole);
  standing.news = std::any_of(spells.begin(), spells.end(), [&](const Spell& now) {
    return is_busier(now, past) || is_heavier(now.activity, past.activity);
  });
  return standing;
}

}  // namespace

Graph without_habits(const Graph& filtered, const SlidingWindow& window) {
  const Taps& taps = window.taps();
  const bool has_past = !window.past().empty();
  const bool cancels = *std::min_element(taps.begin(), taps.end()) <= 0;
  if (!has_past && !cancels) return filtered;
  Buffer<std::uint8_t> kept(filtered.adjacency->columns.size(), 1);
  if (cancels) {
    const Buffer<double> peaks = peak_weights(filtered, window.spanned());
    for (std::size_t entry = 0; entry < kept.size(); ++entry) {
      kept[entry] = filtered.adjacency->weight(entry) > kCancelled * peaks[entry] ? 1 : 0;
    }
  }
  if (has_past) drop_habits(filtered, window, kept);
  return select_edges(filtered, kept);
}

void lean_on_past(Expectation& expectation, const Graph& graph, const SlidingWindow& window) {
  Buffer<double> past_degree(graph.owned(), 0);
  for (const Snapshot* snapshot : window.past()) {
    const Buffer<LocalId> then = match_vertices(graph, snapshot->graph);
    for (LocalId vertex = 0; vertex < graph.owned(); ++vertex) {
      if (then[vertex] != kNotLocal) past_degree[vertex] += snapshot->graph.degree(then[vertex]);
    }
  }
  const double past_volume = graph.comm.sum(std::accumulate(past_degree.begin(), past_degree.end(), 0.0));
  const double volume = 2 * static_cast<double>(graph.counts.edges);
  const double weight = std::min(1.0, kMostPastWeight * volume / std::max(1.0, past_volume));
  const double shrinkage = volume / (volume + weight * past_volume);
  for (LocalId vertex = 0; vertex < graph.owned(); ++vertex) {
    expectation.factor[vertex] *= shrinkage * (1 + weight * past_degree[vertex] / graph.degree(vertex));
  }
}

std::vector<Standing> judge_against_past(const std::vector<std::vector<VertexId>>& sets,
                                         const SlidingWindow& window) {
  if (sets.empty()) return {};
  std::vector<double> sums;
  for (const std::vector<VertexId>& set : sets) {
    for (const Snapshot& snapshot : window.held()) {
      const Activity activity = activity_of(set, snapshot.graph);
      sums.insert(sums.end(), {activity.edges, activity.log_weights, activity.log_squares});
    }
  }
  window.held().front().graph.comm.sum_each(sums);
  const std::size_t past_length = window.past().size();
  std::vector<Standing> standings;
  for (std::size_t first = 0; first < sums.size(); first += sums.size() / sets.size()) {
    standings.push_back(judge(&sums[first], window, past_length));
  }
  return standings;
}

}  // namespace residua

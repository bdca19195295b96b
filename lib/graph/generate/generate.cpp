#include "graph/generate/generate.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <numeric>

#include "core/error.hpp"
#include "core/homes.hpp"
#include "graph/generate/generate_pairs.hpp"

namespace residua {
namespace {

constexpr std::uint64_t kBatchPerRank = 1 << 15;
constexpr std::uint64_t kDrawsPerEdge = 32;
constexpr std::uint64_t kRateWindow = 1 << 16;
constexpr std::size_t kLookAhead = 24;
constexpr double kMeanWeight = 3;

unsigned side_scale(const GeneratorOptions& options) {
  return options.scale - (options.kind == GraphKind::bipartite ? 1 : 0);
}

VertexId first_target(const GeneratorOptions& options) {
  return options.kind == GraphKind::bipartite ? VertexId{1} << side_scale(options) : 0;
}

void check_options(const GeneratorOptions& options) {
  const double side = std::ldexp(1.0, static_cast<int>(side_scale(options)));
  const double most = options.kind == GraphKind::bipartite  ? side
                      : options.kind == GraphKind::directed ? 2 * (side - 1)
                                                            : side - 1;
  require_input(options.degree >= 0 && options.degree <= most,
                fmt::format("--degree {} is impossible at --scale {}, where it runs from 0 to {}",
                            options.degree, options.scale, most));
  const auto& [a, b, c] = options.abc;
  require_input(a >= 0 && b >= 0 && c >= 0 && a + b + c <= 1 + 1e-12,
                "--abc takes three probabilities whose sum is at most 1");
  require_input(options.exponent > 2, "--exponent must be above 2");
  require_input(options.family != GraphFamily::block_model || options.categories <= side,
                fmt::format("--categories must be from 1 to {}", side));
  require_input(options.family != GraphFamily::thanksgiving || side >= 2,
                "two communities need a larger --scale");
  require_input(options.profile.empty() || options.profile.size() == options.snapshots,
                fmt::format("--profile has {} values, but needs one for each of the {} snapshots",
                            options.profile.size(), options.snapshots));
}

/// Not 0 for an edge. Distinct for ids below 2^32; above, a rare collision only costs the later pair its
/// turn.
std::uint64_t fingerprint(VertexPair pair) {
  const std::uint64_t low_halves = pair.source << 32 | (pair.target & 0xffffffff);
  const std::uint64_t high_halves = pair.source >> 32 | pair.target >> 32 << 32;
  return mix_bits(low_halves + high_halves * 0x9e3779b97f4a7c15);
}

/// The fingerprints of the edges that one rank has accepted, in an open-addressed table.
class SeenEdges {
 public:
  explicit SeenEdges(std::size_t most) : slots_(most + most / 2, 0) {}

  void prefetch(std::uint64_t print) const { __builtin_prefetch(&slots_[first_slot(print)], 1); }

  /// Whether the fingerprint is new.
  bool insert(std::uint64_t print) {
    std::size_t slot = first_slot(print);
    while (slots_[slot] != 0 && slots_[slot] != print) slot = slot + 1 == slots_.size() ? 0 : slot + 1;
    return std::exchange(slots_[slot], print) == 0;
  }

 private:
  [[nodiscard]] std::size_t first_slot(std::uint64_t print) const {
    return static_cast<std::size_t>((static_cast<__uint128_t>(print) * slots_.size()) >> 64);
  }

  Buffer<std::uint64_t> slots_;
};

/// Builds snapshots. Each holds what it keeps of the one before, then the first distinct pairs of one
/// numbered sequence of draws. No batch is longer than the number of edges missing, so the result does not
/// depend on how the sequence is cut up. Copies of a pair meet on the rank that its fingerprint picks.
class SnapshotDrawer {
 public:
  SnapshotDrawer(const Communicator& comm, const GeneratorOptions& options, EdgeList& edges)
      : comm_(comm),
        options_(options),
        edges_(edges),
        sampler_(pair_sampler(options, side_scale(options))),
        exact_edges_(std::round(std::ldexp(options.degree, static_cast<int>(options.scale) - 1))) {}

  /// More rows than chance will give this rank in a snapshot.
  [[nodiscard]] double most_local_rows() const {
    const double mean = exact_edges_ / comm_.size();
    return mean + 10 * std::sqrt(mean) + 64;
  }

  /// Collective.
  void append(std::uint32_t snapshot) {
    const RandomKey key = RandomKey(options_.seed, "generate").branch(snapshot);
    SeenEdges seen = agree(comm_, [&] { return SeenEdges(static_cast<std::size_t>(most_local_rows())); });
    const std::size_t previous_first = std::exchange(first_row_, edges_.size());
    for (std::size_t row = previous_first; row < first_row_; ++row) {
      const VertexPair pair{edges_.source[row], edges_.target[row]};
      if (key.branch(0).stream(fingerprint(pair)).uniform() < options_.persistence) accept(pair, seen);
    }
    top_up(key.branch(1), seen);
    if (edges_.timed) edges_.time.resize(edges_.size(), snapshot);
    for (std::size_t row = first_row_; edges_.weighted && row < edges_.size(); ++row) {
      const double chance =
          key.branch(2).stream(fingerprint({edges_.source[row], edges_.target[row]})).uniform();
      edges_.weight.push_back(1 + std::floor(std::log1p(-chance) / std::log1p(-1 / kMeanWeight)));
    }
  }

 private:
  void accept(VertexPair pair, SeenEdges& seen) {
    if (!seen.insert(fingerprint(pair))) return;
    edges_.source.push_back(pair.source);
    edges_.target.push_back(pair.target);
  }

  /// Collective. This rank's part of `count` draws, without the loops.
  void draw_batch(RandomKey key, std::uint64_t first, std::uint64_t count) {
    const Share share = even_share(count, comm_);
    batch_.resize(share.size());
    sampler_(key, first + share.first, batch_);
    const VertexId target_offset = first_target(options_);
    const bool unordered = options_.kind == GraphKind::undirected;
    std::size_t kept = 0;
    for (const VertexPair drawn : batch_) {
      const VertexId target = drawn.target + target_offset;
      const VertexId source = unordered ? std::min(drawn.source, target) : drawn.source;
      batch_[kept] = {source, drawn.source + target - source};
      kept += drawn.source != target ? 1 : 0;
    }
    batch_.resize(kept);
    if (comm_.size() == 1) return;
    batch_ =
        route_home(comm_, kept, [&](std::size_t item) { return fingerprint(batch_[item]); }).send(batch_);
  }

  /// Collective. The share of draws that are new only falls, so the present share shows early that the rest
  /// are out of reach.
  void top_up(RandomKey key, SeenEdges& seen) {
    const auto wanted = static_cast<std::uint64_t>(exact_edges_);
    const auto count_missing = [&] { return wanted - comm_.sum<std::uint64_t>(edges_.size() - first_row_); };
    const auto budget = static_cast<double>(kDrawsPerEdge * wanted + 4 * kRateWindow);
    std::uint64_t missing = count_missing();
    std::uint64_t drawn = 0;
    std::uint64_t window_start = 0;
    std::uint64_t window_missing = missing;
    while (missing > 0) {
      const std::uint64_t count = std::min(missing, kBatchPerRank * static_cast<std::uint64_t>(comm_.size()));
      draw_batch(key, drawn, count);
      for (std::size_t item = 0; item < batch_.size(); ++item) {
        if (item + kLookAhead < batch_.size()) seen.prefetch(fingerprint(batch_[item + kLookAhead]));
        accept(batch_[item], seen);
      }
      drawn += count;
      missing = count_missing();
      if (drawn - window_start < kRateWindow) continue;
      const double rate =
          static_cast<double>(window_missing - missing) / static_cast<double>(drawn - window_start);
      require_input(
          missing == 0 || static_cast<double>(missing) < rate * (budget - static_cast<double>(drawn)),
          fmt::format("this model repeats its edges too often to reach --degree {}; lower the degree, raise "
                      "--scale, or make the model less skewed",
                      options_.degree));
      window_start = drawn;
      window_missing = missing;
      options_.progress.status("generating", fmt::format("{} of {} edges", wanted - missing, wanted));
    }
  }

  Communicator comm_;
  const GeneratorOptions& options_;
  EdgeList& edges_;
  PairSampler sampler_;
  double exact_edges_;
  std::size_t first_row_ = 0;
  Buffer<VertexPair> batch_;
};

/// Reserves the columns once, with room for planted rows: pages that stay untouched cost nothing.
void reserve_rows(EdgeList& edges, double rows) {
  constexpr double kMostRows = 0x1p44;
  if (rows > kMostRows) throw std::bad_alloc();
  const auto room = static_cast<std::size_t>(rows * 1.0625);
  edges.source.reserve(room);
  edges.target.reserve(room);
  if (edges.weighted) edges.weight.reserve(room);
  if (edges.timed) edges.time.reserve(room);
}

/// This rank's share of the vertices, with `kTargetBit` on a bipartite graph's targets.
Buffer<VertexId> list_vertices(const Communicator& comm, const GeneratorOptions& options) {
  const Share share = even_share(std::uint64_t{1} << options.scale, comm);
  Buffer<VertexId> ids(share.size());
  std::iota(ids.begin(), ids.end(), share.first);
  if (options.kind != GraphKind::bipartite) return ids;
  for (VertexId& id : ids) id |= id >= first_target(options) ? kTargetBit : 0;
  return ids;
}

/// Collective. A declaration names a source, so a bipartite graph declares only the targets that no row
/// names.
void drop_named_targets(const Communicator& comm, const EdgeList& edges, Buffer<VertexId>& vertices) {
  const std::vector<VertexId> ends =
      comm.gather_all(std::array<VertexId, 1>{comm.sum_before(vertices.size()) + vertices.size()});
  const Router router(comm, edges.size(), [&](std::size_t row) {
    return std::upper_bound(ends.begin(), ends.end(), edges.target[row]) - ends.begin();
  });
  const VertexId first = ends[static_cast<std::size_t>(comm.rank())] - vertices.size();
  for (const VertexId target : router.send(edges.target)) vertices[target - first] = kNamedBit;
  vertices.erase(std::remove(vertices.begin(), vertices.end(), kNamedBit), vertices.end());
  std::transform(vertices.begin(), vertices.end(), vertices.begin(), without_role);
}

std::vector<Plant> scheduled_plants(const GeneratorOptions& options) {
  std::vector<Plant> plants = options.plants;
  for (Plant& plant : plants) {
    if (!plant.appearances.empty()) continue;
    for (std::uint32_t snapshot = 0; snapshot < options.snapshots; ++snapshot) {
      plant.appearances.push_back(
          {static_cast<double>(snapshot), options.profile.empty() ? 1 : options.profile[snapshot]});
    }
  }
  return plants;
}

}  // namespace

GeneratedGraph generate_graph(const Communicator& comm, const GeneratorOptions& options) {
  check_options(options);
  GeneratedGraph result;
  EdgeList& edges = result.edges;
  edges.weighted = options.weighted;
  edges.timed = options.snapshots > 0;
  const std::uint32_t snapshots = std::max(options.snapshots, 1U);
  SnapshotDrawer drawer(comm, options, edges);
  agree(comm, [&] { reserve_rows(edges, drawer.most_local_rows() * snapshots); });
  for (std::uint32_t snapshot = 0; snapshot < snapshots; ++snapshot) drawer.append(snapshot);

  Buffer<VertexId> vertices = agree(comm, [&] { return list_vertices(comm, options); });
  const std::vector<Plant> plants = scheduled_plants(options);
  if (std::any_of(plants.begin(), plants.end(), [](const Plant& plant) { return plant.top_share != 1; })) {
    if (options.kind != GraphKind::bipartite) edges.declared = vertices;
    result.planted = plant_sets(comm, edges, plants, options.seed, options.kind);
  } else {
    result.planted = plant_sets_among(comm, edges, vertices, plants, options.seed, options.kind);
  }
  if (options.kind == GraphKind::bipartite) drop_named_targets(comm, edges, vertices);
  edges.declared = std::move(vertices);
  return result;
}

std::uint32_t category_of(const GeneratorOptions& options, VertexId vertex) {
  const VertexId within_side = vertex % (VertexId{1} << side_scale(options));
  return static_cast<std::uint32_t>(within_side % options.categories);
}

}  // namespace residua

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <memory>

#include "core/error.hpp"
#include "core/homes.hpp"
#include "graph/halo.hpp"
#include "model/noise/corruption_channel.hpp"

namespace residua {
namespace {

constexpr double kUsualSeeds = 100;
constexpr double kMostSeedShare = 0.1;

template <class IsMissing>
EdgeErrors missing_where(const Graph& graph, const IsMissing& is_missing) {
  EdgeErrors errors(graph);
  for_each_edge(graph, [&](LocalId vertex, LocalId other, std::uint64_t entry) {
    errors.missing[entry] = is_missing(vertex, other) ? 1 : 0;
  });
  return errors;
}

/// Uniform in [0, 1), and independent of the lot of the way back.
double link_lot(const Graph& graph, RandomKey key, LocalId from, LocalId to) {
  return key.branch(graph.ids[from]).stream(graph.ids[to]).uniform();
}

double vertex_lot(const Graph& graph, RandomKey key, LocalId vertex) {
  return key.stream(identity_of(graph, graph.ids[vertex])).uniform();
}

double complement(double probability) { return 1 - probability; }

/// A breadth-first search from the vertices of lowest lot, along links in either direction.
class Snowball {
 public:
  Snowball(const Graph& graph, bool induced, ChannelKeys keys)
      : graph_(graph), halo_(graph), induced_(induced), keys_(keys) {}

  /// Collective.
  void choose_seeds(double count) {
    const double guess = count / static_cast<double>(graph_.counts.connected);
    seed_share_ = search_for({count, 0, guess, 1}, [&](double share) {
      seed_share_ = share;
      double seeds = 0;
      for (LocalId vertex = 0; vertex < graph_.owned(); ++vertex) seeds += is_seed(vertex) ? 1 : 0;
      return graph_.comm.sum(seeds);
    });
  }

  /// Doubles the seeds while they are few, and adds more gently as they near all vertices.
  void add_seeds() {
    seed_share_ = std::max(seed_share_ * (2 - seed_share_), 1 / static_cast<double>(graph_.counts.connected));
  }

  /// Collective. Each link is passed over with probability `skipped`.
  [[nodiscard]] EdgeErrors errors(double skipped) const {
    const Buffer<std::uint8_t> reached = reach(skipped);
    return missing_where(graph_, [&](LocalId vertex, LocalId other) {
      if (induced_) return reached[vertex] == 0 || reached[other] == 0;
      return !(reached[vertex] != 0 && follows(vertex, other, skipped)) &&
             !(reached[other] != 0 && follows(other, vertex, skipped));
    });
  }

 private:
  [[nodiscard]] bool is_seed(LocalId vertex) const {
    return graph_.degree(vertex) > 0 && vertex_lot(graph_, keys_.vertices, vertex) < seed_share_;
  }

  [[nodiscard]] bool follows(LocalId from, LocalId to, double skipped) const {
    return link_lot(graph_, keys_.edges, from, to) >= skipped;
  }

  /// Collective. By local id. Each rank goes as far as it can among its own vertices between exchanges.
  [[nodiscard]] Buffer<std::uint8_t> reach(double skipped) const {
    Buffer<std::uint8_t> reached(graph_.ids.size(), 0);
    Buffer<LocalId> open;
    Buffer<VertexId> abroad;
    const auto visit = [&](LocalId vertex) {
      if (std::exchange(reached[vertex], 1) != 0) return;
      vertex < graph_.owned() ? open.push_back(vertex) : abroad.push_back(graph_.ids[vertex]);
    };
    for (LocalId vertex = 0; vertex < graph_.owned(); ++vertex) {
      if (is_seed(vertex)) visit(vertex);
    }
    while (graph_.comm.any(!open.empty())) {
      while (!open.empty()) {
        for (const LocalId vertex : std::exchange(open, {})) spread(vertex, skipped, reached, visit);
      }
      const Buffer<VertexId> arrivals =
          route_home(graph_.comm, abroad.size(), [&](std::size_t item) { return abroad[item]; }).send(abroad);
      abroad.clear();
      for (const VertexId id : arrivals) visit(*graph_.find_owned(id));
    }
    reached.resize(graph_.owned());
    halo_.extend(reached);
    return reached;
  }

  template <class Visit>
  void spread(LocalId vertex, double skipped, const Buffer<std::uint8_t>& reached, const Visit& visit) const {
    if (graph_.kind == GraphKind::directed) {
      if (const auto twin = graph_.find_owned(graph_.ids[vertex] ^ kTargetBit)) visit(*twin);
    }
    for (const LocalId other : graph_.neighbours(vertex)) {
      if (reached[other] == 0 && follows(vertex, other, skipped)) visit(other);
    }
  }

  const Graph& graph_;
  Halo halo_;
  bool induced_;
  ChannelKeys keys_;
  double seed_share_ = 0;
};

}  // namespace

Channel deletion_channel(const Graph& graph, const CorruptionOptions& options, ChannelKeys keys) {
  return {options.error, 1, [&graph, keys](double missed) {
            return missing_where(graph, [&](LocalId vertex, LocalId other) {
              return link_lot(graph, keys.edges, vertex, other) < missed;
            });
          }};
}

Channel vertex_channel(const Graph& graph, const CorruptionOptions& options, ChannelKeys keys) {
  const auto errors = [&graph, keys](double missed) {
    return missing_where(graph, [&](LocalId vertex, LocalId other) {
      return std::min(vertex_lot(graph, keys.vertices, vertex), vertex_lot(graph, keys.vertices, other)) <
             missed;
    });
  };
  return {1 - std::sqrt(1 - options.error), 1, errors, complement};
}

Channel snowball_channel(const Graph& graph, const CorruptionOptions& options, ChannelKeys keys) {
  const auto snowball = std::make_shared<Snowball>(graph, options.induced, keys);
  const double usual =
      std::min(kUsualSeeds, std::ceil(kMostSeedShare * static_cast<double>(graph.counts.connected)));
  snowball->choose_seeds(options.seeds > 0 ? static_cast<double>(options.seeds) : usual);
  const auto least_error = [&] { return count_errors(graph, snowball->errors(0)).error(); };
  for (double least = least_error(); least > options.error; least = least_error()) {
    require_input(
        options.seeds == 0,
        fmt::format("--seeds {} miss {:.3g} of the edges even if every link is followed; give more, "
                    "drop the flag, or raise --error",
                    options.seeds, least));
    snowball->add_seeds();
  }
  return {std::sqrt(options.error), 1, [snowball](double skipped) { return snowball->errors(skipped); },
          complement};
}

}  // namespace residua

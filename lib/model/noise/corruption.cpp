#include "model/noise/corruption.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cmath>

#include "core/error.hpp"
#include "graph/edges.hpp"
#include "model/noise/corruption_channel.hpp"

namespace residua {
namespace {

/// The calibration stops this near to the errors asked for, as a share of them.
constexpr double kAim = 0.0025;

/// One hub, or one link to a large component, can carry the error past the aim in a single step. If that
/// leaves it further off than this, as a share of the edges, the random numbers are drawn again.
constexpr double kAccepted = 0.005;
constexpr std::uint64_t kAttempts = 8;

struct MechanismRow {
  std::string_view name;
  std::string_view parameter;
  Channel (*open)(const Graph&, const CorruptionOptions&, ChannelKeys);
};

constexpr std::array kMechanisms = {
    MechanismRow{"deletion", "the probability of missing an edge", deletion_channel},
    MechanismRow{"uniform", "pairs drawn", flip_channel},
    MechanismRow{"degree", "pairs drawn", flip_channel},
    MechanismRow{"vertex", "the probability of sampling a vertex", vertex_channel},
    MechanismRow{"snowball", "the probability of following a link", snowball_channel},
    MechanismRow{"similarity", "the width of the kernel", similarity_channel},
};

const MechanismRow& row_of(Mechanism mechanism) {
  return kMechanisms.at(static_cast<std::size_t>(mechanism));
}

struct Nearest {
  EdgeErrors errors;
  ErrorCounts counts;
  double parameter = 0;
  double distance = HUGE_VAL;  ///< In edges, from the errors asked for.
};

/// Collective.
Nearest calibrate_errors(const Graph& graph, const CorruptionOptions& options) {
  const MechanismRow& mechanism = row_of(options.mechanism);
  const auto edges = static_cast<double>(graph.counts.edges);
  const double wanted = options.error * edges;
  Nearest nearest{EdgeErrors(graph), {graph.counts.edges}};
  if (wanted == 0) return nearest;
  for (std::uint64_t attempt = 0; attempt < kAttempts; ++attempt) {
    const RandomKey key = RandomKey(options.seed, mechanism.name).branch(attempt);
    const Channel channel = mechanism.open(graph, options, {key.branch(0), key.branch(1 + options.snapshot)});
    search_for({wanted, std::max(0.5, kAim * wanted), channel.guess, channel.most}, [&](double strength) {
      EdgeErrors errors = channel.errors(strength);
      const ErrorCounts counts = count_errors(graph, errors);
      const auto made = static_cast<double>(counts.missing + counts.spurious);
      if (std::abs(made - wanted) < nearest.distance)
        nearest = {std::move(errors), counts, channel.parameter(strength), std::abs(made - wanted)};
      return made;
    });
    if (nearest.distance <= std::max(0.5, kAccepted * edges)) break;
  }
  return nearest;
}

EdgeList observed_rows(const Graph& graph, const EdgeErrors& errors) {
  EdgeList rows;
  rows.weighted = graph.weighted;
  const std::size_t most = errors.missing.size() + errors.spurious.size();
  rows.source.reserve(most);
  rows.target.reserve(most);
  for_each_edge(graph, [&](LocalId vertex, LocalId other, std::uint64_t entry) {
    if (errors.missing[entry] == 0)
      add_edge(rows, graph.ids[vertex], graph.ids[other], graph.adjacency->weight(entry));
  });
  for (const ValuedPair& pair : errors.spurious) add_edge(rows, pair.first, pair.second, pair.value);
  rows.declared = declared_vertices(graph);
  return rows;
}

}  // namespace

std::vector<std::string> mechanism_names() {
  std::vector<std::string> names;
  for (const MechanismRow& mechanism : kMechanisms) names.emplace_back(mechanism.name);
  return names;
}

std::string_view name_of(Mechanism mechanism) { return row_of(mechanism).name; }
std::string_view parameter_of(Mechanism mechanism) { return row_of(mechanism).parameter; }

Mechanism mechanism_named(std::string_view name) {
  const auto* found = std::find_if(kMechanisms.begin(), kMechanisms.end(),
                                   [&](const MechanismRow& each) { return each.name == name; });
  require_input(found != kMechanisms.end(), fmt::format("--mechanism: \"{}\" is not one of {}", name,
                                                        fmt::join(mechanism_names(), ", ")));
  return static_cast<Mechanism>(found - kMechanisms.begin());
}

Observation corrupt_graph(const Graph& graph, const CorruptionOptions& options) {
  const Nearest nearest = calibrate_errors(graph, options);
  return {observed_rows(graph, nearest.errors), nearest.counts, nearest.parameter};
}

}  // namespace residua

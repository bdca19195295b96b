#pragma once

#include <cstdint>
#include <functional>
#include <limits>

#include "core/random.hpp"
#include "graph/edges.hpp"
#include "model/noise/corruption.hpp"

namespace residua {

// What the mechanisms of `corrupt_graph` share.

struct ValuedPair {
  static constexpr std::uint64_t kNoEdge = std::numeric_limits<std::uint64_t>::max();

  VertexId first;
  VertexId second;
  double value;
  std::uint64_t entry = kNoEdge;  ///< Where the graph has this pair as an edge.
};

/// Collective. Takes pairs of the graph's vertices to their leading ends, which come first, and finds their
/// entries. Loops are dropped, and of a pair's copies the one of least value stays.
Buffer<ValuedPair> place_pairs(const Graph& graph, Buffer<ValuedPair> pairs);

/// How an observation differs from the edges that this rank leads.
struct EdgeErrors {
  explicit EdgeErrors(const Graph& graph) : missing(graph.adjacency->columns.size(), 0) {}

  Buffer<std::uint8_t> missing;  ///< By entry.
  Buffer<ValuedPair> spurious;   ///< The values are weights.
};

/// Collective.
ErrorCounts count_errors(const Graph& graph, const EdgeErrors& errors);

/// Where a count that grows with a number from 0 to `most` should end up.
struct Aim {
  double count;
  double tolerance;
  double guess;
  double most;
};

/// The number at which `count_at` came nearest to the aim, by a safeguarded secant search.
double search_for(const Aim& aim, const std::function<double(double)>& count_at);

/// A mechanism whose random numbers are fixed. It refers to the graph.
struct Channel {
  double guess;  ///< Of the strength that gives the error asked for.
  double most;
  /// Collective. The errors grow with the strength.
  std::function<EdgeErrors(double strength)> errors;
  std::function<double(double strength)> parameter = [](double strength) { return strength; };
};

struct ChannelKeys {
  RandomKey vertices;
  RandomKey edges;
};

// Each is collective.
Channel deletion_channel(const Graph& graph, const CorruptionOptions& options, ChannelKeys keys);
Channel vertex_channel(const Graph& graph, const CorruptionOptions& options, ChannelKeys keys);
Channel snowball_channel(const Graph& graph, const CorruptionOptions& options, ChannelKeys keys);
Channel flip_channel(const Graph& graph, const CorruptionOptions& options, ChannelKeys keys);
Channel similarity_channel(const Graph& graph, const CorruptionOptions& options, ChannelKeys keys);

}  // namespace residua

#pragma once

#include <cstdint>
#include <functional>
#include <limits>

#include "core/random.hpp"
#include "model/corruption.hpp"

namespace residua {

// What the mechanisms of `corrupt_graph` share. An edge belongs to its leading end, on that end's home rank.

/// The source leads, or in an undirected graph the lower id.
inline bool leads(GraphKind kind, VertexId end, VertexId other) {
  return kind == GraphKind::undirected ? end < other : !is_target(end);
}

/// Calls `visit(vertex, other, entry)` once for each edge that this rank leads.
template <class Visit>
void for_each_edge(const Graph& graph, const Visit& visit) {
  const Adjacency& rows = *graph.adjacency;
  for (LocalId vertex = 0; vertex < graph.owned(); ++vertex) {
    for (std::uint64_t entry = rows.offsets[vertex]; entry < rows.offsets[vertex + 1]; ++entry) {
      const LocalId other = rows.columns[entry];
      if (leads(graph.kind, graph.ids[vertex], graph.ids[other])) visit(vertex, other, entry);
    }
  }
}

/// The id that stands for a vertex in what is drawn for it: both roles in a directed graph share one.
inline VertexId identity_of(const Graph& graph, VertexId id) {
  return graph.kind == GraphKind::directed ? without_role(id) : id;
}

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

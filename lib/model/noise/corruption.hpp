#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "graph/graph.hpp"

namespace residua {

/// The ways of Miller et al. in which an observation of a graph goes wrong.
enum class Mechanism {
  deletion,    ///< Edges are missed at random.
  uniform,     ///< Pairs are flipped, each as likely as any other.
  degree,      ///< Pairs are flipped in proportion to the product of their degrees.
  vertex,      ///< Only the edges among a random sample of the vertices are seen.
  snowball,    ///< Links are followed at random from a few seeds.
  similarity,  ///< An end of an edge is mistaken for a vertex with similar features.
};

/// In the order of `Mechanism`.
std::vector<std::string> mechanism_names();
std::string_view name_of(Mechanism mechanism);

/// An unknown name is a SharedError.
Mechanism mechanism_named(std::string_view name);

/// The same on every rank.
struct CorruptionOptions {
  Mechanism mechanism = Mechanism::deletion;
  double error = 0.2;  ///< Missing and spurious edges together, over the true ones; from 0 to 1.

  /// A snowball's seeds. 0 takes 100, or a tenth of a small graph, and more if they cannot reach enough.
  std::uint64_t seeds = 0;
  bool induced = false;  ///< A snowball sees all edges among the vertices it reaches, followed or not.

  std::uint64_t seed = 1;
  /// Snapshots of one graph have errors of their own, but share what was drawn for the vertices.
  std::uint32_t snapshot = 0;
};

/// Totals over all ranks.
struct ErrorCounts {
  std::uint64_t true_edges = 0;
  std::uint64_t missing = 0;
  std::uint64_t spurious = 0;

  [[nodiscard]] double error() const {
    return true_edges == 0 ? 0 : static_cast<double>(missing + spurious) / static_cast<double>(true_edges);
  }
};

struct Observation {
  EdgeList edges;  ///< Distinct, without loops. It declares the graph's vertices, seen or not.
  ErrorCounts counts;
  /// Where the calibration ended: a probability, a number of draws, or the width of the similarity kernel.
  double parameter = 0;
};

/// What `Observation::parameter` is, in words.
std::string_view parameter_of(Mechanism mechanism);

/// Collective. An observation that depends on the graph and the options, but not on the ranks. The random
/// numbers are fixed first, and the mechanism's parameter is then turned until the error that results is the
/// one asked for, or the nearest that a graph too small for that allows. Each turn is a pass over the edges.
/// Edges keep their weights, and an invented one takes that of a random true one.
Observation corrupt_graph(const Graph& graph, const CorruptionOptions& options);

}  // namespace residua

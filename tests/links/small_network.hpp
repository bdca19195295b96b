#pragma once

#include <cstddef>
#include <cstdint>
#include <string>
#include <vector>

#include "links/scorer.hpp"

namespace residua::links {

using Matrix = std::vector<std::vector<double>>;

Matrix filled(std::size_t size, double value = 0);

/// A whole small graph with its history, the same on every rank. Vertices go by their index, and the ids
/// that they have in a `Network` are up to `scrambled`.
struct SmallNetwork {
  struct Row {
    std::size_t from;
    std::size_t to;
    double weight;
    double age;
  };

  /// Uniform rows with repeats, whose last vertex has no link and whose last but two and one have only
  /// theirs.
  static SmallNetwork random(GraphKind kind, bool weighted, std::size_t size, std::size_t rows,
                             std::uint64_t seed);

  /// Symmetric unless the graph is directed.
  [[nodiscard]] Matrix weights() const;
  [[nodiscard]] bool joins(const Row& row, std::size_t from, std::size_t to) const;
  [[nodiscard]] SmallNetwork without(std::size_t from, std::size_t to) const;

  /// The odd vertices of a bipartite graph are its targets.
  [[nodiscard]] bool on_target_side(std::size_t vertex) const {
    return kind == GraphKind::bipartite && vertex % 2 == 1;
  }
  /// Whether the two make a pair for a job on these sides.
  [[nodiscard]] bool pairs_up(std::size_t from, std::size_t to, Sides sides) const;

  [[nodiscard]] VertexId id(std::size_t vertex) const;
  [[nodiscard]] std::size_t index_of(VertexId id) const;
  [[nodiscard]] Pair pair(std::size_t from, std::size_t to) const;

  /// Collective.
  [[nodiscard]] Evidence evidence() const;

  /// For the trace of a failure.
  [[nodiscard]] std::string describe(const ScoreOptions& options) const;

  GraphKind kind = GraphKind::undirected;
  bool weighted = false;
  std::size_t size = 0;
  std::vector<Row> rows = {};
  bool scrambled = false;
};

}  // namespace residua::links

#pragma once

#include <cstdint>
#include <vector>

#include "graph/graph.hpp"
#include "graph/time_grid.hpp"

namespace residua {

/// Stands for some rows of an input, whatever their order and their ranks. Digests of disjoint rows add up.
struct RowDigest {
  std::uint64_t rows = 0;
  std::uint64_t hash = 0;

  RowDigest& operator+=(RowDigest other) { return *this = {rows + other.rows, hash + other.hash}; }
  friend bool operator==(RowDigest a, RowDigest b) { return a.rows == b.rows && a.hash == b.hash; }
};

/// The rows of a timed input by snapshot. All but `rows` is the same on every rank.
struct SnapshotRows {
  std::vector<EdgeList> rows;      ///< This rank's share, without times or declared vertices.
  std::vector<RowDigest> digests;  ///< Of `rows`.
  std::vector<double> latest;      ///< The last time among `rows`, if there are any.
  std::vector<RowDigest> skipped;  ///< Of the rows left out.
};

/// Collective. Sorts rows into the first `count` snapshots of a grid, which must hold them all. Rows with
/// times up to `skip_until` are left out. No row changes rank, and memory grows by one column.
SnapshotRows cut_into_snapshots(const Communicator& comm, EdgeList edges, const TimeGrid& grid,
                                std::uint32_t count, double skip_until);

/// Rows from which `build_graph` makes the graph again: each edge on one rank, and no isolated vertices.
EdgeList rows_of(const Graph& graph);

}  // namespace residua

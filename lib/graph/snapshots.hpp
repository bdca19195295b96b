#pragma once

#include <cstdint>

#include "graph/graph.hpp"
#include "graph/row_spool.hpp"
#include "graph/time_grid.hpp"

namespace residua {

/// Stands for some rows of an input, whatever their order and their ranks. Digests of disjoint rows add up.
struct RowDigest {
  std::uint64_t rows = 0;
  std::uint64_t hash = 0;

  RowDigest& operator+=(RowDigest other) { return *this = {rows + other.rows, hash + other.hash}; }
  friend bool operator==(RowDigest a, RowDigest b) { return a.rows == b.rows && a.hash == b.hash; }
};

/// The rows of one snapshot. All but `rows` is the same on every rank.
struct SnapshotRows {
  EdgeList rows;      ///< This rank's share, without times.
  RowDigest digest;   ///< Of `rows`.
  double latest = 0;  ///< The last time among `rows`, if there are any.
  RowDigest skipped;  ///< Of the rows left out.
};

/// Collective. Takes a snapshot's rows out of a spool that holds no earlier ones. Rows with times up to
/// `skip_until` are left out. No row changes rank.
SnapshotRows take_snapshot(const Communicator& comm, RowSpool& spool, const TimeGrid& grid,
                           std::uint32_t index, double skip_until);

/// The vertices that spooled rows name, in their roles, ascending. Memory follows the vertices.
Buffer<VertexId> vertices_in(const RowSpool& spool, GraphKind kind);

}  // namespace residua

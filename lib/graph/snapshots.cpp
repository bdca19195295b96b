#include "graph/snapshots.hpp"

#include <algorithm>
#include <array>
#include <limits>

#include "core/bits.hpp"
#include "core/error.hpp"
#include "graph/counts.hpp"
#include "graph/id_index.hpp"

namespace residua {
namespace {

RowDigest digest_of(const EdgeList& edges) {
  RowDigest digest{edges.size(), 0};
  for (std::size_t row = 0; row < edges.size(); ++row) {
    const std::uint64_t weight = edges.weighted ? bits_of(edges.weight[row]) : 0;
    const std::uint64_t when = mix_bits(mix_bits(bits_of(edges.time[row])) + weight);
    digest.hash += mix_bits(mix_bits(when + edges.source[row]) + edges.target[row]);
  }
  return digest;
}

}  // namespace

SnapshotRows take_snapshot(const Communicator& comm, RowSpool& spool, const TimeGrid& grid,
                           std::uint32_t index, double skip_until) {
  const auto is_due = [&](double time) { return grid.snapshot_of(time) <= index; };
  SnapshotRows taken;
  agree(comm, [&] {
    EdgeList skipped;
    spool.take_back([&](double time) { return time <= skip_until && is_due(time); }, skipped);
    taken.skipped = digest_of(skipped);
  });
  agree(comm, [&] { spool.take_back(is_due, taken.rows); });
  const RowDigest mine = digest_of(taken.rows);
  std::array sums = {mine.rows, mine.hash, taken.skipped.rows, taken.skipped.hash};
  comm.sum_each(sums);
  taken.digest = {sums[0], sums[1]};
  taken.skipped = {sums[2], sums[3]};

  double latest = std::numeric_limits<double>::lowest();
  for (const double time : taken.rows.time) latest = std::max(latest, time);
  taken.latest = comm.max(latest);
  release(taken.rows.time);
  taken.rows.timed = false;
  return taken;
}

Buffer<VertexId> vertices_in(const RowSpool& spool, GraphKind kind) {
  Buffer<VertexId> ids;
  std::size_t distinct = 0;
  spool.for_each_batch([&](EdgeList rows) {
    GraphCounts dropped;
    clean_rows(rows, kind, dropped);
    for (const Buffer<VertexId>* more : {&rows.source, &rows.target, &rows.declared})
      ids.insert(ids.end(), more->begin(), more->end());
    if (ids.size() < 2 * distinct) return;
    ids = IdIndex({ids}).distinct();
    distinct = ids.size();
  });
  return IdIndex({ids}).distinct();
}

}  // namespace residua

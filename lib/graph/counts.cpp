#include "graph/counts.hpp"

#include <hwy/contrib/sort/vqsort.h>

#include <algorithm>
#include <cstring>

#include "core/exchange.hpp"
#include "graph/id_index.hpp"

namespace residua {
namespace {

/// Collective. `mix(key)` chooses the rank on which a key's copies meet.
template <class Key, class Mix>
std::uint64_t count_distinct(const Communicator& comm, Buffer<Key> keys, const Mix& mix) {
  if (comm.size() > 1) {
    keys = Router(comm, keys.size(), [&](std::size_t key) {
             return home_rank(mix(keys[key]), comm.size());
           }).send(keys);
  }
  hwy::Sorter()(keys.data(), keys.size(), hwy::SortAscending());
  std::uint64_t count = keys.empty() ? 0 : 1;
  for (std::size_t key = 1; key < keys.size(); ++key) {
    count += std::memcmp(&keys[key - 1], &keys[key], sizeof(Key)) != 0 ? 1 : 0;
  }
  return comm.sum(count);
}

std::uint64_t count_distinct(const Communicator& comm, Buffer<std::uint64_t> keys) {
  return count_distinct(comm, std::move(keys), [](std::uint64_t key) { return key; });
}

/// Collective. A pair of `small_ids` fits one word, and is packed in place.
std::uint64_t count_pairs(const Communicator& comm, EdgeList edges, bool small_ids) {
  Buffer<hwy::uint128_t> wide(small_ids ? 0 : edges.size());
  for (std::size_t row = 0; row < edges.size(); ++row) {
    const VertexId low = std::min(edges.source[row], edges.target[row]);
    const VertexId high = std::max(edges.source[row], edges.target[row]);
    if (small_ids) {
      edges.source[row] = low << 32 | high;
    } else {
      wide[row] = {low, high};
    }
  }
  release(edges.target);
  if (small_ids) return count_distinct(comm, std::move(edges.source));
  release(edges.source);
  return count_distinct(comm, std::move(wide),
                        [](const hwy::uint128_t& key) { return mix_bits(key.lo) + key.hi; });
}

}  // namespace

void clean_rows(EdgeList& edges, GraphKind kind, GraphCounts& counts) {
  const VertexId role = kind == GraphKind::undirected ? 0 : kTargetBit;
  std::size_t kept = 0;
  for (std::size_t row = 0; row < edges.size(); ++row) {
    const VertexId source = edges.source[row];
    const VertexId target = edges.target[row] | role;
    const bool loop = kind != GraphKind::bipartite && source == without_role(target);
    if (loop || (edges.weighted && edges.weight[row] == 0)) {
      ++(loop ? counts.loops : counts.weightless);
      edges.declared.push_back(source);
      if (!loop) edges.declared.push_back(target);
      continue;
    }
    if (kept != row || role != 0) {
      edges.source[kept] = source;
      edges.target[kept] = target;
      if (edges.weighted) edges.weight[kept] = edges.weight[row];
    }
    ++kept;
  }
  edges.source.resize(kept);
  edges.target.resize(kept);
  edges.weight.resize(edges.weighted ? kept : 0);
}

GraphCounts count_graph(const Communicator& comm, EdgeList edges, GraphKind kind) {
  GraphCounts counts;
  clean_rows(edges, kind, counts);
  counts.loops = comm.sum(counts.loops);
  counts.weightless = comm.sum(counts.weightless);

  Buffer<VertexId> ids = IdIndex({edges.source, edges.target, edges.declared}).distinct();
  const bool small_ids = comm.max(ids.empty() ? 0 : ids.back()) >> 32 == 0;
  if (kind == GraphKind::directed) std::transform(ids.begin(), ids.end(), ids.begin(), without_role);
  counts.vertices = count_distinct(comm, std::move(ids));

  const auto rows = comm.sum<std::uint64_t>(edges.size());
  counts.edges = count_pairs(comm, std::move(edges), small_ids);
  counts.repeats = rows - counts.edges;
  return counts;
}

}  // namespace residua

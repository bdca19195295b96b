#include "graph/counts.hpp"

#include <algorithm>
#include <optional>

#include "graph/distinct.hpp"
#include "graph/id_index.hpp"

namespace residua {
namespace {

constexpr bool is_loop(VertexId source, VertexId target, GraphKind kind) {
  return kind != GraphKind::bipartite && source == without_role(target);
}

/// Collective. The distinct ids in all ranks' lists, whatever their roles. Adds their bits to `bits`.
std::uint64_t count_ids(const Communicator& comm, std::initializer_list<Span<const VertexId>> lists,
                        VertexId& bits) {
  Buffer<VertexId> ids = IdIndex(lists).distinct();
  for (const VertexId id : ids) bits |= without_role(id);
  if (comm.size() == 1 && std::none_of(ids.begin(), ids.end(), is_target)) return ids.size();
  return DistinctKeys<1>(comm, ids.size(), {ids.data()}).count([&](std::size_t row, auto& key) {
    key = {mix_bits(without_role(ids[row]))};
    return true;
  });
}

/// Collective. The integer ids among those of the rows, unless they are too many to copy on some rank.
std::optional<Buffer<VertexId>> few_integers(const Communicator& comm, const EdgeList& edges) {
  const std::size_t most = edges.size() / 8 + edges.declared.size() + 64;
  Buffer<VertexId> integers;
  for (const Buffer<VertexId>* ids : {&edges.source, &edges.target, &edges.declared}) {
    for (const VertexId id : *ids) {
      if (is_named(id)) continue;
      integers.push_back(id);
      if (integers.size() > most) break;
    }
  }
  if (comm.any(integers.size() > most)) return std::nullopt;
  return integers;
}

/// Collective. Rows that are no edges still name their vertices.
std::uint64_t count_vertices(const Communicator& comm, EdgeList& edges, GraphKind kind, std::uint64_t named,
                             VertexId& bits) {
  Buffer<VertexId>& declared = edges.declared;
  if (kind == GraphKind::bipartite) {
    const auto targets = static_cast<std::size_t>(
        std::partition(declared.begin(), declared.end(), is_target) - declared.begin());
    std::transform(declared.begin(), declared.end(), declared.begin(), without_role);
    const std::uint64_t second_side = count_ids(comm, {edges.target, {declared.data(), targets}}, bits);
    return second_side +
           count_ids(comm, {edges.source, {declared.data() + targets, declared.size() - targets}}, bits);
  }
  if (const std::optional<Buffer<VertexId>> integers = named > 0 ? few_integers(comm, edges) : std::nullopt) {
    bits |= kNamedBit;
    return named + count_ids(comm, {*integers}, bits);
  }
  return count_ids(comm, {edges.source, edges.target, declared}, bits);
}

/// Collective. Uses up the rows, and adds those that are no edges to `counts`. A key is one word if both ids
/// fit it, and either way stands for one pair alone.
template <std::size_t Words>
std::uint64_t count_pairs(const Communicator& comm, EdgeList& edges, GraphKind kind, GraphCounts& counts) {
  const std::array<VertexId*, 2> ends = {edges.source.data(), edges.target.data()};
  std::array<VertexId*, Words> columns{};
  std::copy_n(ends.begin(), Words, columns.begin());
  const double* weights = edges.weighted ? edges.weight.data() : nullptr;
  return DistinctKeys<Words>(comm, edges.size(), columns).count([=, &counts](std::size_t row, auto& key) {
    const VertexId source = ends[0][row];
    const VertexId target = without_role(ends[1][row]);
    if (is_loop(source, target, kind) || (weights != nullptr && weights[row] == 0)) {
      ++(is_loop(source, target, kind) ? counts.loops : counts.weightless);
      return false;
    }
    const VertexId lesser = std::min(source, target);
    const VertexId first = kind == GraphKind::undirected ? lesser : source;
    const VertexId second = source ^ target ^ first;
    key.back() = first;
    key[0] = mix_bits(Words == 1 ? first << 32 | second : first * 0x9e3779b97f4a7c15 + second);
    return true;
  });
}

}  // namespace

void clean_rows(EdgeList& edges, GraphKind kind, GraphCounts& counts) {
  const VertexId role = kind == GraphKind::undirected ? 0 : kTargetBit;
  std::size_t kept = 0;
  for (std::size_t row = 0; row < edges.size(); ++row) {
    const VertexId source = edges.source[row];
    const VertexId target = edges.target[row] | role;
    const bool loop = is_loop(source, target, kind);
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

GraphCounts count_graph(const Communicator& comm, EdgeList edges, GraphKind kind, std::uint64_t named) {
  GraphCounts counts;
  VertexId bits = 0;
  counts.vertices = count_vertices(comm, edges, kind, named, bits);
  counts.edges = comm.any(bits >> 32 != 0) ? count_pairs<2>(comm, edges, kind, counts)
                                           : count_pairs<1>(comm, edges, kind, counts);
  counts.loops = comm.sum(counts.loops);
  counts.weightless = comm.sum(counts.weightless);
  counts.repeats = comm.sum<std::uint64_t>(edges.size()) - counts.loops - counts.weightless - counts.edges;
  return counts;
}

}  // namespace residua

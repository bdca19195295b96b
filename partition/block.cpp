#include "partition/block.hpp"

#include <algorithm>
#include <functional>
#include <numeric>

#include "core/homes.hpp"
#include "graph/halo.hpp"
#include "graph/id_index.hpp"

namespace residua {
namespace {

constexpr std::size_t kLookAhead = 16;

/// Collective. The parts of any vertices of the graph, which are given in ascending order.
using PartFinder = std::function<Parts(const Buffer<VertexId>& ids)>;

PartFinder ask_homes(const Graph& graph, const Parts& parts) {
  return [&](const Buffer<VertexId>& ids) {
    const Router router = route_home(graph.comm, ids.size(), [&](std::size_t item) { return ids[item]; });
    const Buffer<VertexId> asked = router.send(ids);
    Parts replies(asked.size());
    const std::vector<std::uint64_t>& starts = router.receive_starts();
    for (std::size_t rank = 0; rank + 1 < starts.size(); ++rank) {
      std::size_t vertex = 0;
      for (std::size_t request = starts[rank]; request < starts[rank + 1]; ++request) {
        vertex = gallop(graph.owned_ids(), vertex, asked[request]);
        replies[request] = parts[vertex];
      }
    }
    return router.reply(replies);
  };
}

Block hold_owned_vertices(const Graph& graph) {
  Block block{
      graph.comm, graph.weighted, {graph.owned_ids().begin(), graph.owned_ids().end()}, {}, {}, {}, {}, {},
      {}};
  block.degree.resize(graph.owned());
  for (LocalId vertex = 0; vertex < graph.owned(); ++vertex) block.degree[vertex] = graph.degree(vertex);
  block.strength.resize(graph.weighted ? graph.owned() : 0);
  for (LocalId vertex = 0; vertex < block.strength.size(); ++vertex)
    block.strength[vertex] = graph.strength(vertex);
  return block;
}

/// Moves the held vertices and their degrees to their parts.
void relocate_vertices(const Parts& parts, Block& block) {
  Router router(block.comm, parts.size(), [&](std::size_t vertex) { return parts[vertex]; });
  const Buffer<VertexId> arrivals = router.send(block.held);
  IdIndex index({arrivals});
  block.held = index.distinct();
  index.number(block.held);
  Buffer<LocalId> position(arrivals.size());
  std::transform(arrivals.begin(), arrivals.end(), position.begin(), [&](VertexId id) { return index[id]; });
  const auto relocate = [&](auto& values) {
    const auto arrived = router.send(values);
    values.resize(arrived.size());
    for (std::size_t arrival = 0; arrival < arrived.size(); ++arrival)
      values[position[arrival]] = arrived[arrival];
  };
  relocate(block.degree);
  if (block.weighted) relocate(block.strength);
  block.relocation = std::make_shared<Relocation>(Relocation{std::move(router), std::move(position)});
}

/// Carries one value for each of the graph's nonzeros to the rank that holds it, so that the rows, the
/// columns and the weights can travel and be numbered one after another.
class NonzeroRouter {
 public:
  /// `parts` is by local id.
  NonzeroRouter(const Graph& graph, Grid grid, const Parts& parts)
      : adjacency_(*graph.adjacency),
        row_shares_(graph.owned()),
        column_shares_(parts.size()),
        exchange_(graph.comm, count(grid, parts)) {}

  /// Collective. Sends `value(row, entry)`.
  template <class Value>
  [[nodiscard]] auto send(const Value& value) const {
    Buffer<decltype(value(0, 0))> grouped(exchange_.sent());
    std::vector<std::uint64_t> next = exchange_.send_starts();
    for_each([&](LocalId row, std::uint64_t entry, std::size_t holder) {
      grouped[next[holder]++] = value(row, entry);
    });
    decltype(grouped) arrivals(exchange_.received());
    exchange_.forward(grouped.data(), arrivals.data());
    return arrivals;
  }

 private:
  std::vector<std::uint64_t> count(Grid grid, const Parts& parts) {
    for (std::size_t vertex = 0; vertex < parts.size(); ++vertex) {
      const auto part = static_cast<int>(parts[vertex]);
      if (vertex < row_shares_.size()) row_shares_[vertex] = static_cast<std::uint32_t>(grid.holder(part, 0));
      column_shares_[vertex] = static_cast<std::uint32_t>(grid.holder(0, part));
    }
    std::vector<std::uint64_t> counts(static_cast<std::size_t>(grid.parts()));
    for_each([&](LocalId /*row*/, std::uint64_t /*entry*/, std::size_t holder) { ++counts[holder]; });
    return counts;
  }

  template <class Visit>
  void for_each(const Visit& visit) const {
    for (LocalId row = 0; row < adjacency_.rows(); ++row) {
      for (std::uint64_t entry = adjacency_.offsets[row]; entry < adjacency_.offsets[row + 1]; ++entry) {
        visit(row, entry, row_shares_[row] + column_shares_[adjacency_.columns[entry]]);
      }
    }
  }

  const Adjacency& adjacency_;
  /// A nonzero's holder is the sum of its row's share and its column's.
  Buffer<std::uint32_t> row_shares_;
  Buffer<std::uint32_t> column_shares_;
  Exchange exchange_;
};

/// Collective. The local number of each of `ids`. Those that are not held here are listed in `remote`.
Buffer<LocalId> number_vertices(const Block& block, const Buffer<VertexId>& ids, const PartFinder& find_parts,
                                RemoteVertices& remote) {
  const auto here = static_cast<std::uint32_t>(block.comm.rank());
  IdIndex index({block.held, ids});
  Buffer<VertexId> ordered;
  {
    const Buffer<VertexId> distinct = index.distinct();
    const Parts part_of = find_parts(distinct);
    remote.count_by_rank.assign(static_cast<std::size_t>(block.comm.size()), 0);
    for (const std::uint32_t part : part_of) ++remote.count_by_rank[part];
    remote.count_by_rank[here] = 0;
    std::vector<std::uint64_t> next(remote.count_by_rank.size());
    std::exclusive_scan(remote.count_by_rank.begin(), remote.count_by_rank.end(), next.begin(),
                        block.held.size());
    next[here] = 0;
    ordered.resize(distinct.size());
    for (std::size_t vertex = 0; vertex < distinct.size(); ++vertex)
      ordered[next[part_of[vertex]]++] = distinct[vertex];
  }
  index.number(ordered);
  remote.ids.assign(ordered.data() + block.held.size(), ordered.data() + ordered.size());
  release(ordered);
  Buffer<LocalId> numbers(ids.size());
  for (std::size_t entry = 0; entry < ids.size(); ++entry) {
    if (entry + kLookAhead < ids.size()) index.prefetch(ids[entry + kLookAhead]);
    numbers[entry] = index[ids[entry]];
  }
  return numbers;
}

/// Collective. Each function gives one of the arrays of this rank's nonzeros.
template <class Rows, class Columns, class Weights>
void assemble(Block& block, const PartFinder& find_parts, const Rows& rows, const Columns& columns,
              const Weights& weights) {
  Buffer<std::uint64_t> entries;
  {
    const Buffer<LocalId> column_of = number_vertices(block, columns(), find_parts, block.remote_columns);
    entries = rows();
    const Buffer<LocalId> row_of = number_vertices(block, entries, find_parts, block.remote_rows);
    std::transform(row_of.begin(), row_of.end(), column_of.begin(), entries.begin(), pack_entry);
  }
  const auto count = narrow<LocalId>(block.held.size() + block.remote_rows.ids.size());
  block.entries = std::make_shared<Adjacency>(
      compress(std::move(entries), block.weighted ? weights() : Buffer<double>(), count, false));
}

}  // namespace

Block distribute(const Graph& graph, Grid grid, const std::optional<Parts>& parts) {
  Block block = hold_owned_vertices(graph);
  if (!parts && grid.columns == 1) {
    block.remote_rows.count_by_rank.resize(static_cast<std::size_t>(graph.comm.size()));
    block.remote_columns = {{graph.ghost_ids().begin(), graph.ghost_ids().end()}, ghosts_per_rank(graph)};
    block.entries = graph.adjacency;
    return block;
  }
  const auto hash = [&](const Buffer<VertexId>& ids) { return hashed_parts(ids, grid.parts()); };
  if (parts) relocate_vertices(*parts, block);
  const NonzeroRouter router(graph, grid, parts ? with_ghosts(graph, *parts) : hash(graph.ids));
  const Adjacency& adjacency = *graph.adjacency;
  assemble(
      block, parts ? ask_homes(graph, *parts) : hash,
      [&] { return router.send([&](LocalId row, std::uint64_t /*entry*/) { return graph.ids[row]; }); },
      [&] {
        return router.send(
            [&](LocalId /*row*/, std::uint64_t entry) { return graph.ids[adjacency.columns[entry]]; });
      },
      [&] {
        return router.send([&](LocalId /*row*/, std::uint64_t entry) { return adjacency.weights[entry]; });
      });
  return block;
}

Block adopt_block(const Graph& graph, const Parts& parts, Nonzeros nonzeros) {
  Block block = hold_owned_vertices(graph);
  relocate_vertices(parts, block);
  assemble(
      block, ask_homes(graph, parts), [&] { return std::move(nonzeros.rows); },
      [&] { return std::move(nonzeros.columns); }, [&] { return std::move(nonzeros.weights); });
  return block;
}

}  // namespace residua

#include "partition/block.hpp"

#include <algorithm>
#include <numeric>

#include "graph/halo.hpp"
#include "graph/id_index.hpp"

namespace residua {
namespace {

/// The nonzeros that have arrived on a rank, each with the parts of its row and column.
struct Nonzeros {
  Buffer<VertexId> rows, columns;
  Buffer<std::uint32_t> row_parts, column_parts;
  Buffer<double> weights;
};

Parts homes_of(const Communicator& comm, Span<const VertexId> ids) {
  Parts homes(ids.size());
  for (std::size_t index = 0; index < ids.size(); ++index) {
    homes[index] = static_cast<std::uint32_t>(home_rank(ids[index], comm.size()));
  }
  return homes;
}

/// Moves the held vertices and their degrees to their parts.
void relocate_vertices(const Parts& parts, Block& block) {
  Router router(block.comm, parts.size(), [&](std::size_t vertex) { return parts[vertex]; });
  const Buffer<VertexId> arrivals = router.send(block.held);

  IdIndex index({arrivals});
  block.held = index.distinct();
  index.number(block.held);
  Buffer<LocalId> position(arrivals.size());
  for (std::size_t arrival = 0; arrival < arrivals.size(); ++arrival)
    position[arrival] = index[arrivals[arrival]];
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

/// `parts` is by local id.
Nonzeros send_nonzeros(const Graph& graph, Grid grid, const Parts& parts) {
  const Adjacency& adjacency = *graph.adjacency;
  Buffer<LocalId> row_of(adjacency.columns.size());
  for (LocalId row = 0; row < adjacency.rows(); ++row) {
    std::fill_n(row_of.data() + adjacency.offsets[row], adjacency.length(row), row);
  }
  const Router router(graph.comm, row_of.size(), [&](std::size_t entry) {
    return grid.holder(static_cast<int>(parts[row_of[entry]]),
                       static_cast<int>(parts[adjacency.columns[entry]]));
  });
  const auto send = [&](const auto& by_vertex, const Buffer<LocalId>& vertex_of) {
    return router.send_each([&](std::size_t entry) { return by_vertex[vertex_of[entry]]; });
  };
  return {send(graph.ids, row_of), send(graph.ids, adjacency.columns), send(parts, row_of),
          send(parts, adjacency.columns), graph.weighted ? router.send(adjacency.weights) : Buffer<double>()};
}

/// Replaces each of `ids` by its local number, and returns those that are not held here.
RemoteVertices number_vertices(const Block& block, Buffer<VertexId>& ids,
                               const Buffer<std::uint32_t>& parts) {
  const auto here = static_cast<std::uint32_t>(block.comm.rank());
  IdIndex index({block.held, ids});
  const Buffer<VertexId> distinct = index.distinct();
  index.number(distinct);
  Parts part_of(distinct.size(), here);
  for (std::size_t entry = 0; entry < ids.size(); ++entry) {
    ids[entry] = index[ids[entry]];
    part_of[ids[entry]] = parts[entry];
  }
  RemoteVertices remote{Buffer<VertexId>(distinct.size() - block.held.size()),
                        std::vector<std::uint64_t>(static_cast<std::size_t>(block.comm.size()))};
  for (const std::uint32_t part : part_of) remote.count_by_rank[part] += part == here ? 0 : 1;
  std::vector<std::uint64_t> next(remote.count_by_rank.size());
  std::exclusive_scan(remote.count_by_rank.begin(), remote.count_by_rank.end(), next.begin(),
                      block.held.size());
  next[here] = 0;
  Buffer<LocalId> number(distinct.size());
  for (std::size_t vertex = 0; vertex < distinct.size(); ++vertex) {
    number[vertex] = static_cast<LocalId>(next[part_of[vertex]]++);
    if (part_of[vertex] != here) remote.ids[number[vertex] - block.held.size()] = distinct[vertex];
  }
  for (VertexId& id : ids) id = number[id];
  return remote;
}

void assemble(Nonzeros nonzeros, Block& block) {
  block.remote_rows = number_vertices(block, nonzeros.rows, nonzeros.row_parts);
  release(nonzeros.row_parts);
  block.remote_columns = number_vertices(block, nonzeros.columns, nonzeros.column_parts);
  release(nonzeros.column_parts);
  for (std::size_t entry = 0; entry < nonzeros.rows.size(); ++entry) {
    nonzeros.rows[entry] =
        pack_entry(static_cast<LocalId>(nonzeros.rows[entry]), static_cast<LocalId>(nonzeros.columns[entry]));
  }
  release(nonzeros.columns);
  const auto rows = narrow<LocalId>(block.held.size() + block.remote_rows.ids.size());
  block.entries = std::make_shared<Adjacency>(
      compress(std::move(nonzeros.rows), std::move(nonzeros.weights), rows, false));
}

}  // namespace

Block distribute(const Graph& graph, Grid grid, const std::optional<Parts>& parts) {
  const Communicator& comm = graph.comm;
  Block block{comm, graph.weighted, {graph.owned_ids().begin(), graph.owned_ids().end()}, {}, {}, {}, {}, {},
              {}};
  block.degree.resize(graph.owned());
  for (LocalId vertex = 0; vertex < graph.owned(); ++vertex) block.degree[vertex] = graph.degree(vertex);
  block.strength.resize(graph.weighted ? graph.owned() : 0);
  for (LocalId vertex = 0; vertex < block.strength.size(); ++vertex)
    block.strength[vertex] = graph.strength(vertex);

  if (parts) {
    relocate_vertices(*parts, block);
    Parts extended = *parts;
    Halo(graph).extend(extended);
    assemble(send_nonzeros(graph, grid, extended), block);
  } else if (grid.columns > 1) {
    assemble(send_nonzeros(graph, grid, homes_of(comm, graph.ids)), block);
  } else {
    block.remote_rows.count_by_rank.resize(static_cast<std::size_t>(comm.size()));
    block.remote_columns = {{graph.ghost_ids().begin(), graph.ghost_ids().end()}, ghosts_per_rank(graph)};
    block.entries = graph.adjacency;
  }
  return block;
}

}  // namespace residua

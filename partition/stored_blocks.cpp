#include "partition/stored_blocks.hpp"

#include <algorithm>
#include <cmath>

#include "core/bits.hpp"
#include "core/error.hpp"
#include "graph/edges.hpp"
#include "io/input_files.hpp"
#include "io/read_graph.hpp"
#include "io/store.hpp"
#include "io/write_graph.hpp"
#include "partition/saved.hpp"
#include "partition/slabs.hpp"

namespace residua {
namespace {

constexpr const char* kBlocks = "blocks/nonzeros";
constexpr const char* kHomes = "blocks/home_edges";
constexpr const char* kKind = "blocks/kind";

/// Each edge once, and the isolated vertices.
EdgeList list_edges(const Graph& graph) {
  EdgeList edges;
  edges.weighted = graph.weighted;
  edges.source.reserve(graph.adjacency->columns.size());
  edges.target.reserve(graph.adjacency->columns.size());
  for (LocalId vertex = 0; vertex < graph.owned(); ++vertex) {
    const VertexId row = graph.ids[vertex];
    if (graph.degree(vertex) == 0) edges.declared.push_back(identity_of(graph, row));
    for (std::uint64_t entry = graph.adjacency->offsets[vertex]; entry < graph.adjacency->offsets[vertex + 1];
         ++entry) {
      const VertexId column = graph.ids[graph.adjacency->columns[entry]];
      // Either end lists half of its edges, so that a hub's rank does not list them all.
      const bool forward = leads(graph.kind, row, column);
      if (forward != (mix_bits(row ^ column) % 2 == 0)) continue;
      add_edge(edges, forward ? row : column, forward ? column : row, graph.adjacency->weight(entry));
    }
  }
  return edges;
}

Slabs blocks_of(const Graph& graph, Grid grid, const Parts& parts) {
  const Parts part_of = with_ghosts(graph, parts);
  return {graph, grid.parts(), [&](LocalId row, LocalId column) {
            return static_cast<std::uint32_t>(
                grid.holder(static_cast<int>(part_of[row]), static_cast<int>(part_of[column])));
          }};
}

Slabs home_edges_of(const Graph& graph, int ranks) {
  return {graph, ranks, [&](LocalId row, LocalId column) {
            const int home = home_rank(graph.ids[row], ranks);
            const bool repeat =
                home == home_rank(graph.ids[column], ranks) && graph.ids[row] > graph.ids[column];
            return repeat ? Slabs::kNone : static_cast<std::uint32_t>(home);
          }};
}

bool has_blocks_for(const Communicator& comm, const StoreReader& store, const ReadOptions& options) {
  if (!store.has(kKind) ||
      store.shape(std::string(kBlocks) + "/end").rows != static_cast<std::uint64_t>(comm.size()))
    return false;
  const std::string kind = store.read_text(kKind);
  return kind == name_of(options.kind) || kind == name_of(GraphKind::bipartite);
}

void take_home_edges(Nonzeros slab, const Communicator& comm, const std::string& path, EdgeList& edges) {
  bool intact = std::all_of(slab.weights.begin(), slab.weights.end(),
                            [](double weight) { return std::isfinite(weight) && weight > 0; });
  for (std::size_t entry = 0; entry < slab.rows.size(); ++entry) {
    VertexId& row = slab.rows[entry];
    VertexId& column = slab.columns[entry];
    intact = intact && home_rank(row, comm.size()) == comm.rank();
    if (is_target(row)) std::swap(row, column);
    column = without_role(column);
  }
  require_input(!comm.any(!intact), path + ": its blocks are damaged; run partition again");
  edges.source = std::move(slab.rows);
  edges.target = std::move(slab.columns);
  edges.weight = std::move(slab.weights);
  edges.at_home = true;
}

std::uint64_t entry_hash(VertexId row, VertexId column, double weight) {
  return mix_bits(mix_bits(row + bits_of(weight)) + column);
}

/// Collective. Whether the ranks' slabs together are the graph's matrix.
bool same_matrix(const Nonzeros& slab, const Graph& graph) {
  std::uint64_t difference = 0;
  for (std::size_t entry = 0; entry < slab.rows.size(); ++entry) {
    difference += entry_hash(slab.rows[entry], slab.columns[entry], graph.weighted ? slab.weights[entry] : 1);
  }
  const Adjacency& adjacency = *graph.adjacency;
  for (LocalId row = 0; row < graph.owned(); ++row) {
    for (std::uint64_t entry = adjacency.offsets[row]; entry < adjacency.offsets[row + 1]; ++entry) {
      difference -= entry_hash(graph.ids[row], graph.ids[adjacency.columns[entry]], adjacency.weight(entry));
    }
  }
  return graph.comm.sum(difference) == 0;
}

}  // namespace

void write_partitioned_graph(const std::string& path, int shards, const Graph& graph, GraphData& data,
                             const Parts& parts, const KnownParts& about) {
  data.edges = list_edges(graph);
  data.facts.time.clear();
  data.time_format = {};
  if (graph.kind != GraphKind::undirected)
    data.kind_hint = graph.kind == GraphKind::directed ? KindHint::directed : KindHint::bipartite;
  if (graph.kind == GraphKind::undirected) data.kind_hint = KindHint::undirected;
  // Each is made once for all the shards, and held no longer than they need it.
  std::optional<Slabs> blocks;
  std::optional<Slabs> homes;
  write_graph(graph.comm, path, data, shards, [&](StoreWriter& store, int shard) {
    const bool is_last = shard + 1 >= shards;
    const Share chosen =
        even_share(static_cast<std::uint64_t>(about.grid.parts()), shard, std::max(shards, 1));
    if (is_last) data.edges = {};
    if (shard == 0) store_partition(store, graph, data.names, parts, about);
    store.write_text(kKind, name_of(graph.kind));
    if (!blocks) blocks.emplace(blocks_of(graph, about.grid, parts));
    blocks->write(store, kBlocks, chosen);
    if (is_last) blocks.reset();
    if (!homes) homes.emplace(home_edges_of(graph, about.grid.parts()));
    homes->write(store, kHomes, chosen);
  });
}

std::optional<BlockedGraph> read_blocked_graph(const Communicator& comm, const std::string& path,
                                               const ReadOptions& options) {
  if (comm.size() == 1 || !(options.source + options.target + options.time).empty()) return std::nullopt;
  InputFiles listed = list_inputs(comm, {path}, options.attributes);
  if (!listed.text.empty() || listed.hdf5.empty()) return std::nullopt;
  std::vector<std::string> files = std::move(listed.hdf5);
  // A folder may hold more than the shards of one partitioned graph.
  for (const std::string& file : files) {
    const StoreReader store(comm, file);
    if (!has_blocks_for(comm, store, options) || store.has("partition") != (file == files[0]))
      return std::nullopt;
  }
  ReadOptions without_edges = options;
  without_edges.skip_hdf5_edges = true;
  GraphData data = read_graph(comm, {path}, without_edges);
  SavedPartition saved = load_partition(comm, path, data.names);
  if (!saved.same_ids) return std::nullopt;
  take_home_edges(read_slab(comm, files, kHomes, data.edges.weighted), comm, path, data.edges);
  return BlockedGraph{std::move(data), {std::move(files), std::move(saved.known)}};
}

std::optional<Block> read_block(const StoredBlocks& stored, const Graph& graph) {
  if (graph.weighted && !StoreReader(graph.comm, stored.files[0]).has(std::string(kBlocks) + "/weight"))
    return std::nullopt;
  Nonzeros slab = read_slab(graph.comm, stored.files, kBlocks, graph.weighted);
  if (!same_matrix(slab, graph)) return std::nullopt;
  return adopt_block(graph, carry_parts(stored.known, graph).parts, std::move(slab));
}

}  // namespace residua

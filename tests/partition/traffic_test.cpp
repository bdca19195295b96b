#include <gtest/gtest.h>
#include <unistd.h>

#include <filesystem>
#include <map>

#include "linalg/panel_operator.hpp"
#include "partition/cost.hpp"
#include "partition/graphs.hpp"
#include "partition/stored_blocks.hpp"

namespace {

/// The bytes that this rank has sent to each other rank, as MPI sees them.
std::map<int, std::uint64_t> sent_bytes;

void record(int count, MPI_Datatype type, int destination, MPI_Comm comm) {
  int size = 0;
  int rank = 0;
  PMPI_Type_size(type, &size);
  PMPI_Comm_rank(comm, &rank);
  if (destination != rank && count > 0)
    sent_bytes[destination] += static_cast<std::uint64_t>(count) * static_cast<unsigned>(size);
}

}  // namespace

// MPI's profiling interface: these two take the place of the library's own.
int MPI_Send(const void* buf, int count, MPI_Datatype datatype, int dest, int tag, MPI_Comm comm) {
  record(count, datatype, dest, comm);
  return PMPI_Send(buf, count, datatype, dest, tag, comm);
}

int MPI_Isend(const void* buf, int count, MPI_Datatype datatype, int dest, int tag, MPI_Comm comm,
              MPI_Request* request) {
  record(count, datatype, dest, comm);
  return PMPI_Isend(buf, count, datatype, dest, tag, comm, request);
}

namespace residua::test {
namespace {

template <class Work>
std::uint64_t bytes_sent_in(const Work& work) {
  sent_bytes.clear();
  work();
  std::uint64_t total = 0;
  for (const auto& [destination, bytes] : sent_bytes) total += bytes;
  return total;
}

void expect_traffic(const Block& block, const LayoutCost& cost, Grid grid) {
  const SparseMatrix matrix(block);
  PanelOperator<float> product(matrix, {}, 1);
  Buffer<float> in(product.rows(), 1);
  Buffer<float> out(product.rows());
  const std::uint64_t entries = bytes_sent_in([&] { product.apply(in.data(), out.data()); }) / sizeof(float);
  const std::uint64_t partners = sent_bytes.size();
  EXPECT_EQ(world().sum(entries), cost.volume);
  EXPECT_EQ(world().max(entries), cost.max_volume);
  EXPECT_EQ(world().sum(partners), cost.messages);
  EXPECT_EQ(world().max(partners), cost.max_messages);
  EXPECT_LE(partners, grid.rows + grid.columns - 2);
  EXPECT_EQ(world().max<std::uint64_t>(block.entries->columns.size()), cost.max_nonzeros);
}

TEST(Traffic, OfARealProductIsWhatWasCounted) {
  for (const Graph& graph : {rmat(9, 7), graph_of(path(4))}) {
    for (const MethodEntry& entry : partition_methods()) {
      for (const Layout layout : {Layout::one_d, Layout::two_d}) {
        SCOPED_TRACE(std::string(entry.name) + " " + std::string(name_of(layout)));
        const PartitionOptions options = options_for(entry.method, world().size(), layout);
        const Parts parts = partition_graph(graph, options);
        const bool hashed = entry.method == PartitionMethod::random;
        expect_traffic(distribute(graph, options.grid, hashed ? std::nullopt : std::optional(parts)),
                       layout_cost(graph, options.grid, parts), options.grid);
      }
    }
  }
}

/// Collective. A name that no other run of the tests uses.
std::string scratch_path() {
  int process = getpid();
  world().broadcast(process);
  return std::filesystem::temp_directory_path() / ("residua-blocks-" + std::to_string(process));
}

/// The bytes that all ranks send while they load a graph and its blocks.
std::uint64_t bytes_to_load(const Rows& rows, int shards) {
  const Graph graph = build_graph(world(), deal(rows, true));
  const PartitionOptions options = options_for(PartitionMethod::block, world().size());
  const Parts parts = partition_graph(graph, options);
  GraphData data;
  const std::string path = scratch_path();
  write_partitioned_graph(path, shards, graph, data, parts, {options.grid, options.method, 1, 0, {}, {}});

  ReadOptions read;
  read.weight = "weight";
  std::optional<BlockedGraph> stored;
  std::optional<Graph> loaded;
  std::optional<Block> block;
  const std::uint64_t bytes = bytes_sent_in([&] {
    stored = read_blocked_graph(world(), path, read);
    loaded = build_graph(world(), std::move(stored.value().data.edges));
    block = read_block(stored->blocks, *loaded);
  });
  EXPECT_EQ(loaded->ids, graph.ids);
  EXPECT_EQ(loaded->adjacency->weights, graph.adjacency->weights);
  const Block shuffled = distribute(graph, options.grid, parts);
  EXPECT_EQ(block.value().entries->columns, shuffled.entries->columns);
  EXPECT_EQ(block->entries->weights, shuffled.entries->weights);
  EXPECT_FALSE(read_block(stored->blocks, graph_of(rows + Rows{{0, 999}})));
  world().barrier();
  if (world().is_root()) std::filesystem::remove_all(path);
  return world().sum(bytes);
}

TEST(StoredBlocks, LoadWithNoEdgeExchanged) {
  if (world().size() == 1) GTEST_SKIP() << "one rank reads the plain edges";
  const SmallRounds rounds(4096);
  // Both graphs have the same vertices, and nearly every vertex has a neighbour in every part.
  const std::uint64_t sparse = bytes_to_load(random_rows(200, 4000, 8), 0);
  const std::uint64_t dense = bytes_to_load(clique(200), 7);
  EXPECT_LT(dense, sparse + sparse / 20);
  EXPECT_LT(dense, 200 * 199 / 2 * sizeof(VertexId) / 4);
}

}  // namespace
}  // namespace residua::test

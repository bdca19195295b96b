// Whole jobs on ids that differ only above their low 32 bits, with every transfer cut into small rounds.

#include <gtest/gtest.h>
#include <hdf5.h>

#include <algorithm>
#include <utility>

#include "io/files.hpp"
#include "io/store.hpp"
#include "pipeline/detect.hpp"
#include "pipeline/eigs.hpp"
#include "pipeline/partition.hpp"
#include "support/small_graphs.hpp"

namespace {

int longest_message = 0;

}  // namespace

/// Stands in for MPI's own, through its profiling interface.
extern "C" int MPI_Isend(const void* buf, int count, MPI_Datatype datatype, int dest, int tag, MPI_Comm comm,
                         MPI_Request* request) {
  longest_message = std::max(longest_message, count);
  return PMPI_Isend(buf, count, datatype, dest, tag, comm, request);
}

namespace residua::test {
namespace {

constexpr std::size_t kRoundBytes = 1000;  // No multiple of 16, so rounds end inside items too.

/// Keeps the ids' order, and reaches past 2^60.
constexpr VertexId widened(VertexId id) { return (id + 1) << 50 | id << 32 | 7; }

Rows planted_rows() { return random_rows(1500, 4000, 3) + clique(9, 700); }

InputRows wide_rows(Job& job) {
  Rows rows = planted_rows();
  for (Row& row : rows) row = {widened(row.source), widened(row.target)};
  return rows_in_memory(job, deal(rows));
}

std::vector<double> eigenvalues(Job& job, InputRows rows) {
  EigsSettings settings;
  settings.solver.count = 2;
  const EigsResult result = run_eigs(job, std::move(rows), settings);
  EXPECT_TRUE(result.pairs.converged);
  return result.pairs.values;
}

void expect_plain_eigenvalues(const std::vector<double>& found) {
  Job job(alone());
  static const std::vector<double> kExpected =
      eigenvalues(job, rows_in_memory(job, deal(planted_rows(), false, alone())));
  ASSERT_EQ(found.size(), kExpected.size());
  for (std::size_t pair = 0; pair < found.size(); ++pair) EXPECT_NEAR(found[pair], kExpected[pair], 2e-3);
}

TEST(WideIds, NoMessageOfAGraphIsLongerThanARound) {
  const SmallRounds small(kRoundBytes);
  Job job(world());
  InputRows rows = wide_rows(job);
  longest_message = 0;
  const GraphCounts counts = take_graph(job, rows).counts;
  EXPECT_EQ(longest_message, world().size() > 1 ? kRoundBytes : 0);
  const GraphCounts plain = graph_of(planted_rows()).counts;
  EXPECT_EQ(counts.vertices, plain.vertices);
  EXPECT_EQ(counts.edges, plain.edges);
}

TEST(WideIds, DetectFindsThePlantedSetInAStoredGraph) {
  const SmallRounds small(kRoundBytes);
  const Folder folder;
  Strings planted;
  for (VertexId id = 700; id < 709; ++id) planted.push_back(std::to_string(widened(id)));
  Job job(world());
  for (const GraphOutput& output :
       {GraphOutput{folder.path("g.h5")}, {folder.path("shards"), 3}, {folder.path("g.csv")}}) {
    InputRows rows = wide_rows(job);
    write_rows(job, rows, output);
    const DetectResult result = run_detect(job, load_rows(job, {{output.path}}));
    ASSERT_TRUE(result.detection.detected);
    EXPECT_EQ(result.members[0], planted);
  }
}

TEST(WideIds, EveryPartitionGivesTheEigenvaluesOfPlainIds) {
  const SmallRounds small(kRoundBytes);
  for (const MethodEntry& entry : partition_methods()) {
    SCOPED_TRACE(entry.name);
    Job job(world());
    job.placement = std::make_shared<Placement>(PlacementSettings{entry.method, {}, {}});
    expect_plain_eigenvalues(eigenvalues(job, wide_rows(job)));
  }
}

TEST(WideIds, StoredBlocksGiveThemToo) {
  const SmallRounds small(kRoundBytes);
  const Folder folder;
  Job job(world());
  PartitionResult partition = run_partition(job, wide_rows(job));
  write_partition(job, partition, {folder.path("blocks.h5")});
  job.placement = std::make_shared<Placement>();
  expect_plain_eigenvalues(eigenvalues(job, load_rows(job, {{folder.path("blocks.h5")}})));
  EXPECT_EQ(job.placement->report().stored_blocks, world().size() > 1);
}

/// Row i holds i, but only the chunks of these rows are stored.
void write_sparse_list(const std::string& path, hsize_t length, Share rows) {
  const hsize_t chunk = 512, first = rows.first, count = rows.size();
  std::vector<std::uint64_t> values;
  for (std::uint64_t row = rows.first; row < rows.last; ++row) values.push_back(row);
  const hid_t file = H5Fcreate(path.c_str(), H5F_ACC_TRUNC, H5P_DEFAULT, H5P_DEFAULT);
  const hid_t layout = H5Pcreate(H5P_DATASET_CREATE);
  H5Pset_chunk(layout, 1, &chunk);
  const hid_t in_file = H5Screate_simple(1, &length, nullptr);
  const hid_t in_memory = H5Screate_simple(1, &count, nullptr);
  const hid_t list = H5Dcreate2(file, "list", H5T_NATIVE_UINT64, in_file, H5P_DEFAULT, layout, H5P_DEFAULT);
  H5Sselect_hyperslab(in_file, H5S_SELECT_SET, &first, nullptr, &count, nullptr);
  EXPECT_GE(H5Dwrite(list, H5T_NATIVE_UINT64, in_memory, in_file, H5P_DEFAULT, values.data()), 0);
  for (const hid_t handle : {list, in_memory, in_file, layout, file}) H5Idec_ref(handle);
}

TEST(WideIds, RowsOfAFileAreNumberedPast32Bits) {
  const SmallRounds small(kRoundBytes);
  const Folder folder;
  const Share stored{(std::uint64_t{1} << 32) - 1000, (std::uint64_t{1} << 32) + 3000};
  if (world().is_root()) write_sparse_list(folder.path("long.h5"), hsize_t{1} << 34, stored);
  world().barrier();
  const StoreReader store(world(), folder.path("long.h5"));
  EXPECT_EQ(world().sum(even_share(store.shape("list").rows, world()).size()), std::uint64_t{1} << 34);
  const Share mine = even_share(stored.size(), world());
  std::vector<std::uint64_t> values(mine.size());
  store.read_rows("list", {stored.first + mine.first, stored.first + mine.last}, values.data());
  for (std::size_t row = 0; row < values.size(); ++row)
    ASSERT_EQ(values[row], stored.first + mine.first + row);
}

}  // namespace
}  // namespace residua::test

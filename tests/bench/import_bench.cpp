// Times the import of a text edge list into HDF5.
// Usage: [mpirun -n RANKS] bench_import FOLDER integer|string MILLIONS_OF_EDGES
// The list is written to FOLDER on the first run. Its endpoints are uniform over 2^23 vertices, which gives
// the dictionary of names no locality.

#include <fmt/format.h>

#include <filesystem>

#include "core/resources.hpp"
#include "io/output_file.hpp"
#include "io/read_graph.hpp"
#include "io/write_graph.hpp"

namespace residua {
namespace {

void write_edge_list(const Communicator& comm, const std::string& path, std::string_view prefix,
                     std::uint64_t edges) {
  constexpr std::size_t kPieceBytes = std::size_t{1} << 20;
  constexpr std::uint64_t kVertices = std::uint64_t{1} << 23;
  const RandomKey key(0, "edge list");
  Share rows = even_share(edges, comm);
  write_text_file(comm, path, [&] {
    std::string text;
    for (; rows.size() > 0 && text.size() < kPieceBytes; ++rows.first) {
      RandomStream random = key.stream(rows.first);
      for (const char after : {'\t', '\n'})
        text.append(prefix).append(fmt::format_int(random.below(kVertices)).c_str()) += after;
    }
    return text;
  });
}

void run(const Communicator& comm, const std::string& folder, const std::string& ids,
         std::uint64_t millions) {
  const std::string list = fmt::format("{}/{}-{}.tsv", folder, ids, millions);
  const std::string store = list + ".h5";
  if (comm.any(!std::filesystem::exists(list)))
    write_edge_list(comm, list, ids == "string" ? "user" : "", millions * 1'000'000);

  Stopwatch watch;
  const GraphData graph = read_graph(comm, {list});
  const double read_seconds = watch.lap();
  write_graph(comm, store, graph);
  const double write_seconds = watch.lap();
  const std::uint64_t peak_bytes = comm.max(peak_memory_bytes());
  if (!comm.is_root()) return;
  std::filesystem::remove(store);
  const double megabytes = static_cast<double>(graph.facts.bytes) / 1e6;
  fmt::print("{} ids, {:.0f} MB, {} ranks: read {:.2f} s, write {:.2f} s, {:.0f} MB/s a rank, peak {} MiB\n",
             ids, megabytes, comm.size(), read_seconds, write_seconds,
             megabytes / (read_seconds + write_seconds) / comm.size(), peak_bytes >> 20);
}

}  // namespace
}  // namespace residua

int main(int argc, char** argv) {
  if (argc != 4) {
    fmt::print(stderr, "usage: bench_import FOLDER integer|string MILLIONS_OF_EDGES\n");
    return 2;
  }
  MPI_Init(&argc, &argv);
  residua::run(residua::Communicator(MPI_COMM_WORLD), argv[1], argv[2], std::stoull(argv[3]));
  MPI_Finalize();
}

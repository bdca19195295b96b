// Writes a large text edge list, on which to time `residua import`.
// Usage: bench_edge_list FILE integer|string MILLIONS_OF_EDGES
// The endpoints are uniform over 2^23 vertices, which gives the dictionary of names no locality.

#include <fmt/format.h>

#include "core/random.hpp"
#include "io/output_file.hpp"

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

}  // namespace
}  // namespace residua

int main(int argc, char** argv) {
  if (argc != 4) {
    fmt::print(stderr, "usage: bench_edge_list FILE integer|string MILLIONS_OF_EDGES\n");
    return 2;
  }
  MPI_Init(&argc, &argv);
  residua::write_edge_list(residua::Communicator(MPI_COMM_WORLD), argv[1],
                           std::string_view(argv[2]) == "string" ? "user" : "",
                           std::stoull(argv[3]) * 1'000'000);
  MPI_Finalize();
}

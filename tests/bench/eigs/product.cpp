// The panel product's time for each nonzero, beside the machine's time for reading a random cache line.
//     bench_product SCALE
#include <fmt/core.h>

#include <algorithm>
#include <string>

#include "core/resources.hpp"
#include "graph/generate/generate.hpp"
#include "linalg/panel_operator.hpp"
#include "model/residual.hpp"

namespace residua {
namespace {

template <class Work>
double best_nanoseconds(std::size_t items, const Work& work) {
  double best = 1e99;
  for (int run = 0; run < 3; ++run) {
    const Stopwatch watch;
    work();
    best = std::min(best, watch.seconds());
  }
  return 1e9 * best / static_cast<double>(items);
}

/// Independent reads, prefetched far ahead: as many in flight as the processor allows.
double random_read_nanoseconds(const Buffer<float>& panel) {
  constexpr std::size_t kReads = std::size_t{1} << 24;
  constexpr std::size_t kAhead = 48;
  constexpr std::size_t kLineFloats = 16;
  RandomStream random(1);
  Buffer<LocalId> lines(kReads + kAhead);
  for (LocalId& line : lines) line = static_cast<LocalId>(random.below(panel.size() / kLineFloats));
  return best_nanoseconds(kReads, [&] {
    const volatile float* values = panel.data();
    for (std::size_t read = 0; read < kReads; ++read) {
      __builtin_prefetch(&panel[lines[read + kAhead] * kLineFloats]);
      [[maybe_unused]] const float value = values[lines[read] * kLineFloats];
    }
  });
}

void measure_family(const Communicator& comm, const char* name, const GeneratorOptions& options) {
  const Graph graph = build_graph(comm, generate_graph(comm, options).edges);
  const Expectation model = fit_degree_model(graph);
  for (const std::size_t width : {4U, 8U}) {
    const SparseMatrix matrix(distribute(graph, grid_for(1)), {width * sizeof(float), 0});
    PanelOperator<float> residual(matrix, residual_terms(graph, model, Scaling::none), width);
    const Buffer<float> in(residual.rows() * width, 1);
    Buffer<float> out(in.size());
    const double product =
        best_nanoseconds(matrix.nonzeros(), [&] { residual.apply(in.data(), out.data()); });
    fmt::print("| {} | {} | {:.2f} | {:.2f} |\n", name, width, product, random_read_nanoseconds(in));
  }
}

}  // namespace
}  // namespace residua

int main(int count, char** words) {
  MPI_Init(&count, &words);
  const residua::Communicator alone(MPI_COMM_SELF);
  residua::GeneratorOptions options;
  options.scale = count > 1 ? static_cast<unsigned>(std::stoul(words[1])) : 20;
  options.degree = 8;
  fmt::print("| graph | vectors | ns a nonzero | ns a random line |\n|---|---|---|---|\n");
  residua::measure_family(alone, "rmat", options);
  options.family = residua::GraphFamily::erdos_renyi;
  residua::measure_family(alone, "er", options);
  MPI_Finalize();
}

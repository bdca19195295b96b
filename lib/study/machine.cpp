#include "study/machine.hpp"

#include <algorithm>
#include <array>
#include <thread>

#include "core/node.hpp"
#include "graph/generate/generate.hpp"
#include "study/product_timer.hpp"

namespace residua {
namespace {

constexpr std::size_t kSamples = 7;
constexpr std::size_t kRowsPerMessage = 1 << 15;

template <class Sample>
double median_of(const Sample& sample) {
  std::array<double, kSamples> samples{};
  for (double& value : samples) value = sample();
  std::sort(samples.begin(), samples.end());
  return samples[kSamples / 2];
}

/// Collective. The seconds in which every rank packs so many rows of a panel, sends them half-way round the
/// ranks, which is to another node if there is one, and adds up those it receives.
double time_message(const Communicator& comm, std::size_t rows, std::size_t times) {
  using Row = std::array<float, 8>;
  std::vector<std::uint64_t> counts(static_cast<std::size_t>(comm.size()));
  counts[static_cast<std::size_t>((comm.rank() + comm.size() / 2) % comm.size())] = rows;
  const Exchange exchange(comm, counts);
  std::vector<Row> panel(2 * rows), outgoing(rows), incoming(rows);
  const auto send = [&] {
    for (std::size_t row = 0; row < rows; ++row) outgoing[row] = panel[2 * row];
    exchange.forward(outgoing.data(), incoming.data());
    for (std::size_t row = 0; row < rows; ++row) {
      Row sum = incoming[row];
      for (std::size_t column = 0; column < sum.size(); ++column) sum[column] += panel[2 * row + 1][column];
      panel[2 * row + 1] = sum;
    }
  };
  return median_of([&] {
           return seconds_of(comm, [&] {
             for (std::size_t time = 0; time < times; ++time) send();
           });
         }) /
         static_cast<double>(times);
}

/// Collective. Each rank multiplies, alone, by a random graph about the size of its share of this one.
double time_nonzero(const Graph& graph, std::size_t width) {
  const auto vertices = static_cast<double>(graph.counts.connected);
  GeneratorOptions options;
  options.scale = static_cast<unsigned>(std::clamp(std::log2(vertices / graph.comm.size()), 12.0, 18.0));
  options.degree = std::clamp(2 * static_cast<double>(graph.counts.edges) / vertices, 4.0, 32.0);
  const Communicator self(MPI_COMM_SELF);
  const Graph own = build_graph(self, generate_graph(self, options).edges);
  ProductTimer timer(own, distribute(own, {}), width);
  graph.comm.barrier();
  return graph.comm.max(median_of([&] { return timer.sample(); })) /
         static_cast<double>(2 * own.counts.edges);
}

}  // namespace

MachineStudy study_machine(const Graph& graph, const MachineSettings& settings) {
  const Communicator& comm = graph.comm;
  MachineStudy study;
  study.oversubscribed = oversubscribed(comm);
  study.model.vectors_per_panel = static_cast<double>(settings.width);
  study.model.seconds_per_nonzero = time_nonzero(graph, settings.width);
  if (comm.size() > 1) {
    study.measured_latency_seconds = time_message(comm, 1, 100);
    study.measured_bytes_per_second =
        kRowsPerMessage * sizeof(std::array<float, 8>) / time_message(comm, kRowsPerMessage, 4);
  }
  const bool cluster = spans_nodes(comm);
  const auto settle = [&](double given, double measured, double& parameter) {
    if (given > 0 || cluster) parameter = given > 0 ? given : measured;
    return given > 0 ? "given" : cluster ? "measured" : "assumed";
  };
  study.latency_source =
      settle(settings.latency_seconds, study.measured_latency_seconds, study.model.latency_seconds);
  study.bandwidth_source =
      settle(settings.bytes_per_second, study.measured_bytes_per_second, study.model.bytes_per_second);
  return study;
}

bool oversubscribed(const Communicator& comm) {
  return comm.any(static_cast<unsigned>(ranks_on_node(comm)) > std::thread::hardware_concurrency());
}

}  // namespace residua

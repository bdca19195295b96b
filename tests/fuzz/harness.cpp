#include "harness.hpp"

#include <sanitizer/lsan_interface.h>
#include <sys/mman.h>
#include <unistd.h>

#include <algorithm>
#include <cmath>
#include <csignal>
#include <cstdlib>
#include <optional>

#include "core/error.hpp"
#include "io/read_graph.hpp"

namespace residua::fuzz {
namespace {

void require(bool condition) {
  if (!condition) std::abort();
}

/// Starts MPI on first use. What it allocates and keeps is no leak of ours.
MPI_Comm one_rank() {
  [[maybe_unused]] static const int kStarted = [] {
    // libFuzzer's own limit is on the clock. This makes it stop in good order at the limit on CPU time.
    std::signal(SIGXCPU, [](int /*signal*/) { std::raise(SIGUSR1); });
    const __lsan::ScopedDisabler unchecked;
    return MPI_Init(nullptr, nullptr);
  }();
  return MPI_COMM_SELF;
}

std::optional<EdgeList> read_rows(const Communicator& comm, const std::string& path,
                                  const ReadOptions& options) {
  try {
    GraphData graph = read_graph(comm, {path}, options);
    if (graph.narrow.in_use) graph.narrow.give_back(graph.edges, 0);
    const EdgeList& edges = graph.edges;
    require(edges.target.size() == edges.size() &&
            edges.weight.size() == (edges.weighted ? edges.size() : 0) &&
            edges.time.size() == (edges.timed ? edges.size() : 0));
    for (const double weight : edges.weight) require(std::isfinite(weight) && weight >= 0);
    for (const double time : edges.time)
      require(std::isfinite(time) && !graph.time_format.spell(time).empty());
    for (const Buffer<VertexId>* ids : {&edges.source, &edges.target}) {
      require(graph.names.find(comm, graph.names.spell_packed(comm, *ids)) == *ids);
    }
    return std::move(graph.edges);
  } catch (const SharedError& error) {
    if (error.code() != ExitCode::bad_input) throw;
    return std::nullopt;
  }
}

}  // namespace

Trial::Trial(const std::uint8_t* data, std::size_t size) : comm_(one_rank()) {
  static const int kFile = memfd_create("input", 0);
  constexpr std::size_t kChoiceBytes = 5;
  const std::size_t length = size - std::min(size, kChoiceBytes);
  std::copy(data + length, data + size, reinterpret_cast<std::uint8_t*>(&choices_));
  require(ftruncate(kFile, 0) == 0 && pwrite(kFile, data, length, 0) == static_cast<ssize_t>(length));
  path_ = "/proc/self/fd/" + std::to_string(kFile);
}

std::size_t Trial::choose(std::size_t count) {
  const std::size_t choice = choices_ % count;
  choices_ /= count;
  return choice;
}

void Trial::read_graph(const ReadOptions& options) {
  const std::optional<EdgeList> whole = read_rows(comm_, path_, options);
  if (choose(4) != 0) return;
  const std::size_t usual = round_bytes();
  set_round_bytes(16 + choose(64));
  ReadOptions narrowly = options;
  narrowly.narrow = choose(2) == 0;
  const std::optional<EdgeList> pieces = read_rows(comm_, path_, narrowly);
  set_round_bytes(usual);
  require(whole.has_value() == pieces.has_value());
  require(!whole || (whole->source == pieces->source && whole->target == pieces->target &&
                     whole->weight == pieces->weight && whole->time == pieces->time));
}

}  // namespace residua::fuzz

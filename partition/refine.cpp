#include "partition/refine.hpp"

#include <fmt/core.h>

#include <array>

#include "core/page_reuse.hpp"
#include "partition/moves/mover.hpp"

namespace residua {
namespace {

constexpr std::size_t kMostSettlingSteps = 8 * kMoveBatches;
constexpr std::size_t kPatienceSteps = 2 * kMoveBatches;

/// The softness falls in a straight line, to nothing in the last sweep.
struct Schedule {
  std::size_t sweeps;
  double softness;
};

// In the order of Effort.
constexpr std::array<Schedule, 4> kSchedules = {{{8, 0.85}, {12, 0.6}, {4, 0.4}, {2, 0.3}}};

/// Goes on until the parts are balanced, or stop getting closer to it: a hub may outweigh a whole part.
void settle(Mover& mover, RandomKey key) {
  mover.tighten();
  double least = mover.overload();
  std::size_t last_gain = 0;
  for (std::size_t step = 0; least > 0 && step < std::min(kMostSettlingSteps, last_gain + kPatienceSteps);
       ++step) {
    mover.step(step % kMoveBatches, 0, key.stream(step)());
    if (mover.overload() < least) last_gain = step;
    least = std::min(least, mover.overload());
  }
}

}  // namespace

void refine_parts(const Graph& graph, const PartitionOptions& options, Effort effort, Parts& parts,
                  const Buffer<std::uint8_t>* movable) {
  if (options.grid.parts() == 1 || graph.counts.edges == 0) return;
  // The batches are many small arrays, which cannot use the pages left from building the graph.
  PageReuse::release_kept();
  const RandomKey key(options.seed, "greedy moves");
  const auto [sweeps, softness] = kSchedules.at(static_cast<std::size_t>(effort));
  Mover mover(graph, options.grid, options.imbalance, parts, make_batches(graph, kMoveBatches, key, movable));
  for (std::size_t sweep = 1; sweep <= sweeps; ++sweep) {
    options.progress.status("partitioning", fmt::format("sweep {} of {}", sweep, sweeps));
    const double heat = static_cast<double>(sweeps - sweep) / static_cast<double>(sweeps - 1);
    for (std::size_t batch = 0; batch < kMoveBatches; ++batch)
      mover.step(batch, softness * heat, key.branch(sweep).stream(batch)());
  }
  settle(mover, key.branch(0));
  parts = mover.parts();
}

}  // namespace residua

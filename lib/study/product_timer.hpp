#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>

#include "core/resources.hpp"
#include "partition/block.hpp"

namespace residua {

/// Times the solver's own product of the residual with a panel of single-precision vectors.
class ProductTimer {
 public:
  /// Collective. Arranges the block for products, which `arranging_seconds` times, and warms up.
  ProductTimer(const Graph& graph, const Block& block, std::size_t width);
  ProductTimer(ProductTimer&& other) noexcept;
  ~ProductTimer();

  [[nodiscard]] double arranging_seconds() const;

  /// Collective. One sample of the seconds for each vector, on the slowest rank, over enough products that
  /// the clock's grain does not matter.
  double sample();

  /// So far, counted in single vectors.
  [[nodiscard]] std::uint64_t products() const;

 private:
  struct State;
  std::unique_ptr<State> state_;
};

/// Collective. The seconds that the slowest rank takes over `work`, from a common start.
template <class Work>
double seconds_of(const Communicator& comm, const Work& work) {
  comm.barrier();
  const Stopwatch watch;
  work();
  return comm.max(watch.seconds());
}

}  // namespace residua

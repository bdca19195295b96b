#pragma once

#include <cstdint>

#include "links/walks/two_steps.hpp"

namespace residua::links {

/// Random samples of the entries of steps. Each entry has a random number that follows from its two ids, and
/// is in the samples whose rate is above that, so they are the same on any rank count.
class WalkSample {
 public:
  /// Sorts a copy of the entries.
  WalkSample(const Network& network, const TwoSteps& walks, std::uint64_t seed);

  /// Calls `visit(end, weight)` for each of the step's entries with probability `rate`, independently.
  template <class Visit>
  void for_each_end(const TwoSteps::Step& step, double rate, const Visit& visit) const {
    const double limit = rate * 0x1p32;
    for (std::uint64_t entry = step.first; entry < step.last && tickets_[entry].number < limit; ++entry) {
      visit(tickets_[entry].end, weights_.empty() ? 1 : weights_[entry]);
    }
  }

  [[gnu::always_inline]] void prefetch(const TwoSteps::Step& step) const {
    __builtin_prefetch(tickets_.data() + step.first);
  }

 private:
  struct Ticket {
    std::uint32_t number;
    LocalId end;
  };

  Buffer<Ticket> tickets_;  ///< By entry, ascending within a step.
  Buffer<double> weights_;
};

}  // namespace residua::links

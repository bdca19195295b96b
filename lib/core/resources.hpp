#pragma once

#include <chrono>
#include <cstdint>

namespace residua {

/// Wall-clock time on this rank.
class Stopwatch {
 public:
  [[nodiscard]] double seconds() const {
    return std::chrono::duration<double>(Clock::now() - start_).count();
  }

  /// The seconds so far; the count starts again.
  double lap() {
    const double elapsed = seconds();
    start_ = Clock::now();
    return elapsed;
  }

 private:
  using Clock = std::chrono::steady_clock;
  Clock::time_point start_ = Clock::now();
};

/// The most resident memory that this process has held.
std::uint64_t peak_memory_bytes();

}  // namespace residua

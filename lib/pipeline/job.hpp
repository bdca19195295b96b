#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "core/communicator.hpp"
#include "core/page_reuse.hpp"
#include "core/progress.hpp"
#include "core/resources.hpp"

namespace residua {

class Checkpoints;
class MemoryGuard;
class Placement;

/// A figure over the ranks.
struct Spread {
  double least = 0;
  double mean = 0;
  double greatest = 0;
};

struct PhaseCosts {
  std::string name;
  Spread seconds;
  /// Resident. A rank's peak if the phase raised that, and otherwise what it held at the phase's end.
  Spread memory_bytes;
};

/// What a job has used so far. Times and memory are those of the rank that used most.
struct Costs {
  std::vector<std::pair<std::string, double>> seconds;  ///< By phase, ending with "total".
  std::uint64_t peak_memory_bytes = 0;
  std::uint64_t products = 0;           ///< Counted in single vectors.
  std::vector<PhaseCosts> phases = {};  ///< Those of `seconds`, over all ranks.
};

/// What every step of one job shares: its ranks, its seed, its display and its accounts.
///
///     Job job{Communicator(MPI_COMM_WORLD)};
///     const DetectResult result = run_detect(job, load_rows(job, {{"edges.csv"}}));
///
/// A step that takes a job is collective. It throws a SharedError on all ranks if the job can stop in good
/// order. After any other exception the ranks are out of step, and the caller should abort them.
class Job {
 public:
  explicit Job(const Communicator& ranks);

  /// Runs `work` and adds its time to a phase. All ranks must use the same phases. They may nest, but "solve"
  /// leaves out any "prepare" that runs inside it.
  template <class Work>
  auto timed(const std::string& phase, const Work& work) {
    const PhaseTimer timer(*this, phase);
    return work();
  }

  /// Collective.
  [[nodiscard]] Costs costs() const;

  /// Since the job started, on this rank.
  [[nodiscard]] double seconds() const { return since_start_.seconds(); }

  /// Collective. Adds an input to `input_fingerprint`; each rank gives the fingerprint of its share.
  void record_input(std::uint64_t share);

  Communicator comm;
  std::uint64_t seed = 1;  ///< Replaces the seed, as `progress` does the display, in any step's options.
  Progress progress;
  std::uint64_t products = 0;
  bool wants_sketches = false;  ///< Whether results also hold what only a report draws.
  /// How matrices are spread over the ranks. If null, vertices are hashed onto a 2D grid.
  std::shared_ptr<Placement> placement;
  std::shared_ptr<Checkpoints> checkpoints;  ///< Where work is saved and resumed from; null for nowhere.
  std::shared_ptr<MemoryGuard> memory;       ///< Refuses a graph that cannot fit; null for no such check.
  std::optional<std::uint64_t> input_fingerprint;  ///< Of all that was loaded, whatever the rank count.

 private:
  struct Phase {
    std::string name;
    double seconds = 0;
    std::uint64_t memory_bytes = 0;
  };

  class PhaseTimer {
   public:
    PhaseTimer(Job& job, const std::string& phase);
    ~PhaseTimer();

   private:
    Job& job_;
    std::size_t phase_ = 0;
    double prepared_before_;
    std::uint64_t peak_before_;
    Stopwatch watch_;
  };

  PageReuse page_reuse_;
  Stopwatch since_start_;
  std::vector<Phase> phases_;
  std::uint64_t peak_bytes_ = 0;  ///< As last read.
};

}  // namespace residua

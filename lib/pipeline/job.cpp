#include "pipeline/job.hpp"

#include <unistd.h>

#include <algorithm>
#include <fstream>

#include "core/random.hpp"

namespace residua {
namespace {

/// Places among the phases that every job reports.
constexpr std::size_t kPrepare = 1;
constexpr std::size_t kSolve = 2;

/// A phase that repeats and is shorter than this has not added enough memory to be worth a look.
constexpr double kBriefSeconds = 0.002;

std::uint64_t resident_bytes() {
  std::uint64_t mapped_pages = 0;
  std::uint64_t resident_pages = 0;
  std::ifstream("/proc/self/statm") >> mapped_pages >> resident_pages;
  return resident_pages * static_cast<std::uint64_t>(sysconf(_SC_PAGESIZE));
}

/// Collective.
Spread spread_of(const Communicator& comm, double value) {
  const double least = comm.min(value);
  const double greatest = comm.max(value);
  return {least, std::clamp(comm.sum(value) / comm.size(), least, greatest), greatest};
}

}  // namespace

Job::Job(const Communicator& ranks)
    : comm(ranks), phases_{{"load"}, {"prepare"}, {"solve"}, {"partition"}, {"redistribute"}} {}

Job::PhaseTimer::PhaseTimer(Job& job, const std::string& phase)
    : job_(job), prepared_before_(job.phases_[kPrepare].seconds), peak_before_(job.peak_bytes_) {
  while (phase_ < job.phases_.size() && job.phases_[phase_].name != phase) ++phase_;
  if (phase_ == job.phases_.size()) job.phases_.push_back({phase});
}

Job::PhaseTimer::~PhaseTimer() {
  Phase& phase = job_.phases_[phase_];
  const double seconds = watch_.seconds();
  phase.seconds += seconds - (phase_ == kSolve ? job_.phases_[kPrepare].seconds - prepared_before_ : 0);
  if (phase.memory_bytes > 0 && seconds < kBriefSeconds) return;
  job_.peak_bytes_ = peak_memory_bytes();
  phase.memory_bytes =
      std::max(phase.memory_bytes, job_.peak_bytes_ > peak_before_ ? job_.peak_bytes_ : resident_bytes());
}

void Job::record_input(std::uint64_t share) {
  input_fingerprint = mix_bits(input_fingerprint.value_or(0)) + comm.sum(share);
}

Costs Job::costs() const {
  Phase total{"total", seconds(), peak_memory_bytes()};
  std::vector<Phase> phases = phases_;
  // The kernel's counts lag a little, so a later peak can read lower than an earlier one.
  for (const Phase& phase : phases) total.memory_bytes = std::max(total.memory_bytes, phase.memory_bytes);
  phases.push_back(total);
  Costs costs{{}, comm.max(total.memory_bytes), products};
  for (const Phase& phase : phases) {
    costs.phases.push_back({phase.name, spread_of(comm, phase.seconds),
                            spread_of(comm, static_cast<double>(phase.memory_bytes))});
    costs.seconds.emplace_back(phase.name, costs.phases.back().seconds.greatest);
  }
  return costs;
}

}  // namespace residua

#include "pipeline/job.hpp"

namespace residua {
namespace {

/// Places among the phases that every job reports.
constexpr std::size_t kPrepare = 1;
constexpr std::size_t kSolve = 2;

}  // namespace

Job::Job(const Communicator& ranks)
    : comm(ranks),
      seconds_{{"load", 0}, {"prepare", 0}, {"solve", 0}, {"partition", 0}, {"redistribute", 0}} {}

Job::PhaseTimer::PhaseTimer(Job& job, const std::string& phase)
    : job_(job), prepared_before_(job.seconds_[kPrepare].second) {
  while (phase_ < job.seconds_.size() && job.seconds_[phase_].first != phase) ++phase_;
  if (phase_ == job.seconds_.size()) job.seconds_.emplace_back(phase, 0);
}

Job::PhaseTimer::~PhaseTimer() {
  const double left_out = phase_ == kSolve ? job_.seconds_[kPrepare].second - prepared_before_ : 0;
  job_.seconds_[phase_].second += watch_.seconds() - left_out;
}

Costs Job::costs() const {
  Costs costs{seconds_, comm.max(peak_memory_bytes()), products};
  costs.seconds.emplace_back("total", since_start_.seconds());
  for (auto& [phase, seconds] : costs.seconds) seconds = comm.max(seconds);
  return costs;
}

}  // namespace residua

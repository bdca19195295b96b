#include "apps/frame/provenance.hpp"

#include <fmt/core.h>

#include <cmath>
#include <cstdlib>

#include "pipeline/checkpoint.hpp"

namespace residua {
namespace {

Record describe_phases(const Costs& costs) {
  Record phases;
  for (const auto& [name, seconds, bytes] : costs.phases) {
    const Record time = {{"least", seconds.least}, {"mean", seconds.mean}, {"greatest", seconds.greatest}};
    const Record memory = {{"least", std::llround(bytes.least)},
                           {"mean", std::llround(bytes.mean)},
                           {"greatest", std::llround(bytes.greatest)}};
    phases.emplace_back(name, Record{{"seconds", time}, {"memory_bytes", memory}});
  }
  return phases;
}

/// A number, unless it is too large for a result's signed integers.
Value describe_seed(std::uint64_t seed) {
  return seed <= std::uint64_t{std::numeric_limits<std::int64_t>::max()} ? Value(seed)
                                                                         : Value(std::to_string(seed));
}

}  // namespace

Record describe_run(const Job& job, const Command& command, const Costs& costs) {
  const char* job_id = std::getenv("SLURM_JOB_ID");
  return {{"version", RESIDUA_VERSION},
          {"command", command.name},
          {"ranks", job.comm.size()},
          {"job_id", job_id != nullptr ? Value(job_id) : Value()},
          {"seed", describe_seed(job.seed)},
          {"input_fingerprint",
           job.input_fingerprint ? Value(fmt::format("{:016x}", *job.input_fingerprint)) : Value()},
          {"resumed", job.checkpoints ? job.checkpoints->resumed() : Words()},
          {"settings", command.settings.record()},
          {"phases", describe_phases(costs)}};
}

}  // namespace residua

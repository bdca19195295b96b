#include "report/run_record.hpp"

#include <fmt/core.h>

#include <cmath>
#include <cstdlib>
#include <limits>

#include "pipeline/checkpoints/checkpoint.hpp"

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

void add_costs(Document& document, const Costs& costs) {
  document.add("seconds", Record(costs.seconds.begin(), costs.seconds.end()), kInJson);
  document.add("peak_memory_bytes", costs.peak_memory_bytes, kInJson);
  document.add("products", costs.products, kInJson);
}

}  // namespace

Document with_run_record(Document document, const Job& job, const std::string& command, Record settings) {
  const Costs costs = job.costs();
  add_costs(document, costs);
  const char* job_id = std::getenv("SLURM_JOB_ID");
  Record run = {{"version", RESIDUA_VERSION},
                {"command", command},
                {"ranks", job.comm.size()},
                {"job_id", job_id != nullptr ? Value(job_id) : Value()},
                {"seed", describe_seed(job.seed)},
                {"input_fingerprint",
                 job.input_fingerprint ? Value(fmt::format("{:016x}", *job.input_fingerprint)) : Value()},
                {"resumed", job.checkpoints ? job.checkpoints->resumed() : std::vector<std::string>()},
                {"settings", std::move(settings)},
                {"phases", describe_phases(costs)}};
  document.add("run", std::move(run), kInJson);
  return document;
}

}  // namespace residua

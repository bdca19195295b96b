#include "study/trial_pool.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "core/error.hpp"
#include "pipeline/checkpoints/checkpoint.hpp"

namespace residua {
namespace {

/// Teams work for about this long before they share their results and the job can save or stop.
constexpr double kRoundSeconds = 1;
constexpr const char* kPiece = "trials";

struct Receipt {
  TrialId id;
  std::uint64_t numbers;
};

/// Neighbouring ranks, which are likely to share a node, make a team.
int team_of(const Communicator& comm, int teams) {
  return static_cast<int>(std::int64_t{comm.rank()} * teams / comm.size());
}

template <class Archive, class Records>
void transfer(Archive& archive, Records& records) {
  archive.each(records, [&](auto& record) {
    auto& [id, numbers] = record;
    archive(id.stage, id.subject, id.size, id.index, numbers);
  });
}

}  // namespace

TrialPool::TrialPool(Job& job, int team_size)
    : job_(job),
      teams_(std::max(1, job.comm.size() / team_size)),
      ranks_(job.comm, team_of(job.comm, teams_)),
      team_(ranks_.comm()) {
  team_.seed = job.seed;
  if (!job.checkpoints) return;
  std::vector<std::pair<TrialId, Numbers>> saved;
  job.checkpoints->load(job, kPiece,
                        [&](WordReader& record, const StoreReader&) { transfer(record, saved); });
  done_.insert(saved.begin(), saved.end());
  if (!done_.empty()) job.checkpoints->note_resumed(job, fmt::format("{} trials", done_.size()));
}

void TrialPool::run(const std::vector<TrialId>& wanted, const Trial& trial, const std::string& phase) {
  std::vector<TrialId> waiting = wanted;
  const auto is_done = [&](TrialId id) { return done_.count(id) > 0; };
  for (;;) {
    waiting.erase(std::remove_if(waiting.begin(), waiting.end(), is_done), waiting.end());
    if (waiting.empty()) return;
    job_.progress.status(phase,
                         fmt::format("{} of {} trials", wanted.size() - waiting.size(), wanted.size()));
    const Stopwatch watch;
    run_round(waiting, trial);
    if (job_.checkpoints)
      job_.checkpoints->pause(
          job_, [&] { save(); }, watch.seconds() - kRoundSeconds);
  }
}

void TrialPool::run_round(const std::vector<TrialId>& waiting, const Trial& trial) {
  std::vector<Receipt> receipts;
  Numbers numbers;
  on_each_team([&] {
    const Stopwatch watch;
    auto next = static_cast<std::size_t>(team_of(job_.comm, teams_));
    for (; next < waiting.size(); next += static_cast<std::size_t>(teams_)) {
      const Numbers result = trial(waiting[next]);
      if (team_.comm.is_root()) {
        receipts.push_back({waiting[next], result.size()});
        numbers.insert(numbers.end(), result.begin(), result.end());
      }
      if (team_.comm.any(watch.seconds() >= kRoundSeconds)) break;
    }
  });
  numbers = job_.comm.gather_all(numbers);
  const double* first = numbers.data();
  for (const Receipt& receipt : job_.comm.gather_all(receipts)) {
    done_[receipt.id].assign(first, first + receipt.numbers);
    first += receipt.numbers;
  }
}

const TrialPool::Numbers* TrialPool::find(TrialId id) const {
  const auto found = done_.find(id);
  return found == done_.end() ? nullptr : &found->second;
}

void TrialPool::finish() {
  if (job_.checkpoints) save();
  job_.products += job_.comm.sum(team_.comm.is_root() ? team_.products : 0);
}

void TrialPool::save() {
  job_.checkpoints->save(job_, kPiece, [&](WordWriter& record, StoreWriter&) { transfer(record, done_); });
}

}  // namespace residua

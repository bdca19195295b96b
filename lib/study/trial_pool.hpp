#pragma once

#include <cstdint>
#include <functional>
#include <map>
#include <string>
#include <tuple>
#include <vector>

#include "core/team.hpp"
#include "pipeline/job.hpp"

namespace residua {

/// Names a trial. What the parts mean is up to the study.
struct TrialId {
  std::uint32_t stage = 0;
  std::uint32_t subject = 0;
  std::uint32_t size = 0;
  std::uint32_t index = 0;

  friend bool operator<(const TrialId& a, const TrialId& b) {
    return std::tie(a.stage, a.subject, a.size, a.index) < std::tie(b.stage, b.subject, b.size, b.index);
  }
};

/// Runs independent trials on teams of a job's ranks, and keeps a few numbers from each on every rank. With
/// the job's checkpoints it saves them, and starts from those of an earlier run on any number of ranks.
class TrialPool {
 public:
  using Numbers = std::vector<double>;
  /// Collective on the team, whose ranks must all return the same.
  using Trial = std::function<Numbers(TrialId)>;

  /// Collective. Teams have `team_size` ranks, or a few more where that does not divide the job's.
  TrialPool(Job& job, int team_size);

  [[nodiscard]] int teams() const { return teams_; }
  /// This rank's team, as a silent job with the same seed.
  [[nodiscard]] Job& team() { return team_; }

  /// Collective. Runs `work` on each team. If it throws a SharedError on any, all ranks do.
  void on_each_team(const std::function<void()>& work) { ranks_.run(work); }

  /// Collective. Runs those of the trials that are not done yet. `phase` is for the display.
  void run(const std::vector<TrialId>& wanted, const Trial& trial, const std::string& phase);

  /// Null if the trial is not done.
  [[nodiscard]] const Numbers* find(TrialId id) const;

  /// Collective. Saves the trials if the job has checkpoints, and books the teams' products to it.
  void finish();

 private:
  void run_round(const std::vector<TrialId>& waiting, const Trial& trial);
  void save();

  Job& job_;
  int teams_;
  Team ranks_;
  Job team_;
  std::map<TrialId, Numbers> done_;
};

}  // namespace residua

#include "study/roc_experiments.hpp"

#include <algorithm>
#include <cmath>

namespace residua {
namespace {

constexpr std::uint32_t kLeastSize = 3;
constexpr std::uint32_t kFirstSize = 4;
constexpr std::uint32_t kLastWholeSize = 12;

Recovery recovery_of(const std::vector<Sighting>& sightings) {
  Recovery recovery{static_cast<std::uint32_t>(sightings.size())};
  std::vector<double> ranks;
  for (const Sighting& sighting : sightings) {
    recovery.precision += sighting.precision;
    recovery.recall += sighting.recall;
    if (sighting.rank > 0) ranks.push_back(sighting.rank);
  }
  recovery.precision /= recovery.plantings;
  recovery.recall /= recovery.plantings;
  recovery.recovered = static_cast<std::uint32_t>(ranks.size());
  std::sort(ranks.begin(), ranks.end());
  if (!ranks.empty()) recovery.median_rank = (ranks[(ranks.size() - 1) / 2] + ranks[ranks.size() / 2]) / 2;
  return recovery;
}

std::vector<double> scores_of(const std::vector<Sighting>& sightings) {
  std::vector<double> scores;
  for (const Sighting& sighting : sightings) scores.push_back(sighting.score);
  return scores;
}

std::uint32_t alarms_among(const std::vector<Sighting>& sightings) {
  return static_cast<std::uint32_t>(
      std::count_if(sightings.begin(), sightings.end(), [](const Sighting& each) { return each.alarm; }));
}

RocOutcome compare(const Plant& signal, const ArmName& arm, const std::vector<Sighting>& without,
                   const std::vector<Sighting>& with, bool has_curve) {
  RocOutcome outcome;
  outcome.signal = signal;
  outcome.arm = arm;
  outcome.area = {NAN, NAN, NAN};
  outcome.equal_error_rate = outcome.compared_false_alarms = NAN;
  if (has_curve) {
    outcome.curve = roc_curve(scores_of(without), scores_of(with));
    outcome.area = area_under_roc(scores_of(without), scores_of(with));
    outcome.equal_error_rate = equal_error_rate(outcome.curve);
    outcome.compared_false_alarms = false_alarms_at(outcome.curve, kComparedDetectionRate);
  }
  outcome.recovery = recovery_of(with);
  if (arm.detector == kDefaultStatistic) {
    outcome.false_alarms = alarms_among(without);
    outcome.detections = alarms_among(with);
  }
  return outcome;
}

std::vector<std::uint32_t> ladder_up_to(std::uint32_t largest) {
  std::vector<std::uint32_t> sizes;
  for (std::uint32_t size = kLeastSize; size < largest;) {
    sizes.push_back(size);
    size += size < kLastWholeSize ? 1 : 1U << (std::ilogb(size) - 2);
  }
  sizes.push_back(largest);
  return sizes;
}

/// Follows one arm's search as far as the trials that are done allow. It is a function of their results
/// alone, so neither the number of teams nor a pause changes its path.
class SizeSearch {
 public:
  SizeSearch(const TrialPool& pool, const SizeSettings& settings, std::uint32_t arm)
      : pool_(pool),
        settings_(settings),
        arm_(arm),
        allowed_misses_(settings.plantings - static_cast<std::uint32_t>(
                                                 std::ceil(settings.recovery * settings.plantings - 1e-9))) {}

  /// Adds to `wanted` what it needs to go on; nothing once it has ended.
  SizeOutcome follow(std::vector<TrialId>& wanted) const {
    const std::vector<std::uint32_t> ladder = ladder_up_to(settings_.largest);
    SizeOutcome outcome;
    // The answer is among the rungs from `low` to `high`, where one past the last stands for none.
    std::size_t low = 0;
    std::size_t high = ladder.size();
    while (low < high) {
      const std::uint32_t doubled = low == 0 ? kFirstSize : 2 * ladder[low - 1];
      const auto above = std::lower_bound(ladder.begin(), ladder.end() - 1, doubled) - ladder.begin();
      const std::size_t rung = outcome.smallest ? (low + high) / 2 : static_cast<std::size_t>(above);
      const std::optional<Recovery> recovery = try_size(ladder[rung], wanted);
      if (!recovery) break;
      outcome.steps.push_back({ladder[rung], *recovery});
      if (recovery->plantings - recovery->recovered > allowed_misses_) {
        low = rung + 1;
      } else {
        high = rung;
        outcome.smallest = outcome.steps.back();
      }
    }
    std::sort(outcome.steps.begin(), outcome.steps.end(),
              [](const SizeOutcome::Step& a, const SizeOutcome::Step& b) { return a.size < b.size; });
    return outcome;
  }

 private:
  /// Asks for no more plantings than could settle the size, unless teams would be idle.
  std::optional<Recovery> try_size(std::uint32_t size, std::vector<TrialId>& wanted) const {
    std::vector<Sighting> sightings;
    std::uint32_t misses = 0;
    for (TrialId id{size_stage, arm_, size, 0}; id.index < settings_.plantings && misses <= allowed_misses_;
         ++id.index) {
      const TrialPool::Numbers* numbers = pool_.find(id);
      if (numbers == nullptr) {
        const std::uint32_t more =
            std::max(allowed_misses_ + 1 - misses, static_cast<std::uint32_t>(pool_.teams()));
        for (const std::uint32_t end = std::min(id.index + more, settings_.plantings); id.index < end;
             ++id.index)
          wanted.push_back(id);
        return std::nullopt;
      }
      misses += sightings.emplace_back(sighting_at(*numbers, 0)).rank > 0 ? 0 : 1;
    }
    return recovery_of(sightings);
  }

  const TrialPool& pool_;
  const SizeSettings& settings_;
  std::uint32_t arm_;
  std::uint32_t allowed_misses_;
};

}  // namespace

std::uint32_t null_trials_of(const RocPlan& plan, bool constant) {
  const auto is_plain = [](const View& view) { return view.mechanisms.empty(); };
  return constant && std::all_of(plan.views.begin(), plan.views.end(), is_plain)
             ? 1
             : plan.trials - plan.trials / 2;
}

std::vector<RocOutcome> trace_curves(TrialPool& pool, const TrialRunner& runner, const RocPlan& plan,
                                     bool constant) {
  // Those without a signal come first, and then those of each signal.
  std::vector<std::vector<TrialId>> groups(1 + plan.signals.size());
  std::vector<TrialId> wanted;
  for (std::uint32_t group = 0; group < groups.size(); ++group) {
    const std::uint32_t count = group == 0 ? null_trials_of(plan, constant) : plan.trials / 2;
    for (std::uint32_t index = 0; index < count; ++index)
      wanted.push_back(
          groups[group].emplace_back(TrialId{group == 0 ? null_stage : signal_stage, group, 0, index}));
  }
  const auto trial = [&](TrialId id) {
    return runner.run(id, id.subject == 0 ? std::nullopt : std::optional(plan.signals[id.subject - 1]),
                      {0, plan.arms.size()});
  };
  // One trial of each signal goes first, so that a signal which cannot be planted is refused at once.
  std::stable_partition(wanted.begin(), wanted.end(), [](TrialId id) { return id.index == 0; });
  pool.run(wanted, trial, "running trials");

  const auto sightings = [&](std::size_t group, std::size_t arm) {
    std::vector<Sighting> found;
    for (const TrialId id : groups[group]) found.push_back(sighting_at(*pool.find(id), arm));
    return found;
  };
  std::vector<RocOutcome> outcomes;
  for (std::size_t signal = 0; signal < plan.signals.size(); ++signal) {
    for (std::size_t arm = 0; arm < plan.arms.size(); ++arm) {
      const bool has_curve = !constant || !plan.views[plan.arms[arm].view].mechanisms.empty();
      outcomes.push_back(compare(plan.signals[signal], plan.arms[arm].name, sightings(0, arm),
                                 sightings(signal + 1, arm), has_curve));
    }
  }
  return outcomes;
}

std::vector<SizeOutcome> search_sizes(TrialPool& pool, const TrialRunner& runner, const RocPlan& plan,
                                      const SizeSettings& settings) {
  const auto trial = [&](TrialId id) {
    return runner.run(id, Plant{id.size, settings.density}, {id.subject, id.subject + 1});
  };
  for (;;) {
    std::vector<SizeOutcome> outcomes;
    std::vector<TrialId> wanted;
    for (std::uint32_t arm = 0; arm < plan.arms.size(); ++arm)
      outcomes.emplace_back(SizeSearch(pool, settings, arm).follow(wanted)).arm = plan.arms[arm].name;
    if (wanted.empty()) return outcomes;
    pool.run(wanted, trial, "searching sizes");
  }
}

}  // namespace residua

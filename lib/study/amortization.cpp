#include "study/amortization.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <optional>

#include "partition/refine.hpp"
#include "study/product_timer.hpp"
#include "study/ranges.hpp"

namespace residua {
namespace {

/// Half the width; 0 if there is no interval.
double reach_of(const Interval& interval) {
  return std::isnan(interval.low) ? 0 : interval.high - interval.value;
}

/// A partition, and the times it took to make.
struct Candidate {
  Parts parts;
  std::vector<double> seconds;
};

/// All the trials with one number of parts, measured or modelled.
class Series {
 public:
  Series(Job& job, const Graph& graph, const AmortizationSettings& settings, const MachineModel& machine,
         int parts, bool measured)
      : job_(job),
        graph_(graph),
        settings_(settings),
        machine_(machine),
        parts_(parts),
        measured_(measured) {}

  void run(AmortizationResult& result) {
    baseline_ = method_trial(PartitionMethod::random, Layout::two_d);
    result.methods.push_back(*baseline_);
    if (parts_ == 1) return;
    for (const Layout layout : settings_.layouts) {
      if (layout != Layout::two_d) result.methods.push_back(method_trial(PartitionMethod::random, layout));
      for (const PartitionMethod method : settings_.methods) {
        if (method != PartitionMethod::random) result.methods.push_back(method_trial(method, layout));
      }
    }
    for (const double fraction : settings_.fractions) grow(fraction, result.growth);
    if (baseline_timer_) job_.products += baseline_timer_->products();
  }

 private:
  [[nodiscard]] PartitionOptions options_for(const PartitionTrial& trial) const {
    PartitionOptions options;
    options.method = trial.method;
    options.grid = grid_for(parts_, trial.layout);
    options.seed = job_.seed;
    return options;
  }

  Candidate partition(const Graph& seen, const PartitionTrial& trial, std::size_t repeats) {
    job_.progress.status("amortization",
                         fmt::format("{} into {} parts, from {:.0f}% of the edges",
                                     method_entry(trial.method).name, parts_, 100 * trial.fraction));
    Candidate candidate;
    for (std::size_t repeat = 0; repeat < repeats; ++repeat) {
      candidate.seconds.push_back(
          seconds_of(job_.comm, [&] { candidate.parts = partition_graph(seen, options_for(trial)); }));
    }
    return candidate;
  }

  PartitionTrial method_trial(PartitionMethod method, Layout layout) {
    const PartitionTrial trial{method, layout, parts_};
    return assess(trial, partition(graph_, trial, measured_ ? settings_.partition_repeats : 1));
  }

  /// The edges arrive in random order, as R-MAT's do while it is drawn.
  void grow(double fraction, std::vector<PartitionTrial>& trials) {
    PartitionTrial trial{settings_.growth_method, Layout::two_d, parts_, fraction, "none"};
    Candidate candidate = partition(sample_edges(graph_, fraction, job_.seed), trial, 1);
    trials.push_back(assess(trial, candidate));
    if (fraction == 1) return;
    trial.upkeep = "repair";
    candidate.seconds[0] += seconds_of(
        job_.comm, [&] { refine_parts(graph_, options_for(trial), Effort::repair, candidate.parts); });
    trials.push_back(assess(trial, candidate));
  }

  PartitionTrial assess(PartitionTrial trial, const Candidate& candidate) {
    trial.cost = layout_cost(graph_, options_for(trial).grid, candidate.parts);
    trial.partition_seconds = mean_of(candidate.seconds).value;
    trial.measured = measured_;
    measured_ ? measure(trial, candidate) : model(trial);
    if (baseline_ && baseline_->cost.volume > 0) {
      trial.volume_saved =
          1 - static_cast<double>(trial.cost.volume) / static_cast<double>(baseline_->cost.volume);
    }
    return trial;
  }

  /// The partitioner's work is taken to divide evenly among the parts, which flatters PHG most.
  void model(PartitionTrial& trial) const {
    const double waiting = method_entry(trial.method).follows_edges ? machine_.waiting_seconds(parts_) : 0;
    trial.setup_seconds = {trial.partition_seconds * job_.comm.size() / parts_ + waiting};
    trial.product_seconds = {machine_.product_seconds(trial.cost)};
    if (!baseline_) return;
    trial.speedup = baseline_->product_seconds.value / trial.product_seconds.value;
    trial.break_even = break_even({trial.setup_seconds.value - baseline_->setup_seconds.value},
                                  {baseline_->product_seconds.value - trial.product_seconds.value});
  }

  ProductTimer lay_out(PartitionTrial& trial, const Candidate& candidate) const {
    std::optional<Parts> parts;
    if (trial.method != PartitionMethod::random) parts = candidate.parts;
    std::optional<ProductTimer> timer;
    std::vector<double> setups = candidate.seconds;
    for (double& seconds : setups) {
      std::optional<Block> block;
      timer.reset();
      seconds += seconds_of(job_.comm, [&] { block = distribute(graph_, options_for(trial).grid, parts); });
      seconds += timer.emplace(graph_, *block, settings_.machine.width).arranging_seconds();
    }
    trial.setup_seconds = mean_duration_of(setups);
    return std::move(*timer);
  }

  /// Samples alternate with the baseline's, so that a change in the machine's speed cancels in their
  /// differences.
  void measure(PartitionTrial& trial, const Candidate& candidate) {
    ProductTimer timer = lay_out(trial, candidate);
    std::vector<double> samples;
    std::vector<double> gains;
    for (std::size_t repeat = 0; repeat < settings_.repeats; ++repeat) {
      samples.push_back(timer.sample());
      if (baseline_) gains.push_back(baseline_timer_->sample() - samples.back());
    }
    trial.product_seconds = mean_duration_of(samples);
    if (!baseline_) {
      baseline_timer_.emplace(std::move(timer));
      return;
    }
    job_.products += timer.products();
    const Interval gain = mean_of(gains);
    const double extra = trial.setup_seconds.value - baseline_->setup_seconds.value;
    const double reach = std::hypot(reach_of(trial.setup_seconds), reach_of(baseline_->setup_seconds));
    trial.speedup = 1 + gain.value / trial.product_seconds.value;
    trial.break_even = break_even({extra, extra - reach, extra + reach}, gain);
  }

  Job& job_;
  const Graph& graph_;
  const AmortizationSettings& settings_;
  MachineModel machine_;
  int parts_;
  bool measured_;
  std::optional<PartitionTrial> baseline_;
  std::optional<ProductTimer> baseline_timer_;
};

}  // namespace

BreakEven break_even(const Interval& extra_seconds, const Interval& gain_seconds) {
  if (gain_seconds.value <= 0) return {Verdict::never_pays, {}};
  const auto products = [](double extra, double gain) {
    return gain <= 0 ? HUGE_VAL : std::ceil(std::max(extra, 0.0) / gain);
  };
  return {gain_seconds.low <= 0 ? Verdict::unclear : Verdict::pays,
          {products(extra_seconds.value, gain_seconds.value), products(extra_seconds.low, gain_seconds.high),
           products(extra_seconds.high, gain_seconds.low)}};
}

AmortizationResult run_amortization(Job& job, const AmortizationSettings& settings) {
  require_ranges(ranges_of(settings));
  InputRows rows = study_rows(job, settings.graph);
  const Graph graph = take_graph(job, rows);
  require_edges(graph, rows);
  return job.timed("solve", [&] {
    AmortizationResult result{graph.counts, job.comm.size(), study_machine(graph, settings.machine), {}, {}};
    Series(job, graph, settings, result.machine.model, job.comm.size(), true).run(result);
    for (const int parts : settings.parts)
      Series(job, graph, settings, result.machine.model, parts, false).run(result);
    return result;
  });
}

}  // namespace residua

#include <fmt/core.h>

#include <optional>

#include "core/error.hpp"
#include "core/merging.hpp"
#include "graph/vertex_names.hpp"
#include "links/scores/families.hpp"
#include "links/scores/simrank_samples.hpp"
#include "links/walks/walker.hpp"

namespace residua::links {
namespace {

constexpr std::size_t kDefaultIterations = 10;
constexpr std::size_t kMostIterations = 100;

/// A sampled step of two walks takes about as long as this many entries of a product.
constexpr double kWorkPerSampledStep = 200;

/// SimRank after K iterations, without its matrix. With Q the step of a random walk against the links, that
/// is the sum over t of gamma^t Q'^t D(K - t) Q^t, where the diagonal D(k) restores the ones of iteration k.
/// Finding the diagonals takes K (K - 1) / 2 products for every vertex; a row then takes 2K.
class ExactSimRank : public SourceScorer {
 public:
  ExactSimRank(const SharedNetwork& graph, std::size_t iterations, const ScoreOptions& options)
      : SourceScorer(graph, Walker::kLanes, options.progress), iterations_(iterations), options_(options) {}

  [[nodiscard]] std::uint64_t products() const override { return walker_ ? walker_->products() : 0; }

 protected:
  void solve(Span<const Pair> starts) override {
    if (!walker_) find_diagonals();
    walk_back(starts, iterations_);
    walker_->clear(row_);
    for (std::size_t step = iterations_; step > 0; --step) {
      const Buffer<double>& diagonal = diagonals_[iterations_ - step];
      for_each_lane_entry(walker_->rows(), [&](std::size_t row, auto, std::size_t entry) {
        scratch_.values[entry] = row_.values[entry] + diagonal[row] * positions_[step].values[entry];
      });
      walker_->step(scratch_, row_);
      for_each_lane_entry(walker_->rows(), [&](std::size_t row, auto, std::size_t entry) {
        row_.values[entry] *= options_.gamma * shares_[row];
      });
    }
  }

  [[nodiscard]] Score at(std::size_t lane, LocalId target) const override {
    return {row_.row(walker_->row_of(target))[lane], 0};
  }

 private:
  /// Collective. Sets `positions_[t]` to where the walks from the starts are after t steps.
  void walk_back(Span<const Pair> starts, std::size_t steps) {
    walker_->start(starts, positions_[0]);
    for (std::size_t step = 0; step < steps; ++step) {
      for_each_lane_entry(walker_->rows(), [&](std::size_t row, auto, std::size_t entry) {
        scratch_.values[entry] = positions_[step].values[entry] * shares_[row];
      });
      walker_->step(scratch_, positions_[step + 1], Walker::Direction::backward);
    }
  }

  /// Collective. Sets the entries of the next diagonal for these vertices.
  void extend_diagonal(Span<const Pair> starts, Buffer<double>& diagonal) {
    const std::size_t iteration = diagonals_.size();
    walk_back(starts, iteration);
    Walker::PerLane meetings{};
    for (std::size_t step = iteration; step > 0; --step) {
      const Buffer<double>& earlier = diagonals_[iteration - step];
      const double* position = positions_[step].values.data();
      for_each_lane_entry(walker_->rows(), [&](std::size_t row, std::size_t lane, std::size_t entry) {
        meetings[lane] += earlier[row] * position[entry] * position[entry];
      });
      for (double& sum : meetings) sum *= options_.gamma;
    }
    comm().sum_each(meetings);
    for (std::size_t lane = 0; lane < starts.size(); ++lane) {
      if (const LocalId row = walker_->lanes()[lane].source; row != kAbsent)
        diagonal[row] = 1 - meetings[lane];
    }
  }

  void find_diagonals() {
    walker_.emplace(network());
    walker_->clear(scratch_);
    positions_.resize(iterations_ + 1);
    shares_ = walker_->strengths(Walker::Direction::backward);
    for (double& share : shares_) share = share > 0 ? 1 / share : 0;
    Pairs vertices;
    for (LocalId vertex = 0; vertex < network().owned(); ++vertex) {
      if (is_swept(vertex)) vertices.push_back({network().id(vertex), kNoVertex});
    }
    diagonals_.emplace_back(walker_->rows(), 1.0);
    while (diagonals_.size() < iterations_) {
      Buffer<double> diagonal(walker_->rows(), 1.0);
      for_each_batch(comm(), vertices, Walker::kLanes, [&](Span<const Pair> starts) {
        options_.progress.status("simrank",
                                 fmt::format("iteration {} of {}", diagonals_.size(), iterations_));
        extend_diagonal(starts, diagonal);
        return true;
      });
      diagonals_.push_back(std::move(diagonal));
    }
  }

  std::size_t iterations_;
  ScoreOptions options_;
  std::optional<Walker> walker_;
  Buffer<double> shares_;  ///< By row: 1 over the weight of the links that lead to it.
  std::vector<Buffer<double>> diagonals_;
  std::vector<Walker::Vectors> positions_;
  Walker::Vectors scratch_;
  Walker::Vectors row_;
};

/// Exact while that is affordable, or cheaper than sampling.
class SimRank : public Scorer {
 public:
  SimRank(const SharedNetwork& graph, std::size_t iterations, const ScoreOptions& options)
      : Scorer(graph), iterations_(iterations), options_(options) {
    const auto build = [=](const SharedNetwork& each) {
      return std::make_unique<ExactSimRank>(each, iterations, options);
    };
    exact_ = rebuilding(graph, build, options);
  }

  void sweep(Span<const VertexId> sources, SweepSink& sink) override { exact_->sweep(sources, sink); }
  [[nodiscard]] std::uint64_t products() const override { return exact_->products(); }

 protected:
  Scores compute(const Pairs& pairs, OwnLink own) override {
    if (options_.error == 0) return exact_->score(pairs, own);
    const GraphCounts& counts = network().graph().counts;
    const auto count = static_cast<double>(comm().sum<std::uint64_t>(pairs.size()));
    const auto steps = static_cast<double>(iterations_);
    const double exact_work = (own == OwnLink::left_out ? count : 1) * static_cast<double>(counts.connected) *
                              static_cast<double>(2 * counts.edges + 4 * counts.connected) * steps * steps /
                              2;
    const double sampled_work =
        count * static_cast<double>(simrank_samples(options_)) * steps * kWorkPerSampledStep;
    if (options_.exact_work > 0 && exact_work <= std::max(options_.exact_work, sampled_work))
      return exact_->score(pairs, own);
    return sample_simrank(network(), pairs, own, iterations_, options_);
  }

 private:
  std::size_t iterations_;
  ScoreOptions options_;
  OwnedScorer exact_;
};

}  // namespace

OwnedScorer simrank_scorer(const Evidence& evidence, const ScoreOptions& options) {
  const std::size_t iterations = options.length.value_or(kDefaultIterations);
  require_input(
      iterations > 0 && iterations <= kMostIterations,
      fmt::format("--length {}: simrank takes from 1 to {} iterations", iterations, kMostIterations));
  return std::make_unique<SimRank>(evidence.network, iterations, options);
}

}  // namespace residua::links

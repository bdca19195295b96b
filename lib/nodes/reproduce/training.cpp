#include "nodes/reproduce/training.hpp"

#include <fmt/core.h>

#include <array>
#include <cmath>
#include <limits>

#include "linalg/dense/adam.hpp"

namespace residua::nodes {
namespace {

constexpr double kHeldOutShare = 0.2;
/// Training stops after so many epochs in which the held-out loss did not fall by this share.
constexpr std::uint32_t kPatience = 20;
constexpr double kLeastGain = 1e-3;
/// The epochs between checks that need a pass of their own.
constexpr std::uint32_t kCheckPeriod = 4;

}  // namespace

Fold::Fold(const Problem& problem, std::uint32_t index) : alone_(problem.options.network.folds == 1) {
  const RandomKey key(problem.options.seed, "roles in training");
  for (const VertexId id : problem.graph.owned_ids()) {
    RandomStream random = key.stream(id);
    const bool unseen = !alone_ && random.below(problem.options.network.folds) == index;
    roles_.push_back(unseen                             ? Role::unseen
                     : random.uniform() < kHeldOutShare ? Role::held_out
                                                        : Role::taught);
  }
}

double squared_error(const Communicator& comm, const Precise& prediction, const Precise& targets,
                     const Fold& fold, Role role, Precise* slopes) {
  if (slopes != nullptr) std::fill_n(reshape(*slopes, targets.rows, targets.width), targets.values.size(), 0);
  std::array<double, 2> totals{};
  auto& [squares, count] = totals;
  for (std::size_t row = 0; row < targets.rows; ++row) {
    if (fold.role(row) != role) continue;
    for (std::size_t entry = row * targets.width; entry < (row + 1) * targets.width; ++entry) {
      if (std::isnan(targets.values[entry])) continue;
      const double error = prediction.values[entry] - targets.values[entry];
      squares += error * error;
      ++count;
      if (slopes != nullptr) slopes->values[entry] = error;
    }
  }
  comm.sum_each(totals);
  const double share = count > 0 ? 1 / count : 0;
  if (slopes != nullptr) {
    for (double& slope : slopes->values) slope *= 2 * share;
  }
  return squares * share;
}

void train(const Problem& problem, std::string_view phase, const Fold& fold, const Exercise& check,
           const Draw& draw, GraphNetwork& network) {
  const Communicator& comm = problem.graph.comm;
  using Purpose = GraphNetwork::Purpose;
  const NetworkOptions& options = problem.options.network;
  Adam<double> adam(network.parameters().size(), {options.rate});
  std::vector<double> best = network.parameters();
  double least = std::numeric_limits<double>::infinity();
  double to_beat = least;
  std::uint32_t last_gain = 0;
  Precise slopes;
  for (std::uint32_t epoch = 0;; ++epoch) {
    const Precise* prediction = nullptr;
    if (!draw || epoch % kCheckPeriod == 0 || epoch == options.epochs) {
      prediction = &network.predict(check.input, draw ? Purpose::answering : Purpose::learning);
      const double loss = squared_error(comm, *prediction, check.targets, fold, Role::held_out);
      problem.options.progress.status(phase, fmt::format("epoch {}, held-out loss {:.4g}", epoch, loss));
      if (loss < least) {
        least = loss;
        best = network.parameters();
      }
      if (loss < to_beat) {
        to_beat = loss * (1 - kLeastGain);
        last_gain = epoch;
      }
      if (epoch == options.epochs || epoch - last_gain >= kPatience) break;
    }
    const Exercise& exercise = draw ? draw(epoch) : check;
    if (draw) prediction = &network.predict(exercise.input, Purpose::learning);
    squared_error(comm, *prediction, exercise.targets, fold, Role::taught, &slopes);
    adam.step(network.parameters(), network.gradient(slopes));
  }
  network.parameters() = best;
}

float rounded_prediction(double prediction) {
  constexpr double kSteps = 4096;
  return static_cast<float>(std::round(prediction * kSteps) / kSteps);
}

}  // namespace residua::nodes

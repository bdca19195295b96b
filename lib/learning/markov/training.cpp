#include "learning/markov/training.hpp"

#include <fmt/core.h>

#include <Eigen/Cholesky>
#include <cmath>
#include <utility>

#include "core/ids.hpp"
#include "linalg/dense/rows.hpp"

namespace residua::learning {
namespace {

constexpr double kNudge = 1e-4;
constexpr double kLeastChance = 1e-100;
constexpr std::size_t kMostTrials = 40;
/// Weights under which beliefs take longer to settle are too near to those under which they never do.
constexpr std::size_t kMostSweeps = 20;
/// Steps end after this many trials that were no better.
constexpr std::size_t kMostFailures = 6;
constexpr double kFirstReach = 0.5;
/// Steps end when one gains, or is expected to gain, less than this share of the objective.
constexpr double kLeastGain = 5e-4;

Span<const double> view_of(const Eigen::VectorXd& vector) {
  return {vector.data(), static_cast<std::size_t>(vector.size())};
}

/// Collective. About the objective's curvature at the flat model, from how each weight moves the beliefs, or
/// a sample of them if they are many. The features are so alike that steps without it would take hundreds of
/// trials.
Eigen::MatrixXd flat_curvature(const Field& field, const Lesson& lesson, const Beliefs& flat) {
  constexpr std::size_t kMostMoves = 1 << 23;
  constexpr double kShift = 1e-4;
  const std::size_t stride = divide_up(flat.chances.size() * field.features.size(), kMostMoves);
  std::vector<std::size_t> states;
  for (std::size_t variable = 0; variable < field.variables(); variable += stride) {
    if (lesson.asked[variable] == kUnset) continue;
    for (std::size_t state = field.start(variable); state < field.start(variable + 1); ++state)
      states.push_back(state);
  }
  const auto size = static_cast<Eigen::Index>(field.features.size());
  Precise moves(field.features.size(), states.size());
  for (std::size_t feature = 0; feature < moves.rows; ++feature) {
    std::vector<double> weights(moves.rows, 0);
    // One damped sweep brings half of a clique's message.
    weights[feature] = feature < 2 ? kShift : 2 * kShift;
    const Buffer<double> moved = propagate(field, weights, lesson.given, {0, 1, {}, false}).chances;
    for (std::size_t place = 0; place < states.size(); ++place) {
      const double chance = std::max(flat.chances[states[place]], kLeastChance);
      moves.row(feature)[place] = (moved[states[place]] - chance) / std::sqrt(chance) / kShift;
    }
  }
  std::vector<double> products(moves.rows * moves.rows);
  multiply<double>(moves, moves, Transpose::right, products.data(), static_cast<double>(stride));
  // Ranks on unlike processors may round it differently, and must take the same steps.
  field.comm.broadcast(products);
  return Eigen::MatrixXd::Map(products.data(), size, size) + Eigen::MatrixXd::Identity(size, size);
}

}  // namespace

double log_likelihood(const Field& field, const Beliefs& beliefs, const Lesson& lesson, Share variables) {
  double sum = 0;
  for (std::size_t variable = variables.first; variable < variables.last; ++variable) {
    if (lesson.asked[variable] != kUnset)
      sum +=
          std::log(std::max(beliefs.chances[field.start(variable) + lesson.asked[variable]], kLeastChance));
  }
  return sum;
}

std::vector<double> likelihood_gradient(const Field& field, Span<const double> weights,
                                        const Beliefs& beliefs, const Lesson& lesson) {
  Buffer<double> nudges(beliefs.chances.size(), 0);
  for (std::size_t variable = 0; variable < field.variables(); ++variable) {
    if (lesson.asked[variable] == kUnset) continue;
    const std::size_t state = field.start(variable) + lesson.asked[variable];
    nudges[state] = std::log1p(kNudge / std::max(beliefs.chances[state], kLeastChance));
  }
  std::vector<double> gradient = propagate(field, weights, lesson.given, {0, beliefs.sweeps, nudges}).counts;
  for (std::size_t feature = 0; feature < gradient.size(); ++feature)
    gradient[feature] = (gradient[feature] - beliefs.counts[feature]) / kNudge;
  return gradient;
}

FieldFit fit_field(const Field& field, const Lesson& lesson, const Progress& progress) {
  struct Point {
    Eigen::VectorXd weights;
    Beliefs beliefs;
    double objective;
  };
  const auto size = static_cast<Eigen::Index>(field.features.size());
  std::size_t trials = 0;
  const auto at = [&](const Eigen::VectorXd& weights) {
    progress.status("learning the Markov network",
                    fmt::format("{} of at most {} steps", ++trials, kMostTrials));
    PropagationOptions options;
    options.sweeps = kMostSweeps;
    Beliefs beliefs = propagate(field, view_of(weights), lesson.given, options);
    const double fit =
        beliefs.converged ? log_likelihood(field, beliefs, lesson, {0, field.variables()}) : -HUGE_VAL;
    return Point{weights, std::move(beliefs), fit - weights.squaredNorm() / 2};
  };
  const auto gradient_at = [&](const Point& point) -> Eigen::VectorXd {
    const std::vector<double> gradient =
        likelihood_gradient(field, view_of(point.weights), point.beliefs, lesson);
    return Eigen::Map<const Eigen::VectorXd>(gradient.data(), size) - point.weights;
  };
  Point point = at(Eigen::VectorXd::Zero(size));
  Eigen::VectorXd gradient = gradient_at(point);
  Eigen::MatrixXd curvature = flat_curvature(field, lesson, point.beliefs);
  // The most that a step may change a weight. It follows the steps that succeed.
  double reach = kFirstReach;
  for (std::size_t failures = 0; trials < kMostTrials && failures < kMostFailures;) {
    Eigen::VectorXd step = curvature.llt().solve(gradient);
    const double least_gain = kLeastGain * -point.objective;
    if (!(step.dot(gradient) / 2 > least_gain)) break;
    step *= std::min(1.0, reach / step.cwiseAbs().maxCoeff());
    Point next = at(point.weights + step);
    while (!(next.objective > point.objective) && ++failures < kMostFailures)
      next = at(point.weights + (step /= 3));
    const double gain = next.objective - point.objective;
    if (gain > 0) point = std::move(next);
    if (!(gain > least_gain)) break;
    reach = 2 * step.cwiseAbs().maxCoeff();
    const Eigen::VectorXd before = std::exchange(gradient, gradient_at(point));
    // The BFGS update.
    const Eigen::VectorXd change = before - gradient;
    const Eigen::VectorXd expected = curvature * step;
    if (step.dot(change) > 0)
      curvature += change * change.transpose() / step.dot(change) -
                   expected * expected.transpose() / step.dot(expected);
  }
  return {{point.weights.begin(), point.weights.end()}, std::move(point.beliefs)};
}

}  // namespace residua::learning

#include "linalg/dense/perceptron.hpp"

#include "learning/classifiers/methods.hpp"
#include "learning/logistic.hpp"
#include "linalg/dense/adam.hpp"

namespace residua::learning {
namespace {

constexpr std::size_t kHiddenUnits = 16;
constexpr float kLeak = 0.1F;
constexpr std::size_t kBatchRows = 128;
constexpr std::size_t kSteps = 2000;
constexpr double kRate = 0.01;
/// The precision of a normal prior on each parameter.
constexpr double kRidge = 1;

Perceptron<float> untrained(std::size_t width, RandomKey key) {
  return {{width, kHiddenUnits, 1}, kLeak, key};
}

/// Lowers the log-loss on random batches, and takes the mean of the parameters over the later half of the
/// steps.
Parameters train(Points points, Span<const std::uint8_t> links, RandomKey key) {
  Perceptron<float> network = untrained(points.width, key.branch(0));
  Adam<float> adam(network.parameters.size(), {kRate});
  Perceptron<float>::Trace trace;
  Panel<float> batch(kBatchRows, points.width);
  Panel<float> slopes(kBatchRows, 1);
  std::vector<double> gradient(network.parameters.size());
  Parameters means(gradient.size());
  RandomStream random = key.stream(0);
  for (std::size_t step = 0; step < kSteps; ++step) {
    for (std::size_t row = 0; row < kBatchRows; ++row) {
      const std::size_t drawn = random.below(points.rows);
      std::copy_n(points.row(drawn), points.width, batch.row(row));
      slopes.values[row] = links[drawn] != 0 ? -1 : 0;
    }
    const Rows<float> log_odds = network.forward(batch, trace);
    for (std::size_t row = 0; row < kBatchRows; ++row)
      slopes.values[row] += static_cast<float>(probability_of(log_odds.data[row]));
    network.backward(trace, slopes);
    std::fill(network.gradient.begin(), network.gradient.end(), 0.0F);
    network.add_gradient(trace, 1.0F / kBatchRows);
    for (std::size_t place = 0; place < gradient.size(); ++place)
      gradient[place] =
          network.gradient[place] + kRidge * network.parameters[place] / static_cast<double>(points.rows);
    adam.step(network.parameters, gradient);
    for (std::size_t place = 0; step >= kSteps / 2 && place < means.size(); ++place)
      means[place] += 2 * network.parameters[place] / kSteps;
  }
  return means;
}

/// One point at a time, since the BLAS may round a row by its place among others.
std::vector<float> margins(const Parameters& parameters, Points points) {
  Perceptron<float> network = untrained(points.width, {0, "unused"});
  std::copy_n(parameters.begin(), std::min(parameters.size(), network.parameters.size()),
              network.parameters.begin());
  Perceptron<float>::Trace trace;
  std::vector<float> all;
  for (std::size_t row = 0; row < points.rows; ++row)
    all.push_back(*network.forward(points.part(row, 1), trace).data);
  return all;
}

}  // namespace

const Method kPerceptron = {train, margins};

}  // namespace residua::learning

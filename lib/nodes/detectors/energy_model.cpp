#include "nodes/detectors/energy_model.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

namespace residua::nodes {
namespace {

/// A narrower energy scores worse. The other critic only steers the generator, and need not be as wide.
constexpr std::size_t kEnergyWidth = 256;
constexpr std::size_t kStatisticsWidth = 64;

template <class T>
Perceptron<T> critic(std::size_t inputs, std::size_t hidden, RandomKey key) {
  return {{inputs, hidden, hidden / 2, hidden / 2, 1}, static_cast<T>(0.2), key};
}

}  // namespace

template <class T>
EnergyModel<T>::EnergyModel(std::size_t width, RandomKey key)
    : energy(critic<T>(width, kEnergyWidth, key.branch(0))),
      generator({kNoiseWidth, 64, 128, width}, 0, key.branch(1)),
      statistics(critic<T>(width + kNoiseWidth, kStatisticsWidth, key.branch(2))) {}

template <class T>
Rows<T> EnergyModel<T>::energy_slopes(Rows<T> points) {
  energies(points);
  std::fill_n(reshape(output_slopes_, points.rows, 1), points.rows, T{1});
  energy.backward(energy_trace_, output_slopes_);
  return energy.input_slopes();
}

template <class T>
double EnergyModel<T>::latest_mean_energy() const {
  const Buffer<T>& values = energy_trace_.layers.back().values;
  return std::accumulate(values.begin(), values.end(), 0.0) / static_cast<double>(values.size());
}

// Each point is paired with its own noise, and then with that of the next row.
template <class T>
double EnergyModel<T>::add_cross_entropy(Rows<T> generated, Rows<T> noise) {
  const std::size_t rows = generated.rows;
  T* next = reshape(pairs_, 2 * rows, generated.width + noise.width);
  for (std::size_t pair = 0; pair < pairs_.rows; ++pair) {
    next = std::copy_n(generated.row(pair % rows), generated.width, next);
    next = std::copy_n(noise.row((pair + pair / rows) % rows), noise.width, next);
  }
  const Rows<T> logits = statistics.forward(pairs_, statistics_trace_);
  T* slopes = reshape(output_slopes_, pairs_.rows, 1);
  const double share = 1 / static_cast<double>(pairs_.rows);
  double loss = 0;
  for (std::size_t pair = 0; pair < pairs_.rows; ++pair) {
    const double sign = pair < rows ? -1 : 1;
    const double error = sign * logits.data[pair];
    loss += share * (std::max(error, 0.0) + std::log1p(std::exp(-std::abs(error))));
    slopes[pair] = static_cast<T>(share * sign / (1 + std::exp(-error)));
  }
  statistics.backward(statistics_trace_, output_slopes_);
  statistics.add_gradient(statistics_trace_);
  const Rows<T> pair_slopes = statistics.input_slopes();
  for (std::size_t pair = 0; pair < pairs_.rows; ++pair) {
    for (std::size_t column = 0; column < generated.width; ++column)
      generated_slopes_.row(pair % rows)[column] += pair_slopes.row(pair)[column];
  }
  return loss;
}

template <class T>
typename EnergyModel<T>::Losses EnergyModel<T>::differentiate(Rows<T> data, Rows<T> noise) {
  for (Perceptron<T>* network : {&energy, &generator, &statistics})
    std::fill(network->gradient.begin(), network->gradient.end(), T{0});
  const T share = 1 / static_cast<T>(data.rows);

  Rows<T> slopes = energy_slopes(data);
  energy.add_gradient(energy_trace_, share);
  energy.add_gradient_of_slopes(energy_trace_, 2 * kPenaltyWeight * share);
  const double penalty =
      share * std::inner_product(slopes.data, slopes.data + slopes.size(), slopes.data, 0.0);
  const double of_data = latest_mean_energy();

  const Rows<T> generated = generator.forward(noise, generator_trace_);
  slopes = energy_slopes(generated);
  energy.add_gradient(energy_trace_, -share);
  const double of_generated = latest_mean_energy();

  std::transform(slopes.data, slopes.data + slopes.size(),
                 reshape(generated_slopes_, slopes.rows, slopes.width),
                 [share](T slope) { return share * slope; });
  const double cross_entropy = add_cross_entropy(generated, noise);
  generator.backward(generator_trace_, generated_slopes_);
  generator.add_gradient(generator_trace_);
  return {of_data - of_generated + kPenaltyWeight * penalty, of_generated + cross_entropy};
}

template class EnergyModel<float>;
template class EnergyModel<double>;

}  // namespace residua::nodes

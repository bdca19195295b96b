#pragma once

#include "linalg/dense/perceptron.hpp"

namespace residua::nodes {

/// The three networks of Kumar et al.'s maximum-entropy generator. Nothing here communicates.
template <class T>
class EnergyModel {
 public:
  static constexpr std::size_t kNoiseWidth = 32;
  static constexpr int kPenaltyWeight = 100;

  /// Means over a batch.
  struct Losses {
    /// The energy of the data, less that of the generator's points, plus the penalty on its slope at the
    /// data.
    double energy = 0;
    /// The energy of the generator's points, plus the cross-entropy with which `statistics` tells whether a
    /// point came from some noise. The less that is, the greater is the generator's entropy.
    double generator = 0;
  };

  EnergyModel(std::size_t width, RandomKey key);

  /// Sets the gradient of `energy` to that of the first loss, and the other two to those of the second. The
  /// noise has as many rows as the data.
  Losses differentiate(Rows<T> data, Rows<T> noise);

  /// These last until the next call.
  Rows<T> energies(Rows<T> points) { return energy.forward(points, energy_trace_); }
  Rows<T> energy_slopes(Rows<T> points);

  Perceptron<T> energy;
  Perceptron<T> generator;
  Perceptron<T> statistics;

 private:
  [[nodiscard]] double latest_mean_energy() const;
  double add_cross_entropy(Rows<T> generated, Rows<T> noise);

  typename Perceptron<T>::Trace energy_trace_;
  typename Perceptron<T>::Trace generator_trace_;
  typename Perceptron<T>::Trace statistics_trace_;
  Panel<T> pairs_;
  Panel<T> output_slopes_;
  Panel<T> generated_slopes_;
};

}  // namespace residua::nodes

#pragma once

#include <cstddef>
#include <vector>

#include "core/random.hpp"
#include "linalg/dense/rows.hpp"

namespace residua {

/// Dense layers with leaky ReLUs between them, applied to each row of a matrix. Nothing here communicates.
template <class T>
class Perceptron {
 public:
  /// What a forward pass leaves for the backward one. It refers to the input.
  struct Trace {
    Rows<T> input;
    std::vector<Panel<T>> layers;
  };

  /// `widths` runs from the input's to the output's. `leak` is the slope below 0. A layer's parameters start
  /// uniform within 1 / sqrt(its inputs).
  Perceptron(std::vector<std::size_t> widths, T leak, RandomKey key);

  /// Multiplies every output, through the last layer's parameters.
  void scale_output(T factor);

  Rows<T> forward(Rows<T> input, Trace& trace) const;

  /// Carries the derivatives of some loss by the outputs back through the layers, for the next three.
  void backward(const Trace& trace, Rows<T> output_slopes);
  /// The derivatives by the inputs.
  [[nodiscard]] Rows<T> input_slopes();
  /// Adds `factor` times the derivatives by the parameters to `gradient`.
  void add_gradient(const Trace& trace, T factor = 1);
  /// Likewise for half the sum of the squares of `input_slopes()`, which must have been called.
  void add_gradient_of_slopes(const Trace& trace, T factor);

  /// For each layer, a row of weights for each input and then one of biases.
  std::vector<T> parameters;
  std::vector<T> gradient;

 private:
  [[nodiscard]] std::size_t depth() const { return widths_.size() - 1; }
  [[nodiscard]] Rows<T> weights(std::size_t layer) const {
    return {&parameters[starts_[layer]], widths_[layer], widths_[layer + 1]};
  }

  std::vector<std::size_t> widths_;
  std::vector<std::size_t> starts_;
  T leak_;
  std::vector<Panel<T>> slopes_;  ///< By the input, and then by each layer's sums.
  std::vector<Panel<T>> tangents_;
  std::vector<T> ones_;
};

}  // namespace residua

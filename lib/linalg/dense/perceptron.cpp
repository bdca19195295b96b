#include "linalg/dense/perceptron.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

namespace residua {

template <class T>
Perceptron<T>::Perceptron(std::vector<std::size_t> widths, T leak, RandomKey key)
    : widths_(std::move(widths)), leak_(leak), slopes_(widths_.size()), tangents_(depth()) {
  for (std::size_t layer = 0; layer < depth(); ++layer) {
    starts_.push_back(parameters.size());
    parameters.resize(parameters.size() + (widths_[layer] + 1) * widths_[layer + 1]);
    RandomStream random = key.stream(layer);
    const double bound = 1 / std::sqrt(static_cast<double>(widths_[layer]));
    for (std::size_t place = starts_.back(); place < parameters.size(); ++place)
      parameters[place] = static_cast<T>(bound * (2 * random.uniform() - 1));
  }
  gradient.resize(parameters.size());
}

template <class T>
void Perceptron<T>::scale_output(T factor) {
  for (std::size_t place = starts_.back(); place < parameters.size(); ++place) parameters[place] *= factor;
}

template <class T>
Rows<T> Perceptron<T>::forward(Rows<T> input, Trace& trace) const {
  trace.input = input;
  trace.layers.resize(depth());
  for (std::size_t layer = 0; layer < depth(); ++layer) {
    const std::size_t width = widths_[layer + 1];
    T* sums = reshape(trace.layers[layer], input.rows, width);
    multiply(input, weights(layer), Transpose::neither, sums);
    const T* biases = weights(layer).row(widths_[layer]);
    const T leak = layer + 1 < depth() ? leak_ : 1;
    for (std::size_t row = 0; row < input.rows; ++row, sums += width) {
      for (std::size_t column = 0; column < width; ++column) {
        const T sum = sums[column] + biases[column];
        sums[column] = std::max(sum, leak * sum);
      }
    }
    input = trace.layers[layer];
  }
  return input;
}

template <class T>
void Perceptron<T>::gate(const Panel<T>& activations, T* slopes) const {
  const T* values = activations.values.data();
  const T leak = leak_;
  for (std::size_t entry = 0, size = activations.values.size(); entry < size; ++entry)
    slopes[entry] *= values[entry] > 0 ? 1 : leak;
}

template <class T>
void Perceptron<T>::backward(const Trace& trace, Rows<T> output_slopes) {
  const std::size_t rows = output_slopes.rows;
  std::copy_n(output_slopes.data, output_slopes.size(), reshape(slopes_.back(), rows, widths_.back()));
  for (std::size_t layer = depth() - 1; layer > 0; --layer) {
    T* slopes = reshape(slopes_[layer], rows, widths_[layer]);
    multiply<T>(slopes_[layer + 1], weights(layer), Transpose::right, slopes);
    gate(trace.layers[layer - 1], slopes);
  }
}

template <class T>
Rows<T> Perceptron<T>::input_slopes() {
  multiply<T>(slopes_[1], weights(0), Transpose::right, reshape(slopes_[0], slopes_[1].rows, widths_[0]));
  return slopes_[0];
}

template <class T>
void Perceptron<T>::add_gradient(const Trace& trace, T factor) {
  for (std::size_t layer = 0; layer < depth(); ++layer) {
    const Rows<T> input = layer == 0 ? trace.input : trace.layers[layer - 1];
    const Rows<T> slopes = slopes_[layer + 1];
    multiply<T>(input, slopes, Transpose::left, &gradient[starts_[layer]], factor, 1);
    T* biases = &gradient[starts_[layer] + input.width * slopes.width];
    for (std::size_t row = 0; row < slopes.rows; ++row) {
      for (std::size_t column = 0; column < slopes.width; ++column)
        biases[column] += factor * slopes.row(row)[column];
    }
  }
}

// Between its kinks the network is linear. So the second backward pass is a forward pass of the input's
// slopes through the same gates, without the biases.
template <class T>
void Perceptron<T>::add_gradient_of_slopes(const Trace& trace, T factor) {
  Rows<T> tangent = slopes_[0];
  for (std::size_t layer = 0;; ++layer) {
    multiply<T>(tangent, slopes_[layer + 1], Transpose::left, &gradient[starts_[layer]], factor, 1);
    if (layer + 1 == depth()) return;
    T* next = reshape(tangents_[layer], tangent.rows, widths_[layer + 1]);
    multiply(tangent, weights(layer), Transpose::neither, next);
    gate(trace.layers[layer], next);
    tangent = tangents_[layer];
  }
}

template class Perceptron<float>;
template class Perceptron<double>;

}  // namespace residua

#include "linalg/dense/perceptron.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

#include "linalg/dense/entrywise.hpp"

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
    multiply(input, weights(layer), Transpose::neither,
             reshape(trace.layers[layer], input.rows, widths_[layer + 1]));
    activate<T>(trace.layers[layer], weights(layer).row(widths_[layer]), layer + 1 < depth() ? leak_ : 1);
    input = trace.layers[layer];
  }
  return input;
}

template <class T>
void Perceptron<T>::backward(const Trace& trace, Rows<T> output_slopes) {
  const std::size_t rows = output_slopes.rows;
  std::copy_n(output_slopes.data, output_slopes.size(), reshape(slopes_.back(), rows, widths_.back()));
  for (std::size_t layer = depth() - 1; layer > 0; --layer) {
    T* slopes = reshape(slopes_[layer], rows, widths_[layer]);
    multiply<T>(slopes_[layer + 1], weights(layer), Transpose::right, slopes);
    gate(slopes_[layer], trace.layers[layer - 1].values.data(), leak_);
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
    ones_.resize(slopes.rows, 1);
    T* biases = &gradient[starts_[layer] + input.width * slopes.width];
    multiply<T>(slopes, {ones_.data(), slopes.rows, 1}, Transpose::left, biases, factor, 1);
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
    gate(tangents_[layer], trace.layers[layer].values.data(), leak_);
    tangent = tangents_[layer];
  }
}

template class Perceptron<float>;
template class Perceptron<double>;

}  // namespace residua

#include "linalg/dense/adam.hpp"

#include <cmath>

namespace residua {

template <class T>
void Adam<T>::step(Span<T> parameters, Span<const double> gradient) {
  constexpr auto kLeastSize = static_cast<T>(1e-8);
  ++steps_;
  const auto mean_share = static_cast<T>(1 - options_.mean_decay);
  const auto square_share = static_cast<T>(1 - options_.square_decay);
  const auto rate = static_cast<T>(options_.rate / (1 - std::pow(options_.mean_decay, steps_)));
  const auto correction = static_cast<T>(1 / (1 - std::pow(options_.square_decay, steps_)));
  for (std::size_t place = 0; place < parameters.size(); ++place) {
    const auto slope = static_cast<T>(gradient[place]);
    const T mean = means_[place] += mean_share * (slope - means_[place]);
    const T square = squares_[place] += square_share * (slope * slope - squares_[place]);
    parameters[place] -= rate * mean / (std::sqrt(correction * square) + kLeastSize);
  }
}

template class Adam<float>;
template class Adam<double>;

}  // namespace residua

#pragma once

#include <cstddef>
#include <vector>

#include "core/span.hpp"

namespace residua {

struct AdamOptions {
  double rate = 0.001;
  double mean_decay = 0.9;
  double square_decay = 0.999;
};

/// Kingma and Ba's gradient descent, which scales each parameter's step by the size of its recent gradients.
template <class T>
class Adam {
 public:
  Adam(std::size_t parameters, const AdamOptions& options)
      : options_(options), means_(parameters), squares_(parameters) {}

  void step(Span<T> parameters, Span<const double> gradient);

 private:
  AdamOptions options_;
  std::vector<T> means_;
  std::vector<T> squares_;
  int steps_ = 0;
};

}  // namespace residua

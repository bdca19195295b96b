#pragma once

#include <cstddef>
#include <vector>

#include "graph/graph.hpp"

namespace residua::nodes {

/// An increasing function, straight between its knots and level beyond them.
class Curve {
 public:
  /// Knots come in ascending order.
  void add(double x, double y) {
    xs_.push_back(x);
    ys_.push_back(y);
  }
  void shift(double amount) {
    for (double& y : ys_) y += amount;
  }

  /// Replaces each x by its y, far faster than one at a time. NaN stays.
  void apply(Span<double> values) const { interpolate(xs_, ys_, values); }
  double operator()(double x) const {
    apply({&x, 1});
    return x;
  }
  [[nodiscard]] double inverse(double y) const {
    interpolate(ys_, xs_, {&y, 1});
    return y;
  }

 private:
  static void interpolate(const std::vector<double>& from, const std::vector<double>& to,
                          Span<double> places);

  std::vector<double> xs_;
  std::vector<double> ys_;
};

/// Collective. Of values by owned vertex that are not NaN, about `size` or else all, ascending, on every
/// rank. The vertices' ids decide which.
std::vector<double> sorted_sample(const Graph& graph, Span<const double> values, std::size_t size);

/// The value of a sorted sample that has this share below it; 0 if it is empty.
double quantile(const std::vector<double>& sample, double share);

}  // namespace residua::nodes

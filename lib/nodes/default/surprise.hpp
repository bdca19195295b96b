#pragma once

#include <algorithm>
#include <array>
#include <cmath>
#include <cstddef>

#include "graph/graph.hpp"

namespace residua::nodes {

// A surprise is minus the natural logarithm of a p-value.

/// The surprise of the harmonic mean of p-values. That is about a p-value itself, however they depend on each
/// other, and it follows the least without ignoring the rest.
template <std::size_t Count>
double combined(const std::array<double, Count>& surprises) {
  const double largest = *std::max_element(surprises.begin(), surprises.end());
  double sum = 0;
  for (const double surprise : surprises) sum += std::exp(surprise - largest);
  return largest + std::log(sum / Count);
}

/// Which values set the scale of a statistic's tail.
enum class TailFit {
  body,  ///< Those from the 60th to the 90th percentile, for a statistic that was shaped to suit that.
  far,   ///< Most of the top tenth too, for one whose tail may be heavier.
  none,  ///< A score of unknown shape gets its mere rank.
};

struct TailOptions {
  double least_scale = 0;
  TailFit fit = TailFit::body;
  double least_start = -HUGE_VAL;
};

// The rest are collective, and take a finite value for each owned vertex.

/// How rare a value at least so high is among the vertices. Anomalies would hide each other in a mere
/// ranking, so in the top tenth it is at least what an exponential tail gives.
Buffer<double> surprise_of(const Graph& graph, Buffer<double> statistic, const TailOptions& tail);

/// The surprise of the mean of two surprises, however they depend on each other.
Buffer<double> joint_surprise(const Graph& graph, Buffer<double> first, const Buffer<double>& second);

/// The surprise of a statistic whose tail may be heavy. It is linear within `unit` plus twice the
/// interquartile range of its median, and logarithmic beyond.
Buffer<double> surprise_of_wide(const Graph& graph, Buffer<double> statistic, double unit,
                                TailFit fit = TailFit::body);

/// The scale of an exponential tail between the 90th and the 98th percentile.
double scale_of_tail(const Graph& graph, const Buffer<double>& values);

double median_of(const Graph& graph, const Buffer<double>& values);

}  // namespace residua::nodes

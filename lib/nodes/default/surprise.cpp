#include "nodes/default/surprise.hpp"

#include <algorithm>
#include <cmath>
#include <functional>
#include <limits>

#include "nodes/default/curve.hpp"

namespace residua::nodes {
namespace {

constexpr std::size_t kSampleSize = 1 << 15;
constexpr double kBody = 0.6;
constexpr double kTail = 0.9;
constexpr double kFarTail = 0.98;

/// Values that differ only by the order of their terms, and so by the rank count, tie on this grid.
constexpr double kGrid = 0x1p-23;

double scale_between(const std::vector<double>& sample, double low, double high) {
  return (quantile(sample, high) - quantile(sample, low)) / std::log((1 - low) / (1 - high));
}

/// The scale of the top tenth, if that is wider all along. It is measured in steps that each halve the
/// vertices above. A group of anomalies lengthens a step or two, and a heavy tail many, so the third longest
/// counts.
double far_scale(const std::vector<double>& sample) {
  constexpr double kFewestAbove = 8;
  std::vector<double> scales = {0, 0, 0};
  for (double share = 1 - kTail; share / 2 * static_cast<double>(sample.size()) >= kFewestAbove; share /= 2)
    scales.push_back(scale_between(sample, 1 - share, 1 - share / 2));
  std::sort(scales.begin(), scales.end(), std::greater());
  return scales[2];
}

}  // namespace

Buffer<double> surprise_of(const Graph& graph, Buffer<double> statistic, const TailOptions& tail) {
  for (double& value : statistic) value = std::rint(value / kGrid) * kGrid;
  const std::vector<double> sample = sorted_sample(graph, statistic, kSampleSize);
  Curve by_rank;
  const auto places = static_cast<double>(sample.size() + 1);
  for (std::size_t below = 0; below < sample.size(); ++below) {
    if (below == 0 || sample[below] > sample[below - 1])
      by_rank.add(sample[below], std::log(places / (places - static_cast<double>(below))));
  }
  const double start = std::max(tail.least_start, quantile(sample, kTail));
  double scale = std::max(tail.least_scale, scale_between(sample, kBody, kTail));
  if (tail.fit == TailFit::far) scale = std::max(scale, far_scale(sample));
  if (tail.fit == TailFit::none) scale = HUGE_VAL;
  const double at_start = by_rank(start);
  Buffer<double> ranks = statistic;
  by_rank.apply(ranks);
  for (std::size_t vertex = 0; vertex < ranks.size(); ++vertex) {
    double& value = statistic[vertex];
    const double ranked = ranks[vertex] + std::max(0.0, value - sample.back()) / scale;
    value = value > start ? std::max(ranked, at_start + (value - start) / scale) : ranked;
  }
  return statistic;
}

Buffer<double> joint_surprise(const Graph& graph, Buffer<double> first, const Buffer<double>& second) {
  for (std::size_t vertex = 0; vertex < first.size(); ++vertex)
    first[vertex] = (first[vertex] + second[vertex]) / 2;
  // The mean of two independent surprises has a tail of this scale, and that of two equal ones of twice it.
  return surprise_of(graph, std::move(first), {0.5});
}

Buffer<double> surprise_of_wide(const Graph& graph, Buffer<double> statistic, double unit, TailFit fit) {
  const std::vector<double> sample = sorted_sample(graph, statistic, kSampleSize);
  const double median = quantile(sample, 0.5);
  const double spread = std::max(unit + 2 * (quantile(sample, 0.75) - quantile(sample, 0.25)),
                                 std::numeric_limits<double>::epsilon() * (sample.back() - sample.front()));
  for (double& value : statistic) value = spread > 0 ? std::asinh((value - median) / spread) : 0;
  return surprise_of(graph, std::move(statistic), {0.1, fit});
}

double scale_of_tail(const Graph& graph, const Buffer<double>& values) {
  return scale_between(sorted_sample(graph, values, kSampleSize), kTail, kFarTail);
}

double median_of(const Graph& graph, const Buffer<double>& values) {
  return quantile(sorted_sample(graph, values, kSampleSize), 0.5);
}

}  // namespace residua::nodes

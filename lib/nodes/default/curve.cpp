#include "nodes/default/curve.hpp"

#include <algorithm>
#include <array>
#include <cmath>

namespace residua::nodes {

// Several binary searches go in step and without branches, so that they wait for memory together.
void Curve::interpolate(const std::vector<double>& from, const std::vector<double>& to, Span<double> places) {
  const auto at = [&](double place, std::size_t left) {
    if (std::isnan(place)) return place;
    if (place <= from.front()) return to.front();
    if (place >= from.back()) return to.back();
    // Halving keeps the widest gap finite.
    const double scale = std::isinf(from[left + 1] - from[left]) ? 0.5 : 1;
    const double share = (scale * place - scale * from[left]) / (scale * from[left + 1] - scale * from[left]);
    return (1 - share) * to[left] + share * to[left + 1];
  };
  constexpr std::size_t kAtOnce = 16;
  for (std::size_t first = 0; first < places.size(); first += kAtOnce) {
    const Span<double> some = places.subspan(first, std::min(kAtOnce, places.size() - first));
    std::array<std::size_t, kAtOnce> lefts{};
    for (std::size_t count = from.size() - 1; count > 1; count -= count / 2) {
      for (std::size_t item = 0; item < some.size(); ++item)
        lefts[item] += static_cast<std::size_t>(from[lefts[item] + count / 2] <= some[item]) * (count / 2);
    }
    for (std::size_t item = 0; item < some.size(); ++item) some[item] = at(some[item], lefts[item]);
  }
}

std::vector<double> sorted_sample(const Graph& graph, Span<const double> values, std::size_t size) {
  const auto known = graph.comm.sum<std::int64_t>(
      std::count_if(values.begin(), values.end(), [](double value) { return !std::isnan(value); }));
  const double share = static_cast<double>(size) / std::max(1.0, static_cast<double>(known));
  constexpr RandomKey kKey(0, "sample of vertices");
  std::vector<double> sample;
  for (std::size_t vertex = 0; vertex < values.size(); ++vertex) {
    if (!std::isnan(values[vertex]) && (share >= 1 || kKey.stream(graph.ids[vertex]).uniform() < share))
      sample.push_back(values[vertex]);
  }
  sample = graph.comm.gather_all(sample);
  std::sort(sample.begin(), sample.end());
  return sample;
}

double quantile(const std::vector<double>& sample, double share) {
  if (sample.empty()) return 0;
  return sample[static_cast<std::size_t>(std::lround(share * static_cast<double>(sample.size() - 1)))];
}

}  // namespace residua::nodes

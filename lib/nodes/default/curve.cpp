#include "nodes/default/curve.hpp"

#include <algorithm>
#include <cmath>

namespace residua::nodes {

double Curve::interpolate(const std::vector<double>& from, const std::vector<double>& to, double place) {
  if (place <= from.front()) return to.front();
  if (place >= from.back()) return to.back();
  const auto next =
      static_cast<std::size_t>(std::upper_bound(from.begin(), from.end(), place) - from.begin());
  // Halving keeps the widest gap finite.
  const double scale = std::isinf(from[next] - from[next - 1]) ? 0.5 : 1;
  const double share =
      (scale * place - scale * from[next - 1]) / (scale * from[next] - scale * from[next - 1]);
  return (1 - share) * to[next - 1] + share * to[next];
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

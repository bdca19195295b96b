#include "subgraphs/statistics/statistic_naming.hpp"

#include <algorithm>
#include <array>

namespace residua {
namespace {

constexpr double kShareOfPeak = 0.3;

}  // namespace

Buffer<double> Spectrum::vector(std::size_t index) const {
  Buffer<double> values(graph.owned());
  std::visit(
      [&](const auto& panel) {
        for (std::size_t row = 0; row < values.size(); ++row) values[row] = panel.row(row)[index];
      },
      pairs.vectors);
  return values;
}

void keep_largest(std::vector<VertexValue>& entries, std::size_t most) {
  const auto end = entries.begin() + static_cast<std::ptrdiff_t>(std::min(most, entries.size()));
  const auto before = [](const VertexValue& a, const VertexValue& b) {
    const auto first = static_cast<float>(a.value);
    const auto second = static_cast<float>(b.value);
    return first != second ? first > second : a.id < b.id;
  };
  std::nth_element(entries.begin(), end, entries.end(), before);
  entries.erase(end, entries.end());
  std::sort(entries.begin(), entries.end(), before);
}

std::vector<VertexValue> largest_of_all(const Communicator& comm, std::vector<VertexValue> mine,
                                        std::size_t most) {
  keep_largest(mine, most);
  std::vector<VertexValue> all = comm.gather_all(mine);
  keep_largest(all, most);
  return all;
}

std::vector<VertexValue> largest_entries(const Graph& graph, const Buffer<double>& vector, double sign,
                                         std::size_t most) {
  std::vector<VertexValue> mine;
  double floor = 0;
  for (LocalId vertex = 0; vertex < graph.owned(); ++vertex) {
    if (sign * vector[vertex] <= floor) continue;
    mine.push_back({graph.ids[vertex], sign * vector[vertex]});
    if (mine.size() < 4 * most) continue;
    keep_largest(mine, most);
    floor = mine.back().value;
  }
  return largest_of_all(graph.comm, std::move(mine), most);
}

std::vector<VertexId> ascending_ids(const std::vector<VertexValue>& entries) {
  std::vector<VertexId> ids(entries.size());
  std::transform(entries.begin(), entries.end(), ids.begin(),
                 [](const VertexValue& entry) { return entry.id; });
  std::sort(ids.begin(), ids.end());
  return ids;
}

std::vector<VertexId> near_the_peak(const Graph& graph, const Buffer<double>& vector, std::size_t most) {
  const std::vector<VertexValue> positive = largest_entries(graph, vector, 1, 1);
  const std::vector<VertexValue> negative = largest_entries(graph, vector, -1, 1);
  const double sign =
      negative.empty() || (!positive.empty() && positive[0].value >= negative[0].value) ? 1 : -1;
  const auto role = [&](LocalId vertex) { return is_target(graph.ids[vertex]) ? 1U : 0U; };
  std::array<double, 2> peaks = {0, 0};
  for (LocalId vertex = 0; vertex < graph.owned(); ++vertex) {
    peaks[role(vertex)] = std::max(peaks[role(vertex)], sign * vector[vertex]);
  }
  for (double& peak : peaks) peak = graph.comm.max(peak);
  std::vector<VertexValue> mine;
  for (LocalId vertex = 0; vertex < graph.owned(); ++vertex) {
    const double peak = peaks[role(vertex)];
    if (sign * vector[vertex] > kShareOfPeak * peak)
      mine.push_back({graph.ids[vertex], sign * vector[vertex] / peak});
  }
  return ascending_ids(largest_of_all(graph.comm, std::move(mine), most));
}

}  // namespace residua

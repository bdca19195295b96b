#include "learning/graph_views.hpp"

#include <cmath>
#include <numeric>

namespace residua::learning {
namespace {

using links::Network;

/// A row weighs the share of all rows that are no newer, to this power, but no less than `kFaintest`. Unlike
/// a decay for each step, that needs no unit of time.
constexpr double kFading = 4;
constexpr double kFaintest = 1e-4;

/// A weight over the mean, kept where the products of several stay within a double's range.
double in_units(double weight, double mean) { return std::max(weight / mean, 1e-30); }

/// Collective. The network with `change(weight)` for each weight, or without any.
template <class Change>
links::SharedNetwork reweighed(const Network& network, bool weighted, const Change& change) {
  auto adjacency = std::make_shared<Adjacency>(network.adjacency());
  if (!weighted) release(adjacency->weights);
  for (double& weight : adjacency->weights) weight = change(weight);
  Graph graph = network.graph();
  graph.weighted = weighted;
  graph.adjacency = std::move(adjacency);
  return std::make_shared<const Network>(std::move(graph));
}

/// Collective. Rounded, so that the order of the sum does not show.
double mean_of(const Communicator& comm, const Buffer<double>& values) {
  const double count = comm.sum(static_cast<double>(values.size()));
  double sum = 0;
  for (const double value : values) sum += value / count;
  return links::settled(comm.sum(sum), 6);
}

/// Collective. Adds the views that come from timed rows, whose mean weight becomes 1.
void add_timed_views(const Graph& graph, EdgeList rows, bool weighted,
                     std::map<View, links::SharedNetwork>& views) {
  if (!weighted) rows.weight.assign(rows.size(), 1.0);
  rows.weighted = true;
  const double unit = mean_of(graph.comm, rows.weight);
  for (double& weight : rows.weight) weight = in_units(weight, unit);
  views[View::weights] = std::make_shared<const Network>(build_graph(graph.comm, rows, graph.kind));

  const double oldest = std::accumulate(rows.time.begin(), rows.time.end(), 0.0,
                                        [](double a, double b) { return std::max(a, b); });
  std::vector<double> no_newer(static_cast<std::size_t>(graph.comm.max(oldest)) + 1);
  for (const double age : rows.time) ++no_newer[static_cast<std::size_t>(age)];
  graph.comm.sum_each(no_newer);
  std::partial_sum(no_newer.rbegin(), no_newer.rend(), no_newer.rbegin());
  const double all = no_newer[0];
  for (double& each : no_newer) each = std::max(kFaintest, std::pow(each / all, kFading));
  for (std::size_t row = 0; row < rows.size(); ++row)
    rows.weight[row] *= no_newer[static_cast<std::size_t>(rows.time[row])];
  views[View::recent] = std::make_shared<const Network>(build_graph(graph.comm, std::move(rows), graph.kind));
}

}  // namespace

std::map<View, links::SharedNetwork> make_views(const links::Evidence& evidence, GraphInputs inputs) {
  const Network& given = *evidence.network;
  std::map<View, links::SharedNetwork> views;
  views[View::links] = given.graph().weighted ? reweighed(given, false, [](double weight) { return weight; })
                                              : evidence.network;
  if (inputs.timed) {
    add_timed_views(given.graph(), *evidence.rows, inputs.weighted, views);
  } else if (inputs.weighted) {
    const double unit = mean_of(given.comm(), given.adjacency().weights);
    views[View::weights] = reweighed(given, true, [&](double weight) { return in_units(weight, unit); });
  }
  return views;
}

}  // namespace residua::learning

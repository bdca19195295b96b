#include "links/walks/hubs.hpp"

#include <algorithm>
#include <cmath>

namespace residua::links {
namespace {

/// What a hub's sums over the whole graph cost for each link, in steps of a walk.
constexpr double kStepsPerLink = 4;

}  // namespace

// Each start next to a vertex follows all its links.
Hubs find_hubs(const Network& network, const TwoSteps& walks, double starts, std::size_t most) {
  const Communicator& comm = network.comm();
  const double cost = kStepsPerLink * static_cast<double>(network.graph().counts.edges);
  Hubs hubs;
  hubs.degree = std::max(std::sqrt(cost), cost / std::max(starts, 1.0));
  std::vector<double> degrees;
  for (LocalId end = 0; end < walks.ends() && network.whole_degree(walks.vertex_of(end)) > hubs.degree; ++end)
    degrees.push_back(network.whole_degree(walks.vertex_of(end)));
  std::vector<double> all = comm.gather_all(degrees);
  if (all.empty()) return {};
  std::sort(all.rbegin(), all.rend());
  if (all.size() > most) hubs.degree = all[most];
  for (; hubs.ends < degrees.size() && degrees[hubs.ends] > hubs.degree; ++hubs.ends)
    hubs.ids.push_back(network.whole(walks.target_of(hubs.ends)));
  hubs.first = comm.sum_before(hubs.ends);
  hubs.ids = comm.gather_all(hubs.ids);
  return hubs;
}

}  // namespace residua::links

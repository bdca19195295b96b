#include "links/walks/walk_sample.hpp"

#include <algorithm>
#include <vector>

namespace residua::links {

WalkSample::WalkSample(const Network& network, const TwoSteps& walks, std::uint64_t seed)
    : tickets_(network.adjacency().columns.size()), weights_(network.adjacency().weights.size()) {
  const RandomKey key(seed, "sampled walks");
  std::vector<std::pair<Ticket, double>> drawn;
  for (const VertexId id : network.graph().ids) {
    const TwoSteps::Step step = walks.step_from(id, 1);
    const RandomKey own = key.branch(id);
    drawn.clear();
    walks.for_each_end(step, [&](LocalId end, double weight) {
      drawn.emplace_back(Ticket{static_cast<std::uint32_t>(own.stream(walks.target_of(end))()), end}, weight);
    });
    std::sort(drawn.begin(), drawn.end(),
              [](const auto& a, const auto& b) { return a.first.number < b.first.number; });
    for (std::size_t index = 0; index < drawn.size(); ++index) {
      tickets_[step.first + index] = drawn[index].first;
      if (!weights_.empty()) weights_[step.first + index] = drawn[index].second;
    }
  }
}

}  // namespace residua::links

#include "learning/shared_weights.hpp"

#include <algorithm>
#include <numeric>

#include "core/merging.hpp"

namespace residua::learning {
namespace {

using links::Network;
using links::Pair;

constexpr double kEntriesPerRound = 1 << 21;

/// The weights of one owned vertex's links, by the local id of their other end.
class Spokes {
 public:
  explicit Spokes(const Network& network) : network_(network), weights_(network.graph().ids.size(), 0.0) {}

  void move_to(LocalId centre) {
    if (centre == centre_) return;
    const Adjacency& rows = network_.adjacency();
    if (centre_ != links::kAbsent) {
      for (const LocalId other : network_.graph().neighbours(centre_)) weights_[other] = 0;
    }
    centre_ = centre;
    for (std::uint64_t entry = rows.offsets[centre]; entry < rows.offsets[centre + 1]; ++entry)
      weights_[rows.columns[entry]] = rows.weight(entry);
  }

  [[nodiscard]] double weight_to(VertexId id) const {
    const LocalId other = network_.finder()(id);
    return other == links::kAbsent ? 0 : weights_[other];
  }

 private:
  const Network& network_;
  Buffer<double> weights_;
  LocalId centre_ = links::kAbsent;
};

}  // namespace

links::AtEnds<double> shared_weights(const Network& network, const links::Pairs& pairs) {
  const Communicator& comm = network.comm();
  const links::AtEnds<LocalId> degrees = links::ask_ends(
      comm, pairs, [&](Pair pair) { return network.degree(network.find_owned(pair.source)); });
  const auto is_turned = [&](std::size_t pair) { return degrees.source[pair] < degrees.target[pair]; };
  const auto heavier_first = [&](std::size_t pair) {
    return is_turned(pair) ? pairs[pair].reversed() : pairs[pair];
  };
  const Router router =
      route_home(comm, pairs.size(), [&](std::size_t pair) { return heavier_first(pair).source; });
  const links::Pairs asked = router.send_each(heavier_first);
  Buffer<double> sums(2 * asked.size(), 0.0);
  Buffer<std::size_t> order(asked.size());
  std::iota(order.begin(), order.end(), 0);
  std::sort(order.begin(), order.end(),
            [&](std::size_t a, std::size_t b) { return asked[a].source < asked[b].source; });
  const auto heavier = [&](std::size_t place) { return network.find_owned(asked[order[place]].source); };
  const auto most_entries = [&](std::size_t place) { return network.degree(heavier(place)); };
  Spokes spokes(network);
  for_each_run(comm, order.size(), kEntriesPerRound, most_entries, [&](std::size_t first, std::size_t last) {
    std::vector<VertexId> lighter;
    for (std::size_t place = first; place < last; ++place) lighter.push_back(asked[order[place]].target);
    const links::RowCopies copies = links::fetch_rows(network, lighter);
    for (std::size_t place = first; place < last; ++place) {
      spokes.move_to(heavier(place));
      const Share row = copies.rows[place - first];
      for (std::uint64_t entry = row.first; entry < row.last; ++entry) {
        const double weight = spokes.weight_to(copies.ids[entry]);
        sums[2 * order[place]] += weight;
        sums[2 * order[place] + 1] += weight > 0 ? copies.weight(entry) : 0;
      }
    }
  });
  sums = router.reply(sums, 2);
  links::AtEnds<double> ends;
  for (std::size_t pair = 0; pair < pairs.size(); ++pair) {
    ends.source.push_back(sums[2 * pair + (is_turned(pair) ? 1 : 0)]);
    ends.target.push_back(sums[2 * pair + (is_turned(pair) ? 0 : 1)]);
  }
  return ends;
}

}  // namespace residua::learning

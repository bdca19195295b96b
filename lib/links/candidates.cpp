#include "links/candidates.hpp"

#include <algorithm>
#include <array>
#include <cmath>

#include "core/error.hpp"
#include "links/queries.hpp"
#include "links/standing.hpp"

namespace residua::links {
namespace {

/// Vertices numbered from 0 in the order of their ids. The id of a number is kept on that number's home.
class Numbering {
 public:
  /// Collective.
  Numbering(const Communicator& comm, const Buffer<VertexId>& ids)
      : comm_(comm), size_(comm.sum<std::uint64_t>(ids.size())) {
    const Buffer<Standing> places = standings(comm, ids);
    for (std::size_t index = 0; index < ids.size(); ++index)
      entries_.push_back({places[index].below, ids[index]});
    entries_ = deliver(comm, std::move(entries_));
    std::sort(entries_.begin(), entries_.end());
  }

  [[nodiscard]] std::uint64_t size() const { return size_; }

  /// Collective. Turns one end of each pair from a number into an id.
  void resolve(Pairs& pairs, VertexId Pair::*end) const {
    const Buffer<VertexId> ids = ask(
        comm_, pairs.size(), [&](std::size_t pair) { return pairs[pair].*end; },
        [&](std::uint64_t number) {
          return std::lower_bound(entries_.begin(), entries_.end(), Pair{number, 0})->target;
        });
    for (std::size_t pair = 0; pair < pairs.size(); ++pair) pairs[pair].*end = ids[pair];
  }

 private:
  Communicator comm_;
  std::uint64_t size_;
  Pairs entries_;
};

/// The pairs i < j in the order of j and then of i.
Pair triangle_pair(std::uint64_t index) {
  auto second = static_cast<std::uint64_t>(std::sqrt(2 * static_cast<double>(index))) + 2;
  while (second * (second - 1) / 2 > index) --second;
  return {index - second * (second - 1) / 2, second};
}

/// Collective. This rank's share of the pairs of core vertices, or of one from each of `most` even stretches.
Pairs core_pairs(const Communicator& comm, const Numbering& sources, const Numbering* targets,
                 std::uint64_t total, std::uint64_t most, std::uint64_t seed) {
  const std::uint64_t count = std::min(total, most);
  const auto start_of = [&](std::uint64_t stretch) {
    return static_cast<std::uint64_t>(static_cast<__uint128_t>(stretch) * total / count);
  };
  const RandomKey key(seed, "candidate pairs");
  const Share share = even_share(count, comm);
  Pairs pairs;
  pairs.reserve(share.size());
  for (std::uint64_t stretch = share.first; stretch < share.last; ++stretch) {
    const std::uint64_t index =
        start_of(stretch) + key.stream(stretch).below(start_of(stretch + 1) - start_of(stretch));
    pairs.push_back(targets == nullptr ? triangle_pair(index)
                                       : Pair{index / targets->size(), index % targets->size()});
  }
  sources.resolve(pairs, &Pair::source);
  (targets == nullptr ? sources : *targets).resolve(pairs, &Pair::target);
  return pairs;
}

}  // namespace

Candidates list_candidates(const Network& earlier, const Network& later, LocalId core_degree,
                           std::uint64_t most_pairs, std::uint64_t seed) {
  const Communicator& comm = earlier.comm();
  const auto in_core = [&](VertexId id) {
    return std::min(earlier.degree(earlier.find_owned(id)), later.degree(later.find_owned(id))) >=
           core_degree;
  };
  std::array<Buffer<VertexId>, 2> core;
  std::uint64_t loops = 0;
  for (const VertexId id : earlier.graph().owned_ids()) {
    if (!in_core(id)) continue;
    core[is_target(id) ? 1 : 0].push_back(id);
    loops += earlier.directed() && is_target(id) && in_core(without_role(id)) ? 1 : 0;
  }
  const Numbering sources(comm, core[0]);
  const Numbering targets(comm, core[1]);
  require_input(std::max(sources.size(), targets.size()) >> 31 == 0,
                "the core has 2^31 vertices or more; raise --core");
  const auto core_links = [&](const Network& network) {
    Pairs links = links_of(network.graph());
    const AtEnds<std::uint8_t> ends =
        ask_ends(comm, links, [&](Pair pair) { return static_cast<std::uint8_t>(in_core(pair.source)); });
    return select_pairs(links,
                        [&](std::size_t link) { return ends.source[link] != 0 && ends.target[link] != 0; });
  };
  const auto without_links = [](const Pairs& pairs, const Network& network) {
    const Buffer<double> weights = link_weights(network, pairs);
    return select_pairs(pairs, [&](std::size_t pair) {
      return weights[pair] == 0 && pairs[pair].source != network.whole(pairs[pair].target);
    });
  };

  Candidates candidates;
  candidates.core = sources.size() + targets.size();
  candidates.pairs = without_links(core_links(later), earlier);
  candidates.links.assign(candidates.pairs.size(), 1);
  candidates.fresh = comm.sum<std::uint64_t>(candidates.pairs.size());

  const bool has_roles = earlier.graph().kind != GraphKind::undirected;
  const std::uint64_t total =
      has_roles ? sources.size() * targets.size() : sources.size() * (sources.size() - 1) / 2;
  const Pairs listed = core_pairs(comm, sources, has_roles ? &targets : nullptr, total, most_pairs, seed);
  const Pairs unlinked = without_links(without_links(listed, earlier), later);
  candidates.pairs.insert(candidates.pairs.end(), unlinked.begin(), unlinked.end());
  candidates.links.resize(candidates.pairs.size(), 0);
  candidates.unlinked = static_cast<double>(total - candidates.fresh -
                                            comm.sum<std::uint64_t>(loops + core_links(earlier).size()));
  const auto sampled = static_cast<double>(comm.sum<std::uint64_t>(unlinked.size()));
  candidates.stands_for = sampled > 0 ? candidates.unlinked / sampled : 1;
  return candidates;
}

}  // namespace residua::links

#include "partition/moves/batches.hpp"

#include <algorithm>
#include <numeric>

#include "graph/halo.hpp"

namespace residua {
namespace {

constexpr LocalId kLargestMovingDegree = 1 << 16;

// Members of one degree follow one another, up to this degree, so the processor can foresee their loops.
constexpr LocalId kDegreeClasses = 16;

/// `place_at_home` is by local id.
Batch gather_nets(const Graph& graph, Buffer<Batch::Member> members, const Buffer<LocalId>& place_at_home) {
  std::size_t pins = Batch::kLookAhead;
  for (const Batch::Member& member : members) pins += member.degree + 1;
  Buffer<LocalId> nets;
  nets.reserve(pins);
  for (const Batch::Member& member : members) {
    const Span<const LocalId> neighbours = graph.neighbours(member.vertex);
    nets.push_back(member.vertex);
    nets.insert(nets.end(), neighbours.begin(), neighbours.end());
  }

  const LocalId owned = graph.owned();
  Buffer<std::uint32_t> homes;
  std::vector<std::uint64_t> counts(static_cast<std::size_t>(graph.comm.size()));
  for (const LocalId net : nets) {
    if (net >= owned)
      ++counts[homes.emplace_back(static_cast<std::uint32_t>(home_rank(graph.ids[net], graph.comm.size())))];
  }
  Exchange exchange(graph.comm, counts);
  std::vector<std::uint64_t> next = exchange.send_starts();
  Buffer<LocalId> wanted(exchange.sent());
  auto home = homes.begin();
  for (LocalId& net : nets) {
    if (net < owned) continue;
    const std::uint64_t slot = next[*home++]++;
    wanted[slot] = place_at_home[net];
    net = narrow<LocalId>(owned + slot);
  }
  nets.resize(pins, 0);
  Buffer<LocalId> requested(exchange.received());
  exchange.forward(wanted.data(), requested.data());
  return {std::move(members), std::move(nets), std::move(exchange), std::move(requested)};
}

}  // namespace

std::vector<Batch> make_batches(const Graph& graph, std::size_t count, RandomKey key,
                                const Buffer<std::uint8_t>* movable) {
  std::vector<Buffer<Batch::Member>> members(count * kDegreeClasses);
  for (LocalId vertex = 0; vertex < graph.owned(); ++vertex) {
    const LocalId degree = graph.degree(vertex);
    if (degree == 0 || degree > kLargestMovingDegree || (movable != nullptr && (*movable)[vertex] == 0))
      continue;
    RandomStream random = key.stream(graph.ids[vertex]);
    const std::uint64_t batch = random.below(count);
    members[batch * kDegreeClasses + std::min(degree, kDegreeClasses) - 1].push_back(
        {vertex, degree, static_cast<std::uint32_t>(random())});
  }
  Buffer<LocalId> place_at_home(graph.owned());
  std::iota(place_at_home.begin(), place_at_home.end(), 0);
  Halo(graph).extend(place_at_home);
  std::vector<Batch> batches;
  batches.reserve(count);
  for (std::size_t first = 0; first < members.size(); first += kDegreeClasses) {
    Buffer<Batch::Member> joined;
    for (Buffer<Batch::Member>& some : Span(&members[first], kDegreeClasses)) {
      joined.insert(joined.end(), some.begin(), some.end());
      release(some);
    }
    batches.push_back(gather_nets(graph, std::move(joined), place_at_home));
  }
  return batches;
}

}  // namespace residua

#include "graph/roles.hpp"

#include <algorithm>
#include <iterator>

#include "core/homes.hpp"
#include "graph/id_index.hpp"

namespace residua {
namespace {

/// Collective. The distinct ids whose home is this rank, ascending.
Buffer<VertexId> distinct_at_home(const Communicator& comm, Span<const VertexId> ids) {
  const Buffer<VertexId> mine = IdIndex({ids}).distinct();
  const Router router = route_home(comm, mine.size(), [&](std::size_t item) { return mine[item]; });
  const Buffer<VertexId> arrivals = router.send(mine);
  return IdIndex({arrivals}).distinct();
}

}  // namespace

void declare_both_roles(EdgeList& edges) {
  const Buffer<VertexId> ids = IdIndex({edges.source, edges.target, edges.declared}).distinct();
  edges.declared = ids;
  for (const VertexId id : ids) edges.declared.push_back(id | kTargetBit);
}

void undeclare_targets(const Communicator& comm, EdgeList& edges) {
  const Buffer<VertexId> declared = distinct_at_home(comm, edges.declared);
  const Buffer<VertexId> targets = distinct_at_home(comm, edges.target);
  edges.declared.clear();
  std::set_difference(declared.begin(), declared.end(), targets.begin(), targets.end(),
                      std::back_inserter(edges.declared));
}

}  // namespace residua

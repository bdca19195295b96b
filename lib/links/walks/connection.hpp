#pragma once

#include <cstddef>
#include <functional>
#include <vector>

#include "graph/vertex_names.hpp"
#include "links/network.hpp"

namespace residua::links {

/// The paths of two to four links between the ends of a pair that repeat no vertex, cut in two at a middle
/// vertex. Ids are `Network::whole`.
struct Connection {
  /// From one end to a middle, directly or through one vertex.
  struct Half {
    VertexId middle;
    VertexId through;  ///< `kNoVertex` if direct.
    double first;      ///< The weight of the link at the end.
    double second;     ///< That of the link at the middle; 1 if direct.

    [[nodiscard]] bool direct() const { return through == kNoVertex; }
  };

  /// Whether two halves with one middle make a path. One of three links is cut nearer to the target, so that
  /// each path is made once.
  static bool join(const Half& from_source, const Half& from_target) {
    return from_target.direct() || (!from_source.direct() && from_source.through != from_target.through);
  }

  /// Calls `visit(from_source, from_target)` with the halves of each middle that both ends reach.
  void for_each_middle(const std::function<void(Span<const Half>, Span<const Half>)>& visit) const;

  Pair ends;
  std::vector<Half> from_source;  ///< Sorted by middle.
  std::vector<Half> from_target;
};

/// Collective. Calls `visit(index, connection)` for each of this rank's pairs; it must not communicate. The
/// owners of the middles find the halves, and only those that meet travel, for a bounded run of pairs at a
/// time. `after_run` is called on all ranks after each.
void for_each_connection(const Network& network, const Pairs& pairs,
                         const std::function<void(std::size_t, const Connection&)>& visit,
                         const std::function<void()>& after_run = {});

}  // namespace residua::links

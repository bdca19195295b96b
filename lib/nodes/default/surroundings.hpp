#pragma once

#include "linalg/dense/rows.hpp"
#include "links/network.hpp"
#include "nodes/aggregator.hpp"

namespace residua::nodes {

/// What the vertices one and two steps away are like. Two steps tell what one cannot of a vertex with few
/// edges, or where edges join unlike vertices.
class Surroundings {
 public:
  struct Means {
    Precise near;  ///< Over the neighbours, by weight.
    Precise far;   ///< Over the walks of two steps that do not lead back; drawn to 0 where those are few.
  };

  /// Collective. Refers to both.
  Surroundings(const links::Network& network, Aggregator& neighbours);

  /// Collective. A vertex's own row has no part in its means. They are valid until the next call.
  const Means& around(const Precise& own);

 private:
  void mean(const Precise& in, Precise& out);

  const links::Network& network_;
  Aggregator& neighbours_;
  Buffer<double> returns_;  ///< By owned vertex, the chance that two steps lead back.
  Means means_;
};

}  // namespace residua::nodes

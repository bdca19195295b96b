#pragma once

#include <map>

#include "links/scorer.hpp"

namespace residua::learning {

/// What of a graph its features read.
struct GraphInputs {
  GraphKind kind = GraphKind::undirected;
  bool weighted = false;
  bool timed = false;
};

/// A way to weigh a graph's links.
enum class View {
  links,    ///< Each link weighs 1.
  weights,  ///< Its weight, or with times the number of its rows.
  recent,   ///< The same, with older rows faded.
};

/// Collective. The views that these inputs allow, without any unit of weight or time.
std::map<View, links::SharedNetwork> make_views(const links::Evidence& evidence, GraphInputs inputs);

}  // namespace residua::learning

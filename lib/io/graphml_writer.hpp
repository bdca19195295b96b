#pragma once

#include <string>
#include <utility>
#include <vector>

namespace residua {

/// A found set, small enough for one rank to hold.
struct NamedSubgraph {
  struct Edge {
    std::string source;
    std::string target;
    double weight = 1;
  };

  std::vector<std::string> vertices;
  std::vector<Edge> edges;
  /// Figures such as {"p_value", 0.01}, which become attributes of each member.
  std::vector<std::pair<std::string, double>> figures;
};

/// The sets as one GraphML document that Gephi opens. Each vertex has a `label`, and a `set` numbered from 1.
/// A vertex or an edge that is in several sets appears once, with the first.
std::string to_graphml(const std::vector<NamedSubgraph>& sets, bool directed = false);

}  // namespace residua

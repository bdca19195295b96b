#pragma once

#include <memory>
#include <string_view>
#include <vector>

#include "links/scorer.hpp"

namespace residua::links {

/// A row of the table of methods. Whatever needs scores, from a ranking to a column of features, gets them
/// through `make_scorer`, so a new method is one more row.
struct LinkMethod {
  /// Where the method has a meaning beyond undirected graphs, and what it needs. Combine them with |.
  enum Trait : unsigned {
    directed = 1,   ///< From a source to a target of a directed graph.
    across = 2,     ///< Between the sides of a bipartite graph.
    within = 4,     ///< On one side of a bipartite graph.
    timed = 8,      ///< It needs `Evidence::rows`.
    negative = 16,  ///< Its scores are costs with their sign turned.
  };

  std::string_view name;
  unsigned traits;
  std::unique_ptr<Scorer> (*make)(const Evidence& evidence, const ScoreOptions& options);

  [[nodiscard]] bool has(Trait trait) const { return (traits & trait) != 0; }
};

const std::vector<LinkMethod>& link_methods();

/// The method of `links score` and `links anomalous`, unless another is named.
inline constexpr std::string_view kDefaultLinkMethod = "local-walk";

/// That of `links predict`: resource allocation, or between the sides of a bipartite graph the local walk.
std::string_view default_predictor(GraphKind kind, Sides sides);

/// Whether the options name a method that has a meaning on such a graph.
bool has_meaning(const ScoreOptions& options, GraphKind kind);

/// Whether they need `Evidence::rows`.
bool needs_times(const ScoreOptions& options);

/// Refuses options that name no method, or have no meaning on such a graph. Call it on all ranks.
void check_options(const ScoreOptions& options, GraphKind kind, bool timed);

/// Collective. The method with its modifiers, which apply in this order: decay, pruning, bigrams, recency,
/// change. For pairs on one side of a directed graph, pass that graph as a bipartite one.
std::unique_ptr<Scorer> make_scorer(const Evidence& evidence, const ScoreOptions& options);

}  // namespace residua::links

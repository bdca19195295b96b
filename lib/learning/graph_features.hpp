#pragma once

#include <map>
#include <memory>
#include <string>

#include "learning/graph_views.hpp"
#include "learning/table.hpp"

namespace residua::learning {

/// The link scores of a pair and the sizes of its ends, on up to three views of one graph. docs/learning.md
/// defines them.
class GraphFeatures : public FeatureSource {
 public:
  /// Collective. The evidence has at least what `inputs` names.
  GraphFeatures(const links::Evidence& evidence, GraphInputs inputs, const Progress& progress);

  void add_columns(FeatureTable& table, links::OwnLink own) override;

  /// The network of this view, or else of the nearest simpler one.
  [[nodiscard]] const links::SharedNetwork& network(View view) const {
    return std::prev(views_.upper_bound(view))->second;
  }

  /// Collective. A method's scorer on that network.
  links::Scorer& scorer(View view, const std::string& method, std::size_t length = 4);

 private:
  void add_roles(FeatureTable& table);
  void add_clustering(FeatureTable& table, const links::Scores& shared, links::OwnLink own);
  void count_triangles(const links::Pairs& pairs);

  GraphInputs inputs_;
  links::ScoreOptions options_;
  std::map<View, links::SharedNetwork> views_;
  std::map<std::tuple<View, std::string, std::size_t>, std::unique_ptr<links::Scorer>> scorers_;
  std::unique_ptr<links::Scorer> within_sides_;  ///< Of a directed graph.
  Buffer<double> triangles_;                     ///< By owned vertex; negative until they are needed.
};

/// By row of a table with those features: over the shortest walks that an unlinked pair can have, the sum of
/// one over the degrees of their inner vertices.
Buffer<double> closeness(const FeatureTable& table, GraphKind kind);

}  // namespace residua::learning

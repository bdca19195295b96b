#pragma once

#include <memory>
#include <string>
#include <vector>

#include "graph/attributes.hpp"
#include "learning/table.hpp"

namespace residua::learning {

/// A column of the vertices' attributes that features read.
struct AttributeInput {
  std::string name;
  bool numeric = false;
};

/// How alike the attributes of a pair's ends are. docs/learning.md defines the features.
class AttributeFeatures : public FeatureSource {
 public:
  /// More numeric columns than this are taken as one vector.
  static constexpr std::size_t kMostNumbers = 12;
  static constexpr std::size_t kMostTexts = 32;

  /// Collective. Refers to `attributes`, and refuses those that lack one of the `inputs`.
  AttributeFeatures(const Communicator& comm, const VertexAttributes& attributes,
                    const std::vector<AttributeInput>& inputs, GraphKind kind);

  void add_columns(FeatureTable& table, links::OwnLink own) override;

 private:
  /// Adds up, over the items that two vertices both have, the products of their weights.
  struct Overlap {
    std::string name;
    std::unique_ptr<links::Scorer> scorer;
  };

  void add_overlap(std::string name, EdgeList items);
  void add_numbers(FeatureTable& table, const AttributeColumn& column) const;
  void add_texts(FeatureTable& table, const AttributeColumn& column) const;

  Communicator comm_;
  GraphKind kind_;
  links::VertexFinder rows_;
  std::vector<const AttributeColumn*> numbers_;
  std::vector<const AttributeColumn*> texts_;
  std::vector<Overlap> overlaps_;
};

}  // namespace residua::learning

#pragma once

#include <vector>

#include "learning/attribute_features.hpp"
#include "learning/classifier.hpp"
#include "learning/graph_features.hpp"
#include "learning/parts.hpp"
#include "learning/sampling.hpp"

namespace residua::learning {

/// All that is needed to score the pairs of a graph of the same kind. It names no vertex.
struct LinkModel {
  GraphInputs graph;
  std::vector<AttributeInput> attributes;
  Sampling sampling;
  /// With times, for pairs whose ends both get another row.
  Classifier classifier;
  /// With times, for whether they do.
  Classifier activity;
  /// With times, that of the last row that it learned from.
  double latest_time = 0;

  ModelParts parts;  ///< Of further stages.
};

/// The model as parts alone, and back. The second throws an InputError if they are not those of a model.
ModelParts parts_of(const LinkModel& model);
LinkModel model_of(ModelParts parts);

}  // namespace residua::learning

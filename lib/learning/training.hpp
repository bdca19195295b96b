#pragma once

#include <cstdint>
#include <functional>
#include <string>

#include "learning/model.hpp"
#include "learning/validation.hpp"

namespace residua::learning {

struct TrainingOptions {
  std::string classifier{kLogistic};
  std::uint64_t examples = 100'000;  ///< About the most that are drawn. Every rank holds them all.
  std::vector<AttributeInput> attributes;

  /// Collective. A further stage, which may add columns to this rank's examples and parts to the model.
  std::function<void(Examples& examples, ModelParts& parts)> extend;

  std::uint64_t seed = 1;
  Progress progress;
};

/// The same on every rank.
struct Training {
  LinkModel model;
  Validation validation;
  std::uint64_t new_links = 0;
  double candidates = 0;
  std::uint64_t examples = 0;
  std::uint64_t linked_examples = 0;
};

/// Collective. Learns which pairs that `earlier` does not link are links of `later`. Features come from
/// `earlier` alone, and have times if it has rows. Refuses too few pairs of either class.
Training train_link_model(const links::Evidence& earlier, const links::Network& later,
                          const VertexAttributes& attributes, const TrainingOptions& options);

}  // namespace residua::learning

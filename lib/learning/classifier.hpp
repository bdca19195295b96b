#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "learning/logistic.hpp"
#include "learning/table.hpp"

namespace residua::learning {

inline constexpr std::string_view kLogistic = "logistic";

/// The first is `kLogistic`.
std::vector<std::string> classifier_names();

/// The most examples that are worth drawing for a classifier. Throws a SharedError for an unknown name.
std::uint64_t most_examples_for(const std::string& name);

/// What turns features into the log-odds of a link, among all pairs rather than among the examples.
struct Classifier {
  std::string name{kLogistic};
  std::vector<std::string> features;
  /// On the features, or for another classifier on its margin and the pair's offset.
  Logistic logistic;

  // For those others.
  std::vector<Scale> scales;
  std::vector<float> parameters;

  /// Whether the fields suit one another.
  [[nodiscard]] bool is_whole() const;

  /// `offsets` are those that the table's pairs would have had as examples.
  [[nodiscard]] Buffer<double> log_odds(const FeatureTable& table, Span<const float> offsets) const;
};

struct ClassifierFit {
  Classifier classifier;
  /// By example, from a classifier that was trained without its fifth of them.
  Buffer<double> held_out_log_odds;
};

/// Collective. All ranks pass the same examples, with five or more of each class, and get the same fit. It
/// reads the columns that vary.
ClassifierFit fit_classifier(const Communicator& comm, const Examples& examples, const std::string& name,
                             std::uint64_t seed);

}  // namespace residua::learning

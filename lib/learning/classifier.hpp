#pragma once

#include <cstdint>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "learning/classifier_module.hpp"
#include "learning/logistic.hpp"
#include "learning/table.hpp"

namespace residua::learning {

/// A row of the table of classifiers. The first is logistic regression, and the rest come from OpenCV.
struct ClassifierKind {
  std::string_view name;
  std::size_t most_examples;  ///< Of each class, that it is trained on.
};

const std::vector<ClassifierKind>& classifier_kinds();

inline constexpr std::string_view kLogistic = "logistic";

/// Collective. Refuses a name that is not in the table, or whose library is not installed.
void require_classifier(const Communicator& comm, const std::string& name);

/// What turns features into the log-odds of a link, among all pairs rather than among the examples.
struct Classifier {
  std::string name{kLogistic};
  std::vector<std::string> features;
  /// On the features, or for a library's classifier on its margin and the pair's offset.
  Logistic logistic;

  // For a library's classifier.
  std::vector<double> means;
  std::vector<double> deviations;
  std::string trained;
};

/// A classifier that is ready for use. It refers to its description.
class LoadedClassifier {
 public:
  explicit LoadedClassifier(const Classifier& classifier);

  /// `offsets` are those that the table's pairs would have had as examples.
  [[nodiscard]] Buffer<double> log_odds(const FeatureTable& table, Span<const float> offsets) const;

 private:
  const Classifier& classifier_;
  std::unique_ptr<TrainedClassifier> trained_;
};

struct ClassifierFit {
  Classifier classifier;
  /// By example, from a classifier that was trained without its fifth of them.
  Buffer<double> held_out_log_odds;
};

/// Collective. All ranks pass the same examples, with five or more of each class, and get the same fit. It
/// reads the columns that vary. The five folds and the whole are dealt out to the ranks.
ClassifierFit fit_classifier(const Communicator& comm, const Examples& examples, const std::string& name,
                             std::uint64_t seed);

}  // namespace residua::learning

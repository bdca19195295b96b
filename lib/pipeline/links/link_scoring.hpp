#pragma once

#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "learning/learned_scorer.hpp"
#include "pipeline/links/link_input.hpp"

namespace residua {

/// What results call the scores of a learned model.
inline constexpr const char* kLearnedMethod = "learned";

/// A saved model to score with, in place of a method.
struct LearnedSettings {
  std::string path;  ///< Empty for none.
  learning::Activity activity = learning::Activity::assumed;
  std::vector<std::string> tables = {};  ///< In the places of the side tables that the model learned from.
};

/// Where a job's scores come from: a method, or a learned model. It refers to the job and the rows, and all
/// but its accessors are collective.
class LinkScoring {
 public:
  /// The model if `learned` names one, and otherwise the method of `options`, or else `method`. Refuses
  /// either if it does not suit the rows.
  LinkScoring(Job& job, const InputRows& rows, const links::ScoreOptions& options, std::string_view method,
              const LearnedSettings& learned, const PeriodSettings& periods = {});

  /// A model that was learned from these rows.
  LinkScoring(Job& job, const InputRows& rows, learning::LinkModel model);

  [[nodiscard]] const links::ScoreOptions& options() const { return options_; }
  [[nodiscard]] EvidenceNeeds needs() const;
  [[nodiscard]] const learning::LinkModel* model() const { return model_.get(); }

  /// It lives until the next call, or as long as this does.
  links::Scorer& make_scorer(const links::Evidence& evidence);

  /// By that scorer, as `links::predict_overall` and `links::predict_per_vertex` give them.
  Buffer<links::Prediction> predict_overall(const links::Network& known, std::size_t top);
  Buffer<links::Prediction> predict_per_vertex(const links::Network& known, std::size_t top,
                                               const std::optional<std::vector<VertexId>>& sources);

 private:
  Job& job_;
  const InputRows& rows_;
  links::ScoreOptions options_;
  learning::Activity activity_ = learning::Activity::assumed;
  std::vector<std::string> tables_;
  double end_ = links::kInfinity;  ///< The first time whose rows the scores must not see.
  std::unique_ptr<const learning::LinkModel> model_;
  std::unique_ptr<links::Scorer> method_scorer_;
  std::unique_ptr<learning::LearnedScorer> learned_scorer_;
};

}  // namespace residua

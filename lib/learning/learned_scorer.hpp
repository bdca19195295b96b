#pragma once

#include <memory>
#include <optional>
#include <vector>

#include "learning/model.hpp"
#include "links/predict.hpp"

namespace residua::learning {

/// For a model with times: whether a probability takes for granted that both ends get another row.
enum class Activity { assumed, predicted };

/// Scores a pair by a model's probability that it links. A model knows unlinked pairs only, so a link is
/// always left out.
class LearnedScorer : public links::Scorer {
 public:
  /// Collective. Refers to the model and the attributes. The evidence has what the model's `graph` names.
  LearnedScorer(const LinkModel& model, const links::Evidence& evidence, const VertexAttributes& attributes,
                Activity activity, const Progress& progress);

  /// For the columns that a further stage added to the examples.
  void add_source(std::unique_ptr<FeatureSource> source) { sources_.push_back(std::move(source)); }

  // The next two are collective, and are like `links::predict_overall` and `links::predict_per_vertex`. But
  // no bound prunes a learned score, so they score only the best pairs of several quick methods: for a `top`
  // of 0, all that those relate.

  Buffer<links::Prediction> predict_overall(std::size_t top);
  Buffer<links::Prediction> predict_per_vertex(std::size_t top,
                                               const std::optional<std::vector<VertexId>>& sources);

  /// Collective. The same from shortlists of this length, as the methods and the sources propose them.
  Buffer<links::Prediction> best_of_shortlists(std::size_t top, std::size_t length,
                                               const std::optional<std::vector<VertexId>>& sources);

 protected:
  links::Scores compute(const links::Pairs& pairs, links::OwnLink own) override;

 private:
  links::Scores probabilities(const links::Pairs& pairs, links::OwnLink own);
  std::vector<links::Scorer*> proposers(std::size_t top);
  Buffer<links::Prediction> rescored(links::Pairs pairs);

  const LinkModel& model_;
  links::ScoreOptions options_;
  GraphFeatures features_;
  std::vector<std::unique_ptr<FeatureSource>> sources_;
  bool predicts_activity_;
};

}  // namespace residua::learning

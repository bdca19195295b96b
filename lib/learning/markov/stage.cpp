#include <algorithm>
#include <utility>

#include "learning/markov/unrolled.hpp"
#include "learning/part_archive.hpp"

namespace residua::learning {
namespace {

using links::Pair;

class MarkovStage : public FeatureSource {
 public:
  MarkovStage(std::unique_ptr<LearnedScorer> flat, const VertexAttributes& attributes, MarkovModel model,
              Progress progress)
      : network_(flat->shared_network()),
        flat_(std::move(flat)),
        attributes_(attributes),
        model_(std::move(model)),
        progress_(std::move(progress)) {}

  void propose(const Wanted& wanted, links::Pairs& pairs) override {
    infer();
    const auto offer = [&](Pair pair) {
      if (home_rank(pair.source, comm().size()) == comm().rank() && wanted.has(pair.source))
        pairs.push_back(pair);
    };
    for (const Pair pair : candidates_) {
      offer(pair);
      if (wanted.per_vertex && kind() == GraphKind::undirected) offer(pair.reversed());
    }
  }

  void revise(const links::Pairs& pairs, Buffer<double>& log_odds) override {
    if (flat_) {
      const Buffer<double> weights = links::link_weights(*network_, pairs);
      if (comm().any(std::count(weights.begin(), weights.end(), 0.0) > 0)) infer();
    }
    for (std::size_t index = 0; index < pairs.size(); ++index) {
      const Pair pair = spelling_of(kind(), pairs[index]);
      const auto found = std::lower_bound(candidates_.begin(), candidates_.end(), pair);
      if (found != candidates_.end() && *found == pair)
        log_odds[index] = log_odds_[static_cast<std::size_t>(found - candidates_.begin())];
    }
  }

 private:
  [[nodiscard]] const Communicator& comm() const { return network_->comm(); }
  [[nodiscard]] GraphKind kind() const { return network_->graph().kind; }

  void infer() {
    if (!flat_) return;
    require_markov(*network_, attributes_, model_.options);
    Unrolled unrolled(*std::exchange(flat_, nullptr), attributes_, model_);
    agree(comm(), [&] { PartReader::require(model_.weights.size() == unrolled.field.features.size()); });
    const Beliefs beliefs = unrolled.settled_beliefs(model_.weights, progress_);
    candidates_ = std::move(unrolled.instance.candidates);
    for (std::size_t link = 0; link < candidates_.size(); ++link)
      log_odds_.push_back(log_odds_of(beliefs.of_link(link), beliefs.chances[2 * link]));
  }

  links::SharedNetwork network_;
  std::unique_ptr<LearnedScorer> flat_;  ///< Until the beliefs are inferred.
  const VertexAttributes& attributes_;
  MarkovModel model_;
  Progress progress_;
  links::Pairs candidates_;
  Buffer<double> log_odds_;
};

}  // namespace

std::unique_ptr<FeatureSource> markov_stage(std::unique_ptr<LearnedScorer> flat,
                                            const VertexAttributes& attributes, MarkovModel model,
                                            const Progress& progress) {
  return std::make_unique<MarkovStage>(std::move(flat), attributes, std::move(model), progress);
}

}  // namespace residua::learning

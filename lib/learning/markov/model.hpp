#pragma once

#include <memory>
#include <string>
#include <vector>

#include "learning/learned_scorer.hpp"

namespace residua::learning {

/// Which relational Markov network to put over the candidate links. The flat template is always there.
struct MarkovOptions {
  bool triads = false;
  std::string similar = {};  ///< The attribute on which similar vertices agree; empty for no such template.
  std::string labels = {};   ///< The attribute that is inferred with the links; empty for none.
  std::size_t candidates = 16;  ///< For each vertex: its likeliest partners under the flat model.
};

struct MarkovModel {
  MarkovOptions options;
  std::vector<std::string> labels;
  std::vector<double> weights;

  [[nodiscard]] ModelPart to_part() const;
  /// Throws an InputError for a part that `to_part` could not have given.
  static MarkovModel from_part(const ModelPart& part);
};

/// The same on every rank.
struct MarkovTraining {
  struct Guess {
    VertexId vertex;
    std::uint32_t label;
    double probability;
  };

  MarkovModel model;
  std::vector<std::string> features;  ///< What each weight is for.
  std::uint64_t candidates = 0;
  std::uint64_t cliques = 0;
  double flat_loss = 0;  ///< The mean of -ln P(outcome) over the candidates that it learned from.
  double loss = 0;
  double label_accuracy = 0;   ///< On the labels that were hidden to learn from.
  std::vector<Guess> guesses;  ///< For the vertices without a label.
};

/// Every rank holds the vertices, the links and the candidates, which together may be this many.
inline constexpr std::uint64_t kMostMarkovItems = 1 << 22;

/// Collective. Refuses a graph that is too large for the options, or that they do not suit.
void require_markov(const links::Network& network, const VertexAttributes& attributes,
                    const MarkovOptions& options);

/// Collective. Learns which of the flat model's candidates are links of `later`, and a random half of the
/// labels from the rest. If `timed`, only candidates whose ends both have later links count.
MarkovTraining learn_markov(LearnedScorer& flat, const links::Network& later, bool timed,
                            const VertexAttributes& attributes, const MarkovOptions& options,
                            std::uint64_t seed, const Progress& progress);

/// Collective. A stage that revises the log-odds of the candidates to their beliefs. It refers to the
/// attributes, and infers when it is first asked about a pair that is no link.
std::unique_ptr<FeatureSource> markov_stage(std::unique_ptr<LearnedScorer> flat,
                                            const VertexAttributes& attributes, MarkovModel model,
                                            const Progress& progress);

}  // namespace residua::learning

#pragma once

#include <functional>
#include <memory>

#include "links/scorer.hpp"

namespace residua::links {

// The scorers behind the table of methods, and the modifiers. All of these are collective.

using OwnedScorer = std::unique_ptr<Scorer>;

enum class Overlap { common_neighbors, jaccard, adamic_adar, resource_allocation };
OwnedScorer overlap_scorer(const Evidence& evidence, const ScoreOptions& options, Overlap overlap);

OwnedScorer attachment_scorer(const Evidence& evidence, const ScoreOptions& options);
OwnedScorer recency_scorer(const Evidence& evidence, const ScoreOptions& options);
OwnedScorer distance_scorer(const Evidence& evidence, const ScoreOptions& options);
OwnedScorer katz_scorer(const Evidence& evidence, const ScoreOptions& options);
OwnedScorer local_walk_scorer(const Evidence& evidence, const ScoreOptions& options);
OwnedScorer pagerank_scorer(const Evidence& evidence, const ScoreOptions& options);
OwnedScorer simrank_scorer(const Evidence& evidence, const ScoreOptions& options);

enum class Trip { hitting, normed_hitting, commute, normed_commute };
OwnedScorer trip_scorer(const Evidence& evidence, const ScoreOptions& options, Trip trip);

enum class Current { total, best_path };
OwnedScorer current_scorer(const Evidence& evidence, const ScoreOptions& options, Current current);

enum class Spectral { entry, inner_product, katz };
OwnedScorer low_rank_scorer(const Evidence& evidence, const ScoreOptions& options, Spectral spectral);

/// Unseen bigrams, one round of them.
OwnedScorer with_bigrams(OwnedScorer base, const ScoreOptions& options);

/// Lowers each score by the steps since its two vertices last had a link.
OwnedScorer with_recency(OwnedScorer base, const Evidence& evidence);

/// The scorer's network without this percentage of its links, those that score lowest.
SharedNetwork pruned(Scorer& scorer, double percent);

using ScorerBuilder = std::function<OwnedScorer(const SharedNetwork& network)>;

/// What `build` makes, but leaving a link out by building it again without the link. Refuses to do that for
/// so many links that it would take hours, unless `options.folds` groups them.
OwnedScorer rebuilding(const SharedNetwork& network, ScorerBuilder build, const ScoreOptions& options);

}  // namespace residua::links

#pragma once

#include "learning/search/joins.hpp"
#include "learning/table.hpp"

namespace residua::learning {

class Database;

struct SearchOptions {
  std::size_t depth = 4;  ///< The most steps in a join.
  std::uint64_t seed = 1;
  Progress progress;
};

struct SearchResult {
  JoinModel model;
  std::vector<double> weights;  ///< By feature, in the logistic regression.
  std::vector<double> gains;    ///< By feature: how far the BIC would rise without it.
  std::uint64_t examples = 0;   ///< On which the BIC is taken.
  std::uint64_t tried = 0;      ///< Features.
  double bic_before = 0;
  double bic_after = 0;
};

/// Collective, and the same on any rank count. Looks for joins that say more about this rank's `examples`
/// than their columns do; docs/relational.md tells how. `later` has the links that they are to predict.
SearchResult search_joins(Database& database, const links::Network& later, const Examples& examples,
                          const SearchOptions& options = {});

}  // namespace residua::learning

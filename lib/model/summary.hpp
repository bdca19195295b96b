#pragma once

#include <cstdint>
#include <string>
#include <vector>

namespace residua {

/// A term of the logarithm of a pair's expected weight.
struct Coefficient {
  std::string term;
  double estimate = 0;
  double standard_error = 0;
};

/// How far the graph is from sparse. A model's rate r stands in for the logistic probability r / (1 + r), and
/// a pair strains that approximation when r is above `kRate`.
struct Strain {
  static constexpr double kRate = 0.1;

  double pairs = 0;         ///< The share of all pairs that strain it.
  double edges = 0;         ///< The share of the expected edges that lie on those pairs.
  double largest_rate = 0;  ///< Of any pair.
};

/// What a user is told of a fitted model. The same on every rank.
struct ModelSummary {
  std::string name;
  std::string category;  ///< Empty for none.
  std::vector<std::string> covariates;
  std::uint32_t categories = 0;           ///< Those without a value count as one.
  std::vector<Coefficient> coefficients;  ///< The GLM's vertex terms.
  std::vector<Coefficient>
      pair_terms;                    ///< The GLM's intercepts, of the pairs of categories with most weight.
  std::vector<std::string> dropped;  ///< Terms that are constant, or follow from those before them.
  Strain strain;
};

}  // namespace residua

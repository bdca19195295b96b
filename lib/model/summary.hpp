#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <vector>

namespace residua {

/// A term of the logarithm of a pair's expected weight.
struct Coefficient {
  std::string term;
  double estimate = 0;
  double standard_error = 0;
};

struct DroppedTerm {
  std::string term;
  std::string reason;
};

/// How far the graph is from sparse. A model's rate r stands in for the logistic probability r / (1 + r), and
/// a pair strains that approximation when r is above `kRate`.
struct Strain {
  static constexpr double kRate = 0.1;

  double pairs = 0;  ///< The share of all pairs that strain it.
  double edges = 0;  ///< The share of the expected edges that lie on those pairs.
};

/// What a user is told of a fitted model. The same on every rank.
struct ModelSummary {
  static constexpr std::size_t kMostPairTerms = 1024;

  std::string name;
  std::string category;  ///< Empty for none.
  std::vector<std::string> covariates;
  std::uint32_t categories = 1;  ///< Vertices without a value count as one.
  bool matches_degrees = false;
  Strain strain;

  // The rest is the GLM's.
  std::vector<Coefficient> coefficients;
  std::vector<Coefficient> pair_terms;  ///< Intercepts, for the pairs of categories with most weight.
  std::vector<DroppedTerm> dropped;
  /// How many times as much the degrees vary about their expectation as the model and its errors assume.
  std::optional<double> dispersion;
};

}  // namespace residua

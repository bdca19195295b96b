#pragma once

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <vector>

#include "core/random.hpp"
#include "core/span.hpp"
#include "linalg/dense/rows.hpp"

// The classifiers beside logistic regression. docs/learning.md defines them. Nothing here communicates.
namespace residua::learning {

/// A row of standardised features for each pair, each of them `on_grid`.
using Points = Rows<float>;

/// The nearest multiple of 1/32 within 8 of 0. Inner products of up to 256 of these are exact in single
/// precision, so the BLAS gives a pair the same margin whichever pairs it comes with.
inline float on_grid(float value) {
  return static_cast<float>(static_cast<int>(32 * std::clamp(value, -8.0F, 8.0F) + 256.5F) - 256) / 32;
}

/// Of a share of links, kept finite at 0 and 1.
inline float soft_log_odds(float share) {
  constexpr float kLeast = 0.01F;
  return std::log((share + kLeast) / (1 - share + kLeast));
}

using Parameters = std::vector<float>;

struct Method {
  /// There are points of both classes.
  Parameters (*train)(Points points, Span<const std::uint8_t> links, RandomKey key);
  /// For each point, a number that rises with the odds of a link.
  std::vector<float> (*margins)(const Parameters& parameters, Points points);
};

extern const Method kNaiveBayes;
extern const Method kPerceptron;
extern const Method kNearestNeighbours;

// In kernels.cpp.
extern const Method kRbfNetwork;
extern const Method kSvm;

// In forests.cpp.
extern const Method kDecisionTree;
extern const Method kBagging;
extern const Method kBoostedTrees;

}  // namespace residua::learning

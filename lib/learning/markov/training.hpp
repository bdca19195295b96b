#pragma once

#include "core/progress.hpp"
#include "learning/markov/field.hpp"

namespace residua::learning {

/// A state for each variable of a field, or `kUnset`.
struct Lesson {
  Buffer<std::uint32_t> given;
  Buffer<std::uint32_t> asked;  ///< Only for variables that are not given.
};

/// The sum of ln P(state) over some of the variables that are asked for, each taken alone.
double log_likelihood(const Field& field, const Beliefs& beliefs, const Lesson& lesson, Share variables);

/// Collective. The gradient of that sum over all the variables, for `beliefs` under these weights.
///
/// One variable's term is the counts expected if its state is observed, less those expected if it is not. One
/// more propagation gives all the terms at once, with each variable nudged a little toward its state.
std::vector<double> likelihood_gradient(const Field& field, Span<const double> weights,
                                        const Beliefs& beliefs, const Lesson& lesson);

struct FieldFit {
  std::vector<double> weights;
  Beliefs beliefs;
};

/// Collective. Raises that sum, under a standard normal prior on the weights, by quasi-Newton steps from the
/// flat model. The likelihood of all the states together would do on a tree, but among triangles its Bethe
/// approximation favours weights under which the beliefs are far too sure.
FieldFit fit_field(const Field& field, const Lesson& lesson, const Progress& progress = {});

}  // namespace residua::learning

#pragma once

#include <vector>

#include "nodes/matrix.hpp"

namespace residua::nodes {

struct SvmDual {
  std::vector<double> weights;
  double level = 0;  ///< What the kernel times the weights comes to on the boundary.
};

/// Minimises a' K a / 2 for weights a that add up to 1 and lie between 0 and 1 / (nu n), where K is an n by n
/// kernel matrix and 0 < nu <= 1. Sequential minimal optimisation, with Fan, Chen and Lin's choice of pairs.
SvmDual solve_svm_dual(const Matrix& kernel, double nu);

}  // namespace residua::nodes

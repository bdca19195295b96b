#include "linalg/small_matrix.hpp"

#include <Eigen/Eigenvalues>

#include "core/error.hpp"

namespace residua {

SmallEigenpairs symmetric_eigenpairs(const SmallMatrix& matrix) {
  const SmallMatrix negated = -matrix;
  const Eigen::SelfAdjointEigenSolver<SmallMatrix> solver(negated);
  if (solver.info() != Eigen::Success)
    throw SharedError(ExitCode::failed, "the eigensolver met a value that is not finite");
  return {-solver.eigenvalues(), solver.eigenvectors()};
}

}  // namespace residua

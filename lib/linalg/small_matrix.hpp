#pragma once

#include <Eigen/Core>
#include <cstddef>

namespace residua {

/// A dense matrix whose size follows the number of vectors, not the graph. It is the same on every rank.
using SmallMatrix = Eigen::MatrixXd;
using SmallVector = Eigen::VectorXd;

constexpr Eigen::Index as_index(std::size_t size) { return static_cast<Eigen::Index>(size); }
constexpr std::size_t as_size(Eigen::Index index) { return static_cast<std::size_t>(index); }

struct SmallEigenpairs {
  SmallVector values;  ///< Largest first.
  SmallMatrix vectors;
};

/// The eigenpairs of a symmetric matrix, of which only the lower triangle is read.
SmallEigenpairs symmetric_eigenpairs(const SmallMatrix& matrix);

}  // namespace residua

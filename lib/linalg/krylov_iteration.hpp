#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <memory>

#include "linalg/basis.hpp"
#include "linalg/drift.hpp"

namespace residua {

/// Anasazi's BlockKrylovSchur, running on a Basis.
///
/// Its state is the matrix H in p(B) V = [V R] H: V is the first `H.cols()` columns of the basis, and R the
/// block after them. Both are orthonormal.
class KrylovIteration {
 public:
  struct Sizes {
    std::uint64_t length;      ///< Of a vector, over all ranks.
    std::size_t block_panels;  ///< The panels in a block.
    std::size_t most_panels;   ///< The panels in V.
  };

  /// `drift` and `refills` are those of `orthonormalize`.
  KrylovIteration(Basis& basis, Sizes sizes, Drift& drift, RandomKey refills);
  ~KrylovIteration();

  /// Collective. Orthonormalises the first block, and returns the H of an empty V.
  SmallMatrix begin();

  /// Collective. Adds blocks to V until it is full, or until `stop` returns true for the H after a block.
  void extend(SmallMatrix& projected, const ChebyshevFilter& filter,
              const std::function<bool(const SmallMatrix&)>& stop);

 private:
  struct Solver;
  std::unique_ptr<Solver> solver_;
};

}  // namespace residua

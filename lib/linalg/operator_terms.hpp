#pragma once

#include "core/buffer.hpp"
#include "linalg/low_rank.hpp"

namespace residua {

/// Turns a sparse matrix A into the operator S (A - L) S, where S is diagonal and L has low rank.
struct OperatorTerms {
  const LowRank* low_rank = nullptr;  ///< L; null for none.
  Buffer<double> scale;               ///< S by owned vertex, positive; unused unless `scaled`.
  bool scaled = false;
};

}  // namespace residua

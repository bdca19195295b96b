#pragma once

#include <cstddef>
#include <cstdint>

#include "linalg/eigensolver.hpp"

namespace residua {

/// The panels that a solve holds, each with a row for every active vertex.
struct SolverFootprint {
  std::size_t count;  ///< Of eigenpairs.
  std::size_t scalar_bytes;
  std::size_t row_bytes;
  std::size_t result_panels;  ///< Those that hold the eigenvectors.
  std::size_t least_panels;   ///< At the peak, if it converges at once.
  std::size_t most_panels;    ///< At the peak, if it runs as long as its options allow.
};

/// Of `largest_eigenpairs` on so many active rows, in its first attempt or in the largest `retry`.
SolverFootprint footprint_of(std::uint64_t rows, const EigenOptions& options, bool retry = false);

}  // namespace residua

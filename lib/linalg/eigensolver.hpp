#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <optional>
#include <vector>

#include "core/progress.hpp"
#include "linalg/known_spectrum.hpp"
#include "linalg/operator_terms.hpp"
#include "linalg/panel.hpp"
#include "linalg/tiles.hpp"

namespace residua {

class SparseMatrix;

struct EigenOptions {
  std::size_t count = 10;
  double tolerance = 1e-4;  ///< From 1e-12 up. At 2e-5 or more the solver starts in single precision.
  std::uint64_t seed = 1;
  std::uint64_t max_products = 0;         ///< Give up after about this many; 0 chooses a limit.
  const Vectors* start = nullptr;         ///< Optional estimates of the eigenvectors, by owned vertex.
  std::optional<KnownSpectrum> spectrum;  ///< From the solve of a similar operator for as many pairs.
  Progress progress;

  /// Called on all ranks between the solver's steps. The function it is given is collective, and yields the
  /// best estimates so far, to `start` a later solve. Throwing a SharedError stops the solve.
  std::function<void(const std::function<Vectors()>& estimates)> on_pause;
};

struct Eigenpairs {
  /// Largest first, with multiplicity. There are fewer than asked for only if the operator has fewer rows.
  std::vector<double> values;
  /// |Bx - value x| / |value|, recomputed from the vectors returned. A value that rounding cannot tell from
  /// zero is replaced in the divisor by the operator's norm.
  std::vector<double> residuals;
  Vectors vectors;  ///< Orthonormal columns, a row for each owned vertex.
  bool converged = false;
  std::uint64_t products = 0;                  ///< Counted in single vectors.
  std::optional<KnownSpectrum> spectrum = {};  ///< Set if it would help a later solve.
};

/// What a SparseMatrix is fastest with in such a solve.
Banding banding_for(const EigenOptions& options);

/// Collective. The algebraically largest eigenpairs, by Anasazi's block Krylov-Schur iteration.
Eigenpairs largest_eigenpairs(const SparseMatrix& matrix, const OperatorTerms& terms,
                              const EigenOptions& options);

}  // namespace residua

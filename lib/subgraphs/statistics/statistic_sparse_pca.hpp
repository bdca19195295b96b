#pragma once

#include "subgraphs/statistics/statistic_naming.hpp"

namespace residua {

/// Collective. The largest x'(A - E[A])x / sqrt(k) found over unit vectors x with k positive entries and no
/// others; the set is those k. The divisor keeps stars and loose communities below a dense set, so no size
/// has to be given.
///
/// It runs truncated power iterations, which choose k anew at each step, from both signs of each eigenvector.
/// A step reads only the rows of the entries kept.
Measurement measure_sparse_pca(const Spectrum& spectrum);

}  // namespace residua

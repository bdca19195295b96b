#pragma once

#include "subgraphs/statistics/statistic_naming.hpp"

namespace residua {

/// Collective. Plots each connected vertex at its entries in the first two eigenvectors, and scores how far
/// the counts in the four quadrants are from independent, at the worst of 32 rotations. The set is the
/// smaller of two k-means clusters of the points.
Measurement measure_chi_squared(const Spectrum& spectrum);

}  // namespace residua

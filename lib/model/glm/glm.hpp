#pragma once

#include <cstddef>
#include <vector>

#include "graph/attributes.hpp"
#include "model/models.hpp"

namespace residua {

/// Collective. The generalised linear model of Miller, Arcolano and Bliss with the exponential for its link:
///
///     log E[A_ij] = x_i'b1 + x_j'b2 + g[category of i, category of j],
///
/// where x holds the attributes in `columns`, and b1 = b2 in an undirected graph. It matches the weight
/// between every two categories and the sum of each covariate over the ends of edges. A vertex's factor is
/// its expected strength. The summary gets the coefficients, the terms dropped and the dispersion.
///
/// With degree offsets, each vertex adds to its term what makes its expected strength its own. The
/// coefficients are still those of the fit without them, since the offsets would absorb any.
FittedModel fit_glm(const Graph& graph, const VertexAttributes& attributes,
                    const std::vector<std::size_t>& columns, const Categories& categories,
                    DegreeOffset offset = DegreeOffset::never);

}  // namespace residua

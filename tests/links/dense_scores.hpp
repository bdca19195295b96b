#pragma once

#include "links/small_network.hpp"

namespace residua::links {

// The scores of all pairs straight from their definitions, with dense matrices and by listing paths. They
// share no code with the library, and the diagonal means nothing.

/// The method alone, on a graph with these weights; `graph` gives its kind and history.
Matrix dense_method(const SmallNetwork& graph, const Matrix& weights, const ScoreOptions& options);

/// With the modifiers.
Matrix dense_scores(const SmallNetwork& graph, const ScoreOptions& options);

/// The score of two vertices that nothing relates.
double dense_unrelated(const ScoreOptions& options);

/// The paths of two to four links between two vertices that repeat no vertex.
std::vector<std::vector<std::size_t>> short_paths(const Matrix& weights, std::size_t from, std::size_t to);

}  // namespace residua::links

#pragma once

#include "nodes/methods.hpp"

// The two graph networks of Corsini et al., as `Reproducer`s. The columns of one attribute are hidden or
// masked together, since any of a category's indicators gives the others away.
namespace residua::nodes {

/// HideGNN: a network for each attribute predicts it from the others, and sees it at no vertex. Attributes
/// beyond `NetworkOptions::networks` are dealt round the networks, each of which hides all that it predicts.
Matrix hide(const Problem& problem);

/// MaskGNN: one network learns to fill in random entries. Then disjoint masks cover the matrix, and each
/// entry is predicted under the one that has it.
Matrix mask(const Problem& problem);

}  // namespace residua::nodes

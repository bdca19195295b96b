#pragma once

#include "linalg/panel.hpp"

namespace residua::nodes {

/// A row for each owned vertex, stored row by row.
using Matrix = Panel<float>;

}  // namespace residua::nodes

#pragma once

#include "core/ids.hpp"

namespace residua {

/// A vertex worth searching from.
struct Lead {
  VertexId vertex = 0;
  VertexId partner = 0;  ///< What most draws attention to it. A set that holds both explains the lead.
  VertexId family = 0;   ///< Leads that agree in this probably lead to the same set.
  float score = 0;
};

}  // namespace residua

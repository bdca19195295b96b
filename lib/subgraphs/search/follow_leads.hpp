#pragma once

#include <functional>
#include <vector>

#include "subgraphs/search/findings.hpp"
#include "subgraphs/search/patch.hpp"

namespace residua {

/// Collective. Searches from the best of all ranks' leads, in waves that double in size for as long as they
/// find new sets. A lead's pool is made on the rank that gave it, which is its vertex's home.
void follow_leads(const Communicator& comm, SearchSpace& space, const std::vector<Lead>& leads,
                  const std::function<Pool(VertexId)>& pool_of, std::size_t max_size, Findings& findings);

}  // namespace residua

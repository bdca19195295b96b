#pragma once

#include <cstddef>
#include <vector>

#include "subgraphs/search/local_search.hpp"

namespace residua {

/// Collective. Climbs from each of this rank's pools to a set of at most `max_size`, in rounds that fetch the
/// rows all the searches need next. Adds every rank's sets to the findings, and returns how many were new.
std::size_t search_pools(const Communicator& comm, SearchSpace& space, const std::vector<Pool>& pools,
                         std::size_t max_size, Findings& findings);

}  // namespace residua

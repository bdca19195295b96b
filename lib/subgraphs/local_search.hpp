#pragma once

#include <cstddef>
#include <vector>

#include "subgraphs/patch.hpp"

namespace residua {

/// ln 20. The search looks for the most evidence beyond this for each member, whatever level is tested later.
inline constexpr double kLogNotable = 2.995732273553991;

/// What the search maximises and sets are ranked by.
inline double merit(double log_evidence, std::size_t size) {
  const double excess = log_evidence - kLogNotable;
  return excess > 0 ? excess / static_cast<double>(size) : excess;
}

/// Where a search starts: distinct vertices, the most promising first.
using Pool = std::vector<VertexId>;

struct Candidate {
  std::vector<VertexId> vertices;  ///< Ascending.
  double log_evidence = 0;
};

/// Collective. Climbs from each of this rank's pools to a set of at most `max_size`, in rounds that fetch the
/// rows all the searches need next. Returns every rank's sets, in no particular order, on every rank. What a
/// pool leads to does not depend on the rank that has it.
std::vector<Candidate> search_pools(const Communicator& comm, SearchSpace& space,
                                    const std::vector<Pool>& pools, std::size_t max_size);

}  // namespace residua

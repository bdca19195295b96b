#include "subgraphs/search/search_rounds.hpp"

#include <algorithm>

namespace residua {
namespace {

std::vector<Candidate> share(const Communicator& comm, const Neighbourhoods& rows,
                             const std::vector<LocalSearch>& searches) {
  struct Summary {
    std::size_t size;
    double log_evidence;
  };
  std::vector<Summary> summaries;
  std::vector<VertexId> ids;
  for (const LocalSearch& search : searches) {
    if (search.members().empty()) continue;
    summaries.push_back({search.members().size(), search.log_evidence()});
    for (const Slot member : search.members()) ids.push_back(rows.id(member));
  }
  ids = comm.gather_all(ids);
  std::vector<Candidate> candidates;
  VertexId* next = ids.data();
  for (const Summary& summary : comm.gather_all(summaries)) {
    std::sort(next, next + summary.size);
    candidates.push_back({{next, next + summary.size}, summary.log_evidence});
    next += summary.size;
  }
  return candidates;
}

}  // namespace

std::size_t search_pools(const Communicator& comm, SearchSpace& space, const std::vector<Pool>& pools,
                         std::size_t max_size, Findings& findings) {
  std::vector<LocalSearch> searches;
  for (const Pool& pool : pools) {
    searches.emplace_back(space, findings, pool, Clue::edges, max_size);
    if (space.levels > 0) searches.emplace_back(space, findings, pool, Clue::heavy_edges, max_size);
    if (pool.is_heavy) searches.emplace_back(space, findings, pool, Clue::weights, max_size);
  }
  while (true) {
    std::vector<Slot> wanted;
    for (const LocalSearch& search : searches)
      wanted.insert(wanted.end(), search.pool().begin(), search.pool().end());
    if (!comm.any(!wanted.empty())) return findings.add(share(comm, space.rows, searches));
    space.fetch(wanted);
    for (LocalSearch& search : searches) {
      if (!search.pool().empty()) search.step();
    }
  }
}

}  // namespace residua

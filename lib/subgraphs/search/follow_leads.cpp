#include "subgraphs/search/follow_leads.hpp"

#include <algorithm>
#include <tuple>
#include <unordered_set>

#include "subgraphs/search/search_rounds.hpp"
#include "subgraphs/search/shortlist.hpp"

namespace residua {
namespace {

constexpr std::size_t kMostLeads = std::size_t{1} << 15;
constexpr std::size_t kFirstWave = 24;
constexpr std::size_t kLargestWave = 192;

/// The work that searches may do: this much, and more in proportion to the graph.
constexpr double kWork = 1 << 23;

/// Collective. Best first, on every rank.
std::vector<Lead> best_leads(const Communicator& comm, const std::vector<Lead>& leads) {
  std::vector<Lead> best;
  for (const std::uint32_t index : shortlist(
           comm, narrow<std::uint32_t>(leads.size()), kMostLeads,
           [&](std::uint32_t lead) { return leads[lead].score; }, [](std::uint32_t /*lead*/) { return 1U; },
           [&](std::uint32_t lead) { return mix_bits(leads[lead].vertex); })) {
    best.push_back(leads[index]);
  }
  best = comm.gather_all(best);
  std::sort(best.begin(), best.end(), [](const Lead& a, const Lead& b) {
    return std::tie(b.score, a.vertex) < std::tie(a.score, b.vertex);
  });
  return best;
}

/// Takes the best leads that are not explained yet, no two of one family.
std::vector<Lead> take_wave(std::vector<Lead>& waiting, std::size_t size, const Findings& findings) {
  std::vector<Lead> wave;
  std::vector<Lead> later;
  std::unordered_set<VertexId> families;
  for (const Lead& lead : waiting) {
    if (wave.size() < size && findings.explains(lead)) continue;
    (wave.size() < size && families.insert(lead.family).second ? wave : later).push_back(lead);
  }
  waiting.swap(later);
  return wave;
}

}  // namespace

void follow_leads(const Communicator& comm, SearchSpace& space, const std::vector<Lead>& leads,
                  const std::function<Pool(VertexId)>& pool_of, std::size_t max_size, Findings& findings) {
  std::vector<Lead> waiting = best_leads(comm, leads);
  const std::uint64_t start = comm.sum(space.work);
  const double budget = kWork + space.model.stubs() / 8;
  for (std::size_t size = kFirstWave; static_cast<double>(comm.sum(space.work) - start) < budget;
       size = std::min(2 * size, kLargestWave)) {
    std::vector<Pool> pools;
    for (const Lead& lead : take_wave(waiting, size, findings)) {
      if (home_rank(lead.vertex, comm.size()) == comm.rank()) pools.push_back(pool_of(lead.vertex));
    }
    if (search_pools(comm, space, pools, max_size, findings) == 0) return;
  }
}

}  // namespace residua

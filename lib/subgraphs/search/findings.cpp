#include "subgraphs/search/findings.hpp"

#include <algorithm>
#include <cmath>
#include <tuple>

namespace residua {
namespace {

/// Merits closer than this differ by rounding, and are ordered by their vertices.
constexpr double kResolution = 1e-6;

/// Real graphs are full of small, nearly complete blocks. These many more members are reckoned to every set
/// with roles, so that they do not crowd out larger ones that are as strong.
constexpr std::size_t kReckonedMembers = 4;

/// Each role alone accounts for all of a set's edges, so a set is only as strong as the members of its larger
/// role.
double standing(const Candidate& set) {
  const auto targets =
      static_cast<std::size_t>(std::count_if(set.vertices.begin(), set.vertices.end(), is_target));
  const std::size_t members = std::max(targets, set.vertices.size() - targets);
  return merit(set.log_evidence, members + (targets > 0 ? kReckonedMembers : 0));
}

void sort_by_merit(std::vector<Candidate>& candidates) {
  std::vector<std::pair<double, Candidate>> keyed;
  for (Candidate& set : candidates)
    keyed.emplace_back(std::round(standing(set) / kResolution), std::move(set));
  std::sort(keyed.begin(), keyed.end(), [](const auto& a, const auto& b) {
    return std::tie(b.first, a.second.vertices) < std::tie(a.first, b.second.vertices);
  });
  for (std::size_t index = 0; index < keyed.size(); ++index)
    candidates[index] = std::move(keyed[index].second);
}

}  // namespace

void Findings::Cover::add(const Candidate& set) {
  for (const VertexId vertex : set.vertices) sets_of[vertex].push_back(sizes.size());
  sizes.push_back(set.vertices.size());
  merits.push_back(merit(set.log_evidence, set.vertices.size()));
}

const std::vector<std::size_t>& Findings::Cover::operator[](VertexId vertex) const {
  static const std::vector<std::size_t> kNone;
  const auto found = sets_of.find(vertex);
  return found == sets_of.end() ? kNone : found->second;
}

// A set that takes a member or two from each of many others is new. So only the sets with which it shares a
// quarter of its members, or half of theirs, count against it.
bool Findings::Cover::repeats(const std::vector<VertexId>& vertices, double least_merit) const {
  std::vector<std::size_t> shared(sizes.size());
  for (const VertexId vertex : vertices) {
    for (const std::size_t set : (*this)[vertex]) ++shared[set];
  }
  const auto is_close = [&](std::size_t set) {
    return merits[set] >= least_merit && (4 * shared[set] >= vertices.size() || 2 * shared[set] > sizes[set]);
  };
  const auto repeated = std::count_if(vertices.begin(), vertices.end(), [&](VertexId vertex) {
    return std::any_of((*this)[vertex].begin(), (*this)[vertex].end(), is_close);
  });
  return 2 * static_cast<std::size_t>(repeated) > vertices.size();
}

std::size_t Findings::add(std::vector<Candidate> candidates) {
  sort_by_merit(candidates);
  std::size_t fresh = 0;
  for (Candidate& candidate : candidates) {
    if (candidate.log_evidence > kLogNotable) {
      fresh += notable_.repeats(candidate.vertices) ? 0 : 1;
      notable_.add(candidate);
    }
    candidates_.push_back(std::move(candidate));
  }
  return fresh;
}

bool Findings::explains(const Lead& lead) const {
  const auto together = [&](VertexId first, VertexId second) {
    const std::vector<std::size_t>& sets = notable_[first];
    return std::find_first_of(sets.begin(), sets.end(), notable_[second].begin(), notable_[second].end()) !=
           sets.end();
  };
  return together(lead.vertex, lead.partner) ||
         (kind_ == GraphKind::directed && together(lead.vertex | kTargetBit, lead.partner | kTargetBit));
}

std::vector<Candidate> Findings::ranked() const {
  std::vector<Candidate> all = candidates_;
  sort_by_merit(all);
  std::vector<Candidate> kept;
  Cover cover;
  for (Candidate& candidate : all) {
    if (cover.repeats(candidate.vertices)) continue;
    cover.add(candidate);
    kept.push_back(std::move(candidate));
  }
  return kept;
}

}  // namespace residua

#pragma once

#include <cstddef>
#include <cstdint>
#include <vector>

#include "links/anomalies.hpp"
#include "links/predict.hpp"

namespace residua::links {

// Papers, meetings and other sets of vertices. Everything here is collective.

/// The most pairs that the members of one group may make.
inline constexpr std::uint64_t kMostGroupPairs = 1 << 22;

/// That a group has a member, in a role.
struct Membership {
  VertexId source;  ///< The group.
  VertexId member;

  friend bool operator<(Membership a, Membership b) {
    return std::tie(a.source, a.member) < std::tie(b.source, b.member);
  }
  friend bool operator==(Membership a, Membership b) { return a.source == b.source && a.member == b.member; }
};

/// The links of `network` between the members of each group, on the group's home. Memberships may repeat, and
/// be on any rank.
Buffer<GroupLink> links_of_groups(const Network& network, Buffer<Membership> memberships);

enum class Completion {
  co_occurrence,  ///< The groups that a candidate has shared with each known member, added up.
  popularity,     ///< The groups that a candidate has been in.
};

/// Earlier groups, and how to find the member that a new one lacks.
class Completer {
 public:
  /// A bipartite network has groups as its sources and members as its targets. In an undirected one, each
  /// link stands for as many groups of two as it weighs.
  Completer(SharedNetwork history, Completion method);

  /// This rank's share of the `top` likeliest further members, or all for 0, of groups that all ranks name
  /// alike. Sorted `BySource`; the source is the group's index. Candidates that score 0 are left out.
  [[nodiscard]] Buffer<Prediction> complete(const std::vector<std::vector<VertexId>>& groups,
                                            std::size_t top) const;

  /// How well hidden members are found again.
  struct Accuracy {
    std::uint64_t groups = 0;
    std::vector<double> hit_rates;  ///< For each cut-off, with ties broken at random.
  };

  /// Hides one member, by the seed, of each later group that has two or more, and looks for it among the best
  /// few.
  [[nodiscard]] Accuracy evaluate(Buffer<Membership> later, const std::vector<std::size_t>& cutoffs,
                                  std::uint64_t seed) const;

 private:
  using Groups = Span<const std::vector<VertexId>>;

  /// Scores, sorted, of owned candidates that are not members. Popularity lists only enough for the `top`
  /// best.
  [[nodiscard]] Buffer<Prediction> candidates(Groups groups, std::size_t top) const;
  [[nodiscard]] Buffer<Prediction> popular_candidates(Groups groups, std::size_t top) const;

  SharedNetwork history_;
  Completion method_;
  VertexId role_;               ///< Of members.
  Buffer<Prediction> popular_;  ///< Owned members, best first.
};

}  // namespace residua::links

#include "links/walks/spreading.hpp"

#include <numeric>

namespace residua::links {
namespace {

/// Each hub keeps a sum for every vertex and length, so there are few, and only for short walks.
constexpr std::size_t kMostHubs = 8;
constexpr std::size_t kLongestWithHubs = 4;

}  // namespace

Spreading::Spreading(const Network& network, Damping damping, std::size_t length)
    : network_(network),
      damping_(damping),
      length_(length),
      walks_(network, damping.factors(network)),
      hubs_(find_hubs(network, walks_, kInfinity, length <= kLongestWithHubs ? kMostHubs : 0)),
      best_(network, walks_, false),
      counts_(network.walk_counts(length, hubs_.degree)),
      sums_(walks_.ends()),
      front_(walks_.ends()),
      stopped_(hubs_.ids.size() * length),
      onward_(stopped_.size()) {}

bool Spreading::suits(Span<const VertexId> sources) const {
  const std::vector<double> counts = share_values(network_, counts_, sources);
  return std::accumulate(counts.begin(), counts.end(), 0.0) <=
         static_cast<double>(sources.size() * length_ * network_.graph().counts.edges);
}

// Walks go no further than the first `hub_ends` ends.
void Spreading::sum_walks(VertexId source, std::size_t length, LocalId hub_ends) {
  sums_.clear();
  steps_.assign(1, walks_.step_from(source, 1));
  steps_[0].value = 1;
  for (std::size_t left = length; left-- > 0;) {
    SparseSums& reached = left == 0 ? sums_ : front_;
    for (std::size_t index = 0; index < steps_.size(); ++index) {
      walks_.prefetch_after(steps_, index);
      const double value = steps_[index].value;
      walks_.for_each_end(steps_[index],
                          [&](LocalId end, double weight) { reached.add(end, value * weight); });
    }
    if (left == 0) return;
    for (const LocalId end : front_.touched()) {
      sums_.add(end, front_[end]);
      if (end >= hub_ends) {
        walks_.post(walks_.in_role_of(source, end), front_[end]);
      } else {
        stopped_[(hubs_.first + end) * length_ + left] =
            front_[end] * damping_.at(network_.whole_strength(walks_.vertex_of(end)));
      }
    }
    front_.clear();
    walks_.follow_posted(steps_);
  }
}

void Spreading::sum_from_hub(std::size_t place) {
  sum_walks(hubs_.ids[place / length_], place % length_, 0);
  Onward& onward = onward_[place];
  onward.ends.assign(sums_.touched().begin(), sums_.touched().end());
  std::sort(onward.ends.begin(), onward.ends.end());
  onward.sums.reserve(onward.ends.size());
  for (const LocalId end : onward.ends) onward.sums.push_back(sums_[end]);
  onward.list.emplace(onward.ends, onward.sums.data());
}

void Spreading::sum_up_to_hubs(VertexId source) {
  std::fill(stopped_.begin(), stopped_.end(), 0.0);
  sum_walks(source, length_, hubs_.ends);
  if (stopped_.empty()) return;
  network_.comm().sum_each(stopped_);
  bool overwritten = false;
  for (std::size_t place = 0; place < stopped_.size(); ++place) {
    if (stopped_[place] == 0 || onward_[place].list) continue;
    sum_from_hub(place);
    overwritten = true;
  }
  if (overwritten) sum_up_to_hubs(source);
}

void Spreading::sweep(Span<const VertexId> sources, double error, SweepSink& sink) {
  std::vector<BestEnds::Multiple> multiples;
  for (std::size_t source = 0; source < sources.size(); ++source) {
    sum_up_to_hubs(sources[source]);
    multiples.clear();
    for (std::size_t place = 0; place < stopped_.size(); ++place) {
      if (stopped_[place] > 0) multiples.push_back({&*onward_[place].list, stopped_[place]});
    }
    best_.offer({source, 0, damping_.constant, error}, sums_, multiples, sink);
  }
}

}  // namespace residua::links

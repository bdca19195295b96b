#include "links/walks/best_ends.hpp"

#include <numeric>
#include <tuple>

namespace residua::links {
namespace {

/// What it costs to look an end up in a list, in entries read in a row.
constexpr std::size_t kLookUpCost = 16;

/// A list that has one end in so many is also kept by end.
constexpr std::size_t kDenseShare = 4;

/// Weights this close may give scores that tie once they are settled.
constexpr double kLevel = 1 - 1e-9;

}  // namespace

LongList::LongList(Span<const LocalId> ends, const double* weights) : ends_(ends), weights_(weights) {
  if (weights != nullptr && !ends.empty()) heaviest_ = *std::max_element(weights, weights + ends.size());
  if (ends.empty() || ends[ends.size() - 1] / kDenseShare > ends.size()) return;
  by_end_.assign(std::size_t{ends[ends.size() - 1]} + 1, 0.0);
  for (std::size_t entry = 0; entry < ends.size(); ++entry) by_end_[ends[entry]] = weight(entry);
}

double LongList::weight_at(LocalId end) const {
  if (!by_end_.empty()) return end < by_end_.size() ? by_end_[end] : 0;
  const LocalId* found = std::lower_bound(ends_.begin(), ends_.end(), end);
  return found != ends_.end() && *found == end ? weight(static_cast<std::size_t>(found - ends_.begin())) : 0;
}

BestEnds::BestEnds(const Network& network, const TwoSteps& walks, bool jaccard)
    : walks_(walks), jaccard_(jaccard) {
  for (LocalId end = 0; jaccard && end < walks.ends(); ++end)
    strengths_.push_back(network.strength(network.find_owned(walks.target_of(end))));
}

// Jaccard's score falls with an end's strength, and the others rise with its weight.
void BestEnds::put_in_order(LongList& list) const {
  struct Entry {
    double promise;
    VertexId id;
    std::uint32_t index;
  };
  Buffer<Entry> entries(list.ends_.size());
  for (std::uint32_t index = 0; index < entries.size(); ++index) {
    const LocalId end = list.ends_[index];
    entries[index] = {jaccard_ ? -strengths_[end] : list.weight(index), walks_.target_of(end), index};
  }
  const auto better = [](const Entry& a, const Entry& b) {
    return std::tie(b.promise, a.id) < std::tie(a.promise, b.id);
  };
  std::sort(entries.begin(), entries.end(), better);
  if (!jaccard_ && list.weights_ != nullptr) {
    for (std::size_t place = 0; place < entries.size(); ++place) {
      const bool level = place > 0 && entries[place].promise >= kLevel * entries[place - 1].promise;
      list.ceilings_.push_back(level ? list.ceilings_.back() : entries[place].promise);
    }
    for (std::size_t place = 0; place < entries.size(); ++place)
      entries[place].promise = list.ceilings_[place];
    std::sort(entries.begin(), entries.end(), better);
  }
  list.order_.reserve(entries.size());
  for (const Entry& entry : entries) list.order_.push_back(entry.index);
}

/// An end that has a sum has been dealt with.
struct BestEnds::Offering {
  const BestEnds& best;
  Source source;
  SparseSums& sums;
  Span<const Multiple> multiples;
  SweepSink& sink;
  double least = sink.least(source.index);

  [[nodiscard]] double strength_of(LocalId end) const { return best.jaccard_ ? best.strengths_[end] : 0; }

  [[nodiscard]] double score(double sum, double strength) const {
    return best.jaccard_ ? sum / std::max(sum, source.strength + strength - sum) : source.scale * sum;
  }

  void take(LocalId end, double sum) {
    const double value = score(sum, strength_of(end));
    if (value < least) return;
    sink.take(source.index, best.walks_.target_of(end), {value, source.error});
    least = sink.least(source.index);
  }

  /// `most` is what all the lists could add.
  void look_up(LocalId end, double most) {
    double sum = sums[end];
    if (score(sum + most, strength_of(end)) < least) return;
    for (const auto& [list, value] : multiples) sum += best.term(value, list->weight_at(end));
    take(end, sum);
  }

  /// Whether the sink could want an end that no list has before this place of its order.
  [[nodiscard]] bool hopeful(std::size_t place) const {
    double sum = 0;
    double strength = kInfinity;
    VertexId id = ~VertexId{0};
    for (const auto& [list, value] : multiples) {
      if (place >= list->order_.size()) continue;
      const LocalId end = list->ends_[list->order_[place]];
      sum += best.term(value, list->ceiling(place));
      strength = std::min(strength, strength_of(end));
      id = std::min(id, best.walks_.target_of(end));
    }
    // Where the bound is cut off at 1, stronger ends reach it too, whatever their ids.
    if (best.jaccard_ && source.strength + strength < 2 * sum) id = 0;
    return strength < kInfinity && sink.wants(source.index, id, {score(sum, strength), source.error});
  }

  void read_best(double most) {
    std::size_t entries = 0;
    for (const auto& [list, value] : multiples) {
      if (list->order_.empty()) best.put_in_order(*list);
      entries += list->ends_.size();
    }
    const std::size_t deepest = entries / (kLookUpCost * multiples.size() * multiples.size());
    for (std::size_t place = 0; hopeful(place); ++place) {
      if (place == deepest) return read_all();
      for (const auto& [list, value] : multiples) {
        if (place >= list->order_.size()) continue;
        const LocalId end = list->ends_[list->order_[place]];
        if (sums[end] != 0) continue;
        sums.add(end, 0);
        look_up(end, most);
      }
    }
  }

  void read_all() {
    const std::size_t done = sums.touched().size();
    for (const auto& [list, value] : multiples) {
      for (std::size_t entry = 0; entry < list->ends_.size(); ++entry)
        sums.add(list->ends_[entry], best.term(value, list->weight(entry)));
    }
    for (const LocalId end : sums.touched().subspan(done, sums.touched().size() - done)) take(end, sums[end]);
  }
};

void BestEnds::offer(const Source& source, SparseSums& sums, Span<const Multiple> multiples,
                     SweepSink& sink) {
  Offering offering{*this, source, sums, multiples, sink};
  double most = 0;
  for (const auto& [list, value] : multiples) most += term(value, list->heaviest_);
  for (const LocalId end : sums.touched()) offering.look_up(end, most);
  if (most > 0 && offering.score(most, most) >= offering.least) offering.read_best(most);
}

}  // namespace residua::links

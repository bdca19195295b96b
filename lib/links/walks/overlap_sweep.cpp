#include "links/walks/overlap_sweep.hpp"

#include <algorithm>

namespace residua::links {
namespace {

/// A step is not listed if it has this many entries, and this many times those of the shorter ones.
constexpr std::uint64_t kLongStep = 256;
constexpr std::uint64_t kLongerBy = 4;

/// The share of the least score wanted that the steps put off may add up to. With more, more sums have a
/// chance.
constexpr double kShareOfLeast = 0.5;

/// What it costs to look an end up in a step, in entries read in a row.
constexpr std::size_t kLookUpCost = 8;

std::uint64_t length_of(const TwoSteps::Step& step) { return step.last - step.first; }

bool is_long(std::uint64_t length, std::uint64_t shorter) {
  return length >= std::max(kLongStep, kLongerBy * shorter);
}

}  // namespace

OverlapSweep::OverlapSweep(const Network& network, Buffer<double> factors, bool jaccard)
    : network_(network),
      jaccard_(jaccard),
      walks_(network, std::move(factors)),
      best_(network, walks_, jaccard),
      sizes_(network.by_owned(
          [&](LocalId vertex) { return jaccard ? network.strength(vertex) : network.degree(vertex); })),
      sums_(walks_.ends()) {
  if (network.graph().weighted) {
    heaviest_ = network.by_owned([&](LocalId vertex) { return network.heaviest_link(vertex); });
    network.halo().extend(heaviest_);
  }
  for (LocalId end = walks_.ends(); end > 0; --end)
    ends_by_degree_.resize(std::size_t{network.whole_degree(walks_.vertex_of(end - 1))} + 1, end);
}

void OverlapSweep::sweep(Span<const VertexId> sources, SweepSink& sink) {
  const std::vector<double> sizes = share_values(network_, sizes_, sources);
  const std::vector<Share> rows = walks_.follow(sources, 0, all_steps_, &inner_);
  for (std::size_t source = 0; source < sources.size(); ++source) {
    order_steps(rows[source]);
    const LocalId ends = !jaccard_ && sink.takes_either_way() ? ends_with(sizes[source]) : walks_.ends();
    std::vector<BestEnds::Multiple> unlisted;
    if (jaccard_ || !add_promising(sources[source], ends, sink.least(source)))
      unlisted = add_all_but_longest();
    best_.offer({source, sizes[source]}, sums_, unlisted, sink);
    sums_.clear();
  }
}

LocalId OverlapSweep::ends_with(double links) const {
  const auto degree = static_cast<std::size_t>(links);
  return degree < ends_by_degree_.size() ? ends_by_degree_[degree] : 0;
}

std::uint64_t OverlapSweep::first_entry_from(const Step& step, LocalId end) const {
  const LocalId* ends = walks_.entry_ends();
  return static_cast<std::uint64_t>(std::lower_bound(ends + step.first, ends + step.last, end) - ends);
}

// Short steps weigh most, so the sink soon has scores that spare it the rest.
void OverlapSweep::order_steps(Share row) {
  steps_.clear();
  for (std::uint64_t index = row.first; index < row.last; ++index) {
    const TwoSteps::Step& step = all_steps_[index];
    __builtin_prefetch(walks_.entry_ends() + step.first);
    __builtin_prefetch(walks_.entry_ends() + std::min(step.first + 16, step.last));
    steps_.push_back({step, step.value * (heaviest_.empty() ? 1 : heaviest_[inner_[index]])});
  }
  std::sort(steps_.begin(), steps_.end(),
            [](const Step& a, const Step& b) { return length_of(a) < length_of(b); });
}

// To the first so many ends.
void OverlapSweep::add(const Step& step, LocalId ends) {
  const std::uint64_t last = ends == walks_.ends() ? step.last : first_entry_from(step, ends);
  const Span<const LocalId> listed(walks_.entry_ends() + step.first, last - step.first);
  if (const double* weights = walks_.entry_weights()) {
    sums_.add_each(listed,
                   [&](std::size_t index) { return best_.term(step.value, weights[step.first + index]); });
  } else {
    sums_.add_each(listed, [term = best_.term(step.value, 1)](std::size_t) { return term; });
  }
}

// Completes the sums that can reach `least` among the first so many ends. Adds nothing, and returns false, if
// that would list a long step.
bool OverlapSweep::add_promising(VertexId source, LocalId ends, double least) {
  std::size_t listed = steps_.size();
  double put_off = 0;
  for (; listed > 0 && put_off + steps_[listed - 1].most < kShareOfLeast * least; --listed)
    put_off += steps_[listed - 1].most;
  std::uint64_t shorter = 0;
  for (std::size_t index = 0; index < listed; shorter += length_of(steps_[index++])) {
    const Step& step = steps_[index];
    if (is_long(length_of(step), shorter) && is_long(first_entry_from(step, ends) - step.first, shorter))
      return false;
  }
  for (std::size_t index = 0; index < listed; ++index) add(steps_[index], ends);
  if (listed < steps_.size())
    finish_sums(source, {steps_.data() + listed, steps_.size() - listed}, ends, least - put_off);
  return true;
}

// Adds the steps to the sums that have reached `least`.
void OverlapSweep::finish_sums(VertexId source, Span<const Step> put_off, LocalId ends, double least) {
  const LocalId vertex = network_.find_whole(source);
  const LocalId own = vertex < network_.owned() ? walks_.end_of(vertex) : kAbsent;
  hopeful_.clear();
  for (const LocalId end : sums_.touched()) {
    if (sums_[end] >= least && end != own) hopeful_.push_back(end);
  }
  for (const Step& step : put_off) {
    if (kLookUpCost * hopeful_.size() > length_of(step)) {
      add(step, ends);
      continue;
    }
    for (const LocalId end : hopeful_) {
      const std::uint64_t entry = first_entry_from(step, end);
      if (entry < step.last && walks_.entry_ends()[entry] == end)
        sums_[end] += step.value * walks_.entry_weight(entry);
    }
  }
}

// Returns the steps that it has not added.
std::vector<BestEnds::Multiple> OverlapSweep::add_all_but_longest() {
  std::vector<BestEnds::Multiple> unlisted;
  for (const Step& step : steps_) {
    if (!is_long(length_of(step), sums_.touched().size())) {
      add(step, walks_.ends());
      continue;
    }
    const double* weights = walks_.entry_weights();
    const Span<const LocalId> ends(walks_.entry_ends() + step.first, length_of(step));
    const auto list =
        lists_.try_emplace(step.first, ends, weights == nullptr ? nullptr : weights + step.first);
    unlisted.push_back({&list.first->second, step.value});
  }
  return unlisted;
}

}  // namespace residua::links

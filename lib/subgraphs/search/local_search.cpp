#include "subgraphs/search/local_search.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "subgraphs/search/evidence.hpp"

namespace residua {
namespace {

constexpr std::size_t kFirstPool = 128;
constexpr int kBoldRounds = 3;
constexpr int kCarefulRounds = 12;
constexpr int kCompletingRounds = 3;
constexpr double kNothing = -std::numeric_limits<double>::infinity();
constexpr double kRounding = 1e-9;

/// A round that gains less than this share of the merit is the last of its phase.
constexpr double kProgress = 0.01;

bool has_progressed(double before, double after) { return after - kProgress * std::abs(after) > before; }

Order first_members(std::size_t count) {
  Order order(count);
  std::iota(order.begin(), order.end(), 0);
  return order;
}

Order part_of(const Order& order, std::size_t first, std::size_t last) {
  return {order.data() + first, order.data() + last};
}

std::vector<Slot> slots_of(const Patch& patch, const Order& members) {
  std::vector<Slot> slots;
  for (const Member member : members) slots.push_back(patch[member].slot);
  return slots;
}

}  // namespace

LocalSearch::LocalSearch(SearchSpace& space, const Findings& findings, const Pool& seed, Clue clue,
                         std::size_t max_size)
    : space_(space), findings_(findings), seed_(seed), clue_(clue), max_size_(max_size) {
  take_from_seed(kFirstPool);
}

void LocalSearch::take_from_seed(std::size_t size) {
  while (pool_.size() < std::min(size, seed_.vertices.size())) {
    pool_.push_back(space_.rows.slot(seed_.vertices[pool_.size()]));
  }
}

bool LocalSearch::is_anchor(Slot vertex) const {
  const VertexId* last = seed_.vertices.data() + seed_.anchors;
  return seed_.anchors == 0 || std::find(seed_.vertices.data(), last, space_.rows.id(vertex)) != last;
}

bool LocalSearch::is_outdone(const Record& record) const {
  std::vector<VertexId> vertices;
  for (const Slot member : record.members) vertices.push_back(space_.rows.id(member));
  return findings_.outdoes(vertices, record.merit);
}

/// The highest bound of any prefix with at least `least` members.
double LocalSearch::bound_of(const Patch& patch, const Order& order, std::size_t least) const {
  Evidence evidence(space_, patch);
  double highest = kNothing;
  for (std::size_t size = 1; size <= order.size(); ++size) {
    evidence.add(order[size - 1]);
    if (size >= least && evidence.admitted()) highest = std::max(highest, evidence.bound());
  }
  return highest;
}

/// Whether the two sides of a cut have more evidence apart than together. Apart, they may share a few
/// members.
bool LocalSearch::is_two_sets(const Patch& patch, const Order& members, std::size_t cut) const {
  const std::size_t rest = members.size() - cut;
  const Order overlapping =
      grow(space_.model, patch, part_of(members, cut, members.size()), rest + std::min(cut, rest) / 3);
  const double second = bound_of(patch, overlapping, rest);
  return second > 0 &&
         bound_of(patch, part_of(members, 0, cut), cut) + second > bound_of(patch, members, members.size());
}

/// Whether the pool looks like part of a larger set: its second half brings more edges than the first holds,
/// and they are well above the model's.
bool LocalSearch::outgrows_pool(const Patch& patch) const {
  if (pool_.size() >= std::min(seed_.vertices.size(), max_size_)) return false;
  Evidence evidence(space_, patch);
  std::uint64_t half = 0;
  for (Member member = 0; member < patch.size(); ++member) {
    if (member == patch.size() / 2) half = evidence.edges();
    evidence.add(member);
  }
  return evidence.edges() > std::max<std::uint64_t>(2 * half, 2 * pool_.size()) && evidence.admitted() &&
         evidence.pattern() + evidence.allowance() > 0;
}

/// The prefixes that beat the boldest and the best set by most. Members that lower the bound cannot end a
/// set, or strangers would be taken in just to dilute its leak.
std::array<LocalSearch::Prefix, 2> LocalSearch::best_prefixes(const Patch& patch, const Order& order) const {
  std::array<Prefix, 2> prefixes;
  std::array<double, 2> merits = {boldest_.merit + kRounding, best_.merit + kRounding};
  Evidence evidence(space_, patch);
  double highest_bound = kNothing;
  bool anchored = false;
  for (std::size_t size = 1; size <= std::min(order.size(), max_size_); ++size) {
    evidence.add(order[size - 1]);
    anchored = anchored || is_anchor(patch[order[size - 1]].slot);
    const double bound = evidence.admitted() ? evidence.bound() : kNothing;
    if (bound <= highest_bound) continue;
    highest_bound = bound;
    const auto offer = [&](std::size_t record, double log_evidence) {
      if (!anchored || merit(log_evidence, size) <= merits[record]) return;
      merits[record] = merit(log_evidence, size);
      prefixes[record] = {size, log_evidence};
    };
    offer(0, bound);
    if (anchored && merit(bound, size) > merits[1]) offer(1, bound - evidence.leak());
  }
  return prefixes;
}

/// Adds both sides of the weakest cut to `parts`, if they are two sets.
bool LocalSearch::split(const Patch& patch, const Order& members, std::vector<Order>& parts) const {
  const std::size_t cut = weakest_cut(patch, members);
  if (cut == 0 || !is_two_sets(patch, members, cut)) return false;
  parts.push_back(part_of(members, cut, members.size()));
  parts.push_back(part_of(members, 0, cut));
  return true;
}

void LocalSearch::consider(const Patch& patch, const Order& order) {
  for (std::vector<Order> orders = {order}; !orders.empty();) {
    const Order next = std::move(orders.back());
    orders.pop_back();
    const std::array<Prefix, 2> prefixes = best_prefixes(patch, next);
    const Order longest = part_of(next, 0, std::max(prefixes[0].size, prefixes[1].size));
    const bool may_be_two = std::max(prefixes[0].log_evidence, prefixes[1].log_evidence) > 0;
    if (may_be_two && (split(patch, longest, orders) || split(patch, by_cluster(patch, longest), orders)))
      continue;
    for (const auto& [record, prefix] : {std::pair(&boldest_, prefixes[0]), std::pair(&best_, prefixes[1])}) {
      if (prefix.size == 0) continue;
      *record = {slots_of(patch, part_of(next, 0, prefix.size)), merit(prefix.log_evidence, prefix.size),
                 prefix.log_evidence, patch.level()};
    }
  }
}

void LocalSearch::open(const Patch& patch) {
  const Order all = first_members(patch.size());
  consider(patch, peel(space_.model, patch, all));
  consider(patch,
           seed_.anchors == 0 ? all : grow(space_.model, patch, first_members(seed_.anchors), all.size()));
}

void LocalSearch::climb(const Patch& patch) {
  const Order grown =
      grow(space_.model, patch, first_members(start_size_), start_size_ + start_size_ / 2 + 8);
  consider(patch, peel(space_.model, patch, grown));
}

/// The prefix of a notable set's growth that fits best, and the one before the fit first falls. The allowance
/// for a misfit guards the p-value and has no bearing on who is a member, so the fit is the evidence without
/// it.
std::array<LocalSearch::Prefix, 2> LocalSearch::best_extensions(const Patch& patch,
                                                                const Order& order) const {
  Prefix most{start_size_, best_.log_evidence};
  Prefix steady = most;
  Evidence evidence(space_, patch);
  double highest_bound = kNothing;
  double best_fit = kNothing;
  for (std::size_t size = 1; size <= order.size(); ++size) {
    evidence.add(order[size - 1]);
    const double allowance = evidence.allowance();
    if (size == start_size_) best_fit = best_.log_evidence + allowance;
    if (size < start_size_ || !evidence.admitted() || evidence.bound() + allowance <= highest_bound) continue;
    highest_bound = evidence.bound() + allowance;
    const double log_evidence = evidence.bound() - evidence.leak();
    if (log_evidence <= kLogNotable || log_evidence + allowance <= best_fit + kRounding) continue;
    best_fit = log_evidence + allowance;
    most = {size, log_evidence};
    if (size == steady.size + 1) steady = most;
  }
  return {most, steady};
}

/// Adds the newcomers that fit, but not a set of their own. Says whether there were any.
bool LocalSearch::complete(const Patch& patch) {
  const Order order = grow(space_.model, patch, first_members(start_size_), max_size_);
  auto [most, steady] = best_extensions(patch, order);
  if (most.size > steady.size && is_two_sets(patch, part_of(order, 0, most.size), steady.size)) most = steady;
  if (most.size == start_size_) return false;
  best_ = {slots_of(patch, part_of(order, 0, most.size)), best_.merit, most.log_evidence, patch.level()};
  return true;
}

void LocalSearch::surround(const Record& record) {
  pool_ = record.members;
  start_size_ = pool_.size();
  const std::vector<Slot> next = frontier(space_, pool_, record.level, start_size_ + 16);
  pool_.insert(pool_.end(), next.begin(), next.end());
}

void LocalSearch::enter(Phase phase) {
  phase_ = phase;
  rounds_ = 0;
}

/// Moves on from a phase that has stopped gaining, and says whose surroundings come next, if anyone's.
const LocalSearch::Record* LocalSearch::advance(const Patch& patch) {
  const double bold_before = boldest_.merit;
  const double best_before = best_.merit;
  if (phase_ == Phase::opening) {
    open(patch);
    enter(Phase::bold);
  } else if (phase_ != Phase::completing) {
    climb(patch);
  }
  if (best_.members.empty() || is_outdone(best_)) return nullptr;
  if (phase_ == Phase::bold) {
    if (rounds_ < kBoldRounds && has_progressed(bold_before, boldest_.merit) && !is_outdone(boldest_))
      return &boldest_;
    enter(Phase::careful);
  }
  const bool is_at_best = start_size_ == best_.members.size() &&
                          std::equal(best_.members.begin(), best_.members.end(), pool_.begin());
  if (phase_ == Phase::careful) {
    const bool is_gaining =
        rounds_ == 0 || (rounds_ < kCarefulRounds && has_progressed(best_before, best_.merit));
    if (is_gaining && !is_at_best) return &best_;
    if (best_.merit <= 0) return nullptr;
    enter(Phase::completing);
  }
  return !is_at_best || (complete(patch) && rounds_ < kCompletingRounds) ? &best_ : nullptr;
}

void LocalSearch::step() {
  const Patch patch(space_, pool_, clue_);
  if (phase_ == Phase::opening && outgrows_pool(patch)) return take_from_seed(2 * pool_.size());
  ++rounds_;
  const Record* next = advance(patch);
  next == nullptr ? pool_.clear() : surround(*next);
}

}  // namespace residua

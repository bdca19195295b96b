#include "subgraphs/local_search.hpp"

#include <algorithm>
#include <limits>
#include <numeric>

#include "subgraphs/evidence.hpp"
#include "subgraphs/greedy_order.hpp"

namespace residua {
namespace {

constexpr std::size_t kFirstPool = 128;
constexpr int kBoldRounds = 3;
constexpr int kMostRounds = 16;
constexpr double kNothing = -std::numeric_limits<double>::infinity();
constexpr double kRounding = 1e-9;

Order first_members(std::size_t count) {
  Order order(count);
  std::iota(order.begin(), order.end(), 0);
  return order;
}

/// One pool's search, as a machine that stops whenever it needs rows.
///
/// Part of an anomalous set scores badly, for the rest of it counts as a leak. So the search first follows
/// the set with the best bound, which ignores leaks, and only then the set with the best evidence.
class Search {
 public:
  Search(SearchSpace& space, const Pool& seed, bool by_weight, std::size_t max_size)
      : space_(space), seed_(seed), by_weight_(by_weight), max_size_(max_size) {
    take_from_seed(kFirstPool);
  }

  /// The rows that the next step needs; none once the search has ended.
  [[nodiscard]] const std::vector<Slot>& pool() const { return pool_; }
  [[nodiscard]] const std::vector<Slot>& members() const { return best_.members; }
  [[nodiscard]] double log_evidence() const { return best_.log_evidence; }

  void step() {
    const Patch patch(space_, pool_, by_weight_);
    best_.improved = boldest_.improved = false;
    if (start_size_ > 0) {
      climb(patch);
    } else if (!open(patch)) {
      return;
    }
    ++rounds_;
    if (boldest_.improved && rounds_ <= kBoldRounds) return surround(boldest_);
    const bool is_at_best = start_size_ == best_.members.size() &&
                            std::equal(best_.members.begin(), best_.members.end(), pool_.begin());
    if (!best_.members.empty() && !is_at_best && rounds_ < kMostRounds) return surround(best_);
    if (is_at_best && best_.merit > 0) complete(patch);
    pool_.clear();
  }

 private:
  struct Record {
    std::vector<Slot> members;
    double merit = kNothing;
    double log_evidence = kNothing;
    std::uint32_t level = 0;
    bool improved = false;

    /// Whether a set beats the record, which then lacks only its members.
    bool offer(double evidence, std::size_t size) {
      if (residua::merit(evidence, size) <= merit + kRounding) return false;
      merit = residua::merit(evidence, size);
      log_evidence = evidence;
      return improved = true;
    }
    void take(const Patch& patch, const Order& order, std::size_t size) {
      members.resize(size);
      for (std::size_t index = 0; index < size; ++index) members[index] = patch[order[index]].slot;
      level = patch.level();
    }
  };

  void take_from_seed(std::size_t size) {
    while (pool_.size() < std::min(size, seed_.size()))
      pool_.push_back(space_.rows.slot(seed_[pool_.size()]));
  }

  /// Scores every prefix, and says whether the second half added more to the pattern than the first held.
  bool consider(const Patch& patch, const Order& order, bool split = true) {
    std::size_t best_size = 0;
    std::size_t boldest_size = 0;
    double half_pattern = 0;
    bool is_gaining = false;
    const Record before = best_;
    {
      Evidence evidence(space_, patch);
      for (std::size_t size = 1; size <= std::min(order.size(), max_size_); ++size) {
        evidence.add(order[size - 1]);
        if (!evidence.admitted()) continue;
        if (size == order.size() / 2) half_pattern = std::max(0.0, evidence.pattern());
        if (size == order.size()) is_gaining = evidence.pattern() > 2 * half_pattern;
        const double bound = evidence.bound();
        if (boldest_.offer(bound, size)) boldest_size = size;
        if (merit(bound, size) > best_.merit && best_.offer(bound - evidence.leak(), size)) best_size = size;
      }
    }
    if (boldest_size > 0) boldest_.take(patch, order, boldest_size);
    if (best_size == 0) return is_gaining;
    best_.take(patch, order, best_size);
    const std::vector<Order> parts =
        components(patch, {order.begin(), order.begin() + static_cast<std::ptrdiff_t>(best_size)});
    if (split && parts.size() > 1) {
      best_ = before;
      for (const Order& part : parts) consider(patch, part, false);
    }
    return is_gaining;
  }

  /// Says whether the pool was enough; if not, it has doubled.
  bool open(const Patch& patch) {
    const Order all = first_members(patch.size());
    if (consider(patch, all) && pool_.size() < std::min(seed_.size(), max_size_)) {
      take_from_seed(2 * pool_.size());
      return false;
    }
    consider(patch, peel(space_.model, patch, all));
    return true;
  }

  [[nodiscard]] std::size_t reach() const { return start_size_ + start_size_ / 2 + 8; }

  void climb(const Patch& patch) {
    const Order grown = grow(space_.model, patch, first_members(start_size_), reach());
    consider(patch, grown);
    consider(patch, peel(space_.model, patch, grown));
  }

  void surround(const Record& record) {
    pool_ = record.members;
    start_size_ = pool_.size();
    const std::vector<Slot> next = frontier(space_, pool_, record.level, start_size_ + 16);
    pool_.insert(pool_.end(), next.begin(), next.end());
  }

  /// Merit leaves out members that are weaker than the average. Adds those that raise the evidence.
  void complete(const Patch& patch) {
    const Order order =
        grow(space_.model, patch, first_members(start_size_), std::min(max_size_, start_size_ + reach()));
    Evidence evidence(space_, patch);
    for (std::size_t size = 1; size <= order.size(); ++size) {
      evidence.add(order[size - 1]);
      if (size <= start_size_) continue;
      const double total = evidence.bound() - evidence.leak();
      if (total <= best_.log_evidence) break;
      best_.log_evidence = total;
      best_.take(patch, order, size);
    }
  }

  SearchSpace& space_;
  const Pool& seed_;
  bool by_weight_;
  std::size_t max_size_;
  std::vector<Slot> pool_;
  std::size_t start_size_ = 0;  ///< The pool begins with a set of this size; 0 while it is the seed's.
  int rounds_ = 0;
  Record best_;
  Record boldest_;
};

std::vector<Candidate> share(const Communicator& comm, const Neighbourhoods& rows,
                             const std::vector<Search>& searches) {
  struct Summary {
    std::size_t size;
    double log_evidence;
  };
  std::vector<Summary> summaries;
  std::vector<VertexId> ids;
  for (const Search& search : searches) {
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

std::vector<Candidate> search_pools(const Communicator& comm, SearchSpace& space,
                                    const std::vector<Pool>& pools, std::size_t max_size) {
  std::vector<Search> searches;
  for (const Pool& pool : pools) {
    searches.emplace_back(space, pool, false, max_size);
    if (space.levels > 0) searches.emplace_back(space, pool, true, max_size);
  }
  while (true) {
    std::vector<Slot> wanted;
    for (const Search& search : searches)
      wanted.insert(wanted.end(), search.pool().begin(), search.pool().end());
    if (!comm.any(!wanted.empty())) return share(comm, space.rows, searches);
    space.fetch(wanted);
    for (Search& search : searches) {
      if (!search.pool().empty()) search.step();
    }
  }
}

}  // namespace residua

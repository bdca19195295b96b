#include "links/walks/cycles.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <vector>

#include "core/merging.hpp"

namespace residua::links {
namespace {

/// Two-step walks for each rank between exchanges. Their sums then stay in cache.
constexpr double kWalksPerRound = 1 << 13;
constexpr std::size_t kTopsPerBatch = 8192;
constexpr std::size_t kJoinsAtOnce = 2048;

/// Tops are taken in order, and all ranks work on each. A rank sums the two-step walks that end at its own
/// vertices, joins them by those vertices' upward links, and follows the walks back to credit their links.
class CycleFinder {
 public:
  /// Collective.
  CycleFinder(const Network& network, const TwoSteps& walks, const UpwardLinks& upward);

  /// Collective.
  Cycles run(const Progress& progress) &&;

 private:
  using Top = UpwardLinks::Vertex;

  /// All that a walk needs of the vertex with some key, in one cache line.
  struct alignas(32) Row {
    std::uint64_t first;  ///< Of its upward links, without those to the tops that are done.
    LocalId count;
    std::uint32_t slot;  ///< While it is reached.
    double factor;
    LocalId vertex;
  };

  /// The walks from a top to one vertex.
  struct Slot {
    double two_steps;
    double onward;  ///< The same, times the vertex's factor.
    double three_steps;
    double factor;
  };

  /// The walks through a less busy neighbour of a top.
  struct Step {
    TwoSteps::Step entries;
    double link;
    LocalId key;
    std::uint32_t arrival;
  };

  /// A link from a top down to an owned vertex, as `walks_` and the upward links have it.
  struct FirstLink {
    std::uint64_t entry;
    std::uint64_t upward;
  };

  /// Where a top's part of each of the round's arrays is.
  struct Turn {
    Share links;
    Share steps;
    Share slots;
    Share ghost_slots;
    LocalId lower_ends;  ///< The ends from this one on are less busy.
    LocalId end;         ///< `kAbsent` on other ranks than its own.
  };

  /// Some entries that belong to a slot.
  struct Run {
    std::uint64_t first;
    LocalId count;
    std::uint32_t slot;
  };

  [[nodiscard]] bool is_reached(LocalId key) const { return (reached_[key / 64] >> key % 64 & 1) != 0; }
  void reach(LocalId key, std::uint32_t slot) {
    reached_[key / 64] |= std::uint64_t{1} << key % 64;
    rows_[key].slot = slot;
  }
  void forget(Share slots) {
    for (std::uint64_t slot = slots.first; slot < slots.last; ++slot) reached_[keys_[slot] / 64] = 0;
  }

  void run_round(Span<const Top> tops);
  void take_first_steps(Span<const Top> tops);
  void take_second_steps(Turn& turn);
  void sum_at_slots(Turn& turn, std::size_t first_walk);
  void share_slots();
  double close_walks(const Top& top, const Turn& turn);
  double credit_triangles(const Top& top, const Turn& turn);
  void join_slots(const Top& top);
  void credit_joins(const Top& top, std::size_t runs);
  void credit_steps(const Top& top, const Turn& turn, const std::uint32_t*& slot_of_walk);

  const Network& network_;
  const TwoSteps& walks_;
  const UpwardLinks& upward_;
  Relay first_steps_;
  Relay sums_;
  Cycles cycles_;
  LocalId ends_done_ = 0;
  Buffer<Row> rows_;               ///< By key.
  Buffer<std::uint64_t> reached_;  ///< A bit for each key.
  Buffer<double> second_links_;    ///< By entry of `walks_`: the credit of a link as a walk's second step.

  // Of one round.
  std::vector<Turn> turns_;
  Buffer<FirstLink> first_links_;  ///< In the order of their posting.
  Buffer<Step> steps_;
  Buffer<double> step_credits_;       ///< By arrival.
  Buffer<std::uint32_t> walk_slots_;  ///< For each two-step walk; at first, its end.
  Buffer<Slot> slots_;                ///< Those of the ghosts come last.
  Buffer<LocalId> keys_;              ///< By slot.
  Buffer<std::uint32_t> arrivals_;    ///< By slot of a ghost.

  // Of one top.
  Buffer<double> links_to_top_;  ///< By slot; 0 between tops.
  Buffer<Run> open_rows_;
  Buffer<std::uint64_t> joins_;  ///< Upward entries whose ends are both reached.
  Buffer<Run> join_runs_;
};

CycleFinder::CycleFinder(const Network& network, const TwoSteps& walks, const UpwardLinks& upward)
    : network_(network),
      walks_(walks),
      upward_(upward),
      first_steps_(network),
      sums_(network, upward.keys_in_use()),
      rows_(network.graph().ids.size()),
      reached_(rows_.size() / 64 + 1, 0),
      second_links_(network.adjacency().columns.size(), 0.0),
      join_runs_(kJoinsAtOnce + 1) {
  const Adjacency& rows = upward.rows();
  LocalId longest = 0;
  for (LocalId end = 0; end < walks.ends(); ++end) {
    rows_[end] = {rows.offsets[end], rows.length(end), 0, upward.vertices()[end].factor,
                  walks.vertex_of(end)};
    longest = std::max(longest, rows.length(end));
  }
  for (LocalId ghost = walks.ends(); ghost < rows_.size(); ++ghost)
    rows_[upward.key_of(ghost)] = {0, 0, 0, walks.factor_of(ghost), ghost};
  joins_.resize(kJoinsAtOnce + longest);
  cycles_.triangles.assign(rows.columns.size(), 0.0);
  cycles_.longer.assign(rows.columns.size(), 0.0);
  cycles_.at_ends.resize(walks.ends());
}

Cycles CycleFinder::run(const Progress& progress) && {
  const Communicator& comm = network_.comm();
  const auto total = comm.sum<std::uint64_t>(walks_.ends());
  std::uint64_t done = 0;
  for_each_batch(comm, upward_.vertices(), kTopsPerBatch, [&](Span<const Top> batch) {
    for (std::size_t first = 0, last = 0; first < batch.size(); first = last) {
      for (double walks = 0; last < batch.size() && walks < kWalksPerRound * comm.size(); ++last)
        walks += batch[last].walks_down;
      progress.status("following walks", fmt::format("from {} of {} vertices", done + first, total));
      run_round(batch.subspan(first, last - first));
    }
    done += batch.size();
    return true;
  });
  return std::move(cycles_);
}

void CycleFinder::run_round(Span<const Top> tops) {
  const Communicator& comm = network_.comm();
  take_first_steps(tops);
  walk_slots_.clear();
  slots_.clear();
  keys_.clear();
  for (Turn& turn : turns_) take_second_steps(turn);
  const std::size_t own_slots = slots_.size();
  if (comm.size() > 1) share_slots();

  if (links_to_top_.size() < slots_.size()) links_to_top_.resize(slots_.size(), 0.0);
  std::vector<double> as_top(tops.size());
  for (std::size_t top = 0; top < tops.size(); ++top) as_top[top] = close_walks(tops[top], turns_[top]);
  if (comm.size() > 1) {
    Buffer<double> replies(slots_.size(), 0.0);
    for (std::size_t slot = own_slots; slot < slots_.size(); ++slot)
      replies[arrivals_[slot - own_slots]] = slots_[slot].three_steps;
    sums_.add_replies(replies);
    for (std::size_t slot = 0; slot < own_slots; ++slot) slots_[slot].three_steps += replies[slot];
    comm.sum_each(as_top);
  }

  step_credits_.resize(steps_.size());
  const std::uint32_t* slot_of_walk = walk_slots_.data();
  for (std::size_t top = 0; top < tops.size(); ++top) {
    credit_steps(tops[top], turns_[top], slot_of_walk);
    if (turns_[top].end != kAbsent) cycles_.at_ends[turns_[top].end].as_top = as_top[top];
  }
  first_steps_.add_replies(step_credits_);
  for (std::size_t posted = 0; posted < first_links_.size(); ++posted) {
    const auto [entry, upward] = first_links_[posted];
    cycles_.longer[upward] += step_credits_[posted] + second_links_[entry];
  }
}

void CycleFinder::take_first_steps(Span<const Top> tops) {
  turns_.resize(tops.size());
  for (std::size_t top = 0; top < tops.size(); ++top) {
    const TwoSteps::Step links = walks_.step_from(tops[top].id, 1);
    if (links.last > links.first) __builtin_prefetch(walks_.entry_ends() + links.last - 1);
    turns_[top].links = {links.first, links.last};
  }
  first_links_.clear();
  for (std::uint32_t top = 0; top < tops.size(); ++top) {
    Turn& turn = turns_[top];
    const bool owned = ends_done_ < walks_.ends() && upward_.vertices()[ends_done_].id == tops[top].id;
    turn.end = owned ? ends_done_++ : kAbsent;
    turn.lower_ends = ends_done_;
    const Share links = turn.links;
    turn.links.first = first_links_.size();
    for (std::uint64_t entry = links.last;
         entry-- > links.first && walks_.entry_ends()[entry] >= ends_done_;) {
      first_steps_.post(rows_[walks_.entry_ends()[entry]].vertex, top, walks_.entry_weight(entry));
      first_links_.push_back({entry, 0});
    }
    turn.links.last = first_links_.size();
  }
  const Span<const Relay::Entry> arrivals = first_steps_.deliver();
  steps_.resize(arrivals.size());
  const std::vector<Share> steps =
      group_by_query(arrivals, tops.size(), [&](std::size_t arrival, std::uint64_t place) {
        const Relay::Entry& entry = arrivals[arrival];
        const LocalId key = arrival < first_links_.size() ? walks_.entry_ends()[first_links_[arrival].entry]
                                                          : upward_.key_of(entry.vertex);
        steps_[place] = {walks_.step_at(entry.vertex, entry.value), entry.value, key,
                         static_cast<std::uint32_t>(arrival)};
      });
  for (std::size_t top = 0; top < tops.size(); ++top) turns_[top].steps = steps[top];
}

// Cuts each step down to its ends that are less busy than the top.
void CycleFinder::take_second_steps(Turn& turn) {
  const LocalId* ends = walks_.entry_ends();
  const std::size_t first_walk = walk_slots_.size();
  for (std::uint64_t index = turn.steps.first; index < turn.steps.last; ++index) {
    const TwoSteps::Step& later = steps_[std::min(index + 8, steps_.size() - 1)].entries;
    __builtin_prefetch(ends + later.first);
    __builtin_prefetch(ends + std::min(later.first + 16, later.last));
    TwoSteps::Step& step = steps_[index].entries;
    while (step.first < step.last && ends[step.first] < turn.lower_ends) ++step.first;
    const std::size_t listed = walk_slots_.size();
    walk_slots_.resize(listed + (step.last - step.first));
    std::copy(ends + step.first, ends + step.last, walk_slots_.data() + listed);
  }
  sum_at_slots(turn, first_walk);
}

void CycleFinder::sum_at_slots(Turn& turn, std::size_t first_walk) {
  constexpr std::size_t kLookAhead = 24;
  const std::size_t walks = walk_slots_.size();
  std::uint32_t* slot_of_walk = walk_slots_.data();
  auto count = narrow<std::uint32_t>(slots_.size());
  turn.slots.first = count;
  slots_.resize(count + std::min<std::size_t>(walks - first_walk, walks_.ends()));
  keys_.resize(slots_.size());
  for (std::size_t walk = first_walk; walk < std::min(first_walk + kLookAhead, walks); ++walk)
    __builtin_prefetch(&rows_[slot_of_walk[walk]]);
  std::size_t walk = first_walk;
  for (std::uint64_t index = turn.steps.first; index < turn.steps.last; ++index) {
    const TwoSteps::Step step = steps_[index].entries;
    for (std::uint64_t entry = step.first; entry < step.last; ++entry, ++walk) {
      __builtin_prefetch(&rows_[slot_of_walk[std::min(walk + kLookAhead, walks - 1)]]);
      const LocalId end = slot_of_walk[walk];
      const double weight = step.value * walks_.entry_weight(entry);
      if (is_reached(end)) {
        slots_[slot_of_walk[walk] = rows_[end].slot].two_steps += weight;
        continue;
      }
      reach(end, count);
      keys_[count] = end;
      slots_[count].two_steps = weight;
      slot_of_walk[walk] = count++;
    }
  }
  slots_.resize(count);
  keys_.resize(count);
  turn.slots.last = count;
  forget(turn.slots);
}

void CycleFinder::share_slots() {
  for (std::uint32_t top = 0; top < turns_.size(); ++top) {
    for (std::uint64_t slot = turns_[top].slots.first; slot < turns_[top].slots.last; ++slot)
      sums_.post(keys_[slot], top, slots_[slot].two_steps);
  }
  const std::size_t own = slots_.size();
  const Span<const Relay::Entry> all = sums_.deliver();
  const Span<const Relay::Entry> arrivals = all.subspan(own, all.size() - own);
  slots_.resize(all.size());
  keys_.resize(all.size());
  arrivals_.resize(arrivals.size());
  const std::vector<Share> slots =
      group_by_query(arrivals, turns_.size(), [&](std::size_t arrival, std::uint64_t place) {
        slots_[own + place].two_steps = arrivals[arrival].value;
        keys_[own + place] = arrivals[arrival].vertex;
        arrivals_[place] = static_cast<std::uint32_t>(own + arrival);
      });
  for (std::size_t top = 0; top < turns_.size(); ++top)
    turns_[top].ghost_slots = {own + slots[top].first, own + slots[top].last};
}

// Returns this rank's part of the top's triangles.
double CycleFinder::close_walks(const Top& top, const Turn& turn) {
  for (std::uint64_t link = turn.links.first; link < turn.links.last; ++link) {
    Row& row = rows_[walks_.entry_ends()[first_links_[link].entry]];
    first_links_[link].upward = row.first++;
    --row.count;
    __builtin_prefetch(&cycles_.longer[first_links_[link].upward]);
  }
  open_rows_.resize(turn.slots.size() + 1);
  std::size_t open = 0;
  for (const Share slots : {turn.slots, turn.ghost_slots}) {
    for (auto index = static_cast<std::uint32_t>(slots.first); index < slots.last; ++index) {
      __builtin_prefetch(&rows_[keys_[std::min(index + std::size_t{24}, keys_.size() - 1)]]);
      reach(keys_[index], index);
      const Row& row = rows_[keys_[index]];
      Slot& slot = slots_[index];
      slot = {slot.two_steps, slot.two_steps * row.factor, 0, row.factor};
      open_rows_[open] = {row.first, row.count, index};
      open += row.count > 0 ? 1 : 0;
    }
  }
  open_rows_.resize(open);
  join_slots(top);
  const double triangles = credit_triangles(top, turn);
  forget(turn.slots);
  forget(turn.ghost_slots);
  return triangles;
}

// A triangle also makes walks of five steps, with a trip from its top to a neighbour and back.
double CycleFinder::credit_triangles(const Top& top, const Turn& turn) {
  const Span<const Step> steps(steps_.data() + turn.steps.first, turn.steps.size());
  const auto credit = [&, trips = top.factor * top.trips_down](std::uint64_t entry, double walks) {
    cycles_.triangles[entry] += walks;
    cycles_.longer[entry] += walks * trips;
  };
  for (const Step& step : steps) {
    if (is_reached(step.key)) links_to_top_[rows_[step.key].slot] = step.link;
  }
  double as_top = 0;
  for (const Step& step : steps) {
    if (!is_reached(step.key) || step.key >= walks_.ends()) continue;
    const Row& row = rows_[step.key];
    const Slot& slot = slots_[row.slot];
    credit(first_links_[step.arrival].upward, slot.two_steps);
    cycles_.at_ends[step.key].below_top += 2 * step.link * top.factor * slot.two_steps;
    as_top += step.link * slot.onward;
    for (std::uint64_t entry = row.first; entry < row.first + row.count; ++entry) {
      const LocalId other = upward_.rows().columns[entry];
      if (is_reached(other)) credit(entry, step.link * top.factor * links_to_top_[rows_[other].slot]);
    }
  }
  for (const Step& step : steps) {
    if (is_reached(step.key)) links_to_top_[rows_[step.key].slot] = 0;
  }
  return as_top;
}

// Whether a link's other end is reached cannot be foreseen, so the joins are listed without a branch.
void CycleFinder::join_slots(const Top& top) {
  constexpr std::size_t kLookAhead = 16;
  const LocalId* others = upward_.rows().columns.data();
  const std::size_t open = open_rows_.size();
  std::uint64_t* joins = joins_.data();
  const std::uint64_t* reached = reached_.data();
  std::size_t count = 0;
  std::size_t runs = 0;
  for (std::size_t index = 0, fetched = 0; index < open; ++index) {
    for (; fetched < std::min(index + kLookAhead, open); ++fetched) {
      const Run& later = open_rows_[fetched];
      __builtin_prefetch(others + later.first);
      __builtin_prefetch(others + later.first + later.count - 1);
    }
    const Run row = open_rows_[index];
    const std::size_t before = count;
    for (std::uint64_t entry = row.first; entry < row.first + row.count; ++entry) {
      joins[count] = entry;
      count += reached[others[entry] / 64] >> others[entry] % 64 & 1;
    }
    join_runs_[runs] = {before, static_cast<LocalId>(count - before), row.slot};
    runs += count > before ? 1 : 0;
    if (count < kJoinsAtOnce) continue;
    credit_joins(top, runs);
    runs = count = 0;
  }
  credit_joins(top, runs);
}

void CycleFinder::credit_joins(const Top& top, std::size_t runs) {
  const Adjacency& upward = upward_.rows();
  const LocalId* others = upward.columns.data();
  double* longer = cycles_.longer.data();
  for (std::size_t index = 0; index < runs; ++index) {
    const std::uint64_t later = joins_[join_runs_[std::min(index + 8, runs - 1)].first];
    __builtin_prefetch(longer + later);
    __builtin_prefetch(longer + later + 8);
    __builtin_prefetch(&rows_[others[later]]);
    const Run run = join_runs_[index];
    const Slot lower = slots_[run.slot];
    const double to_top = lower.two_steps * top.factor;
    double three_steps = 0;
    for (std::uint64_t join = run.first; join < run.first + run.count; ++join) {
      const std::uint64_t entry = joins_[join];
      Slot& upper = slots_[rows_[others[entry]].slot];
      const double weight = upward.weight(entry);
      three_steps += weight * upper.onward;
      upper.three_steps += weight * lower.onward;
      longer[entry] += to_top * upper.two_steps;
    }
    slots_[run.slot].three_steps += three_steps;
  }
}

// A sum of one term was rounded just as that term is here, so without it the sum is exactly 0.
void CycleFinder::credit_steps(const Top& top, const Turn& turn, const std::uint32_t*& slot_of_walk) {
  for (std::uint64_t index = turn.steps.first; index < turn.steps.last; ++index) {
    const TwoSteps::Step& later = steps_[std::min(index + 6, steps_.size() - 1)].entries;
    for (const std::uint64_t ahead : {0U, 8U, 16U})
      __builtin_prefetch(second_links_.data() + std::min(later.first + ahead, later.last));
    const Step step = steps_[index];
    const double to_top = step.link * top.factor;
    double credit = 0;
    for (std::uint64_t entry = step.entries.first; entry < step.entries.last; ++entry) {
      const Slot& slot = slots_[*slot_of_walk++];
      const double weight = walks_.entry_weight(entry);
      const double other_ways = slot.two_steps - step.entries.value * weight + slot.three_steps;
      second_links_[entry] += to_top * other_ways;
      credit += weight * slot.factor * other_ways;
    }
    // The entry before the step's own leads back to the top, and has had all its credit.
    step_credits_[step.arrival] = credit + (turn.end == kAbsent ? 0 : second_links_[step.entries.first - 1]);
  }
}

}  // namespace

Cycles sum_cycles(const Network& network, const TwoSteps& walks, const UpwardLinks& upward,
                  const Progress& progress) {
  return CycleFinder(network, walks, upward).run(progress);
}

}  // namespace residua::links

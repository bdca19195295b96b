#include "learning/search/relation.hpp"

#include <cmath>
#include <numeric>

#include "links/queries.hpp"

namespace residua::learning {
namespace {

/// Leaves room in single precision for sums.
constexpr double kLargestMeasure = 1e20;

const Reached* first_from(Span<const Reached> row, Entity entity) {
  return std::partition_point(row.begin(), row.end(),
                              [&](const Reached& each) { return each.entity < entity; });
}

}  // namespace

Relation::Relation(const Communicator& comm, Span<const Entity> from, Span<const Entity> to,
                   Span<const double> measure)
    : comm_(comm), finder_(from_) {
  struct Row {
    Entity source;
    Entity target;
    double value;
  };
  Buffer<Row> rows;
  rows.reserve(from.size());
  for (std::size_t row = 0; row < from.size(); ++row) {
    const double value = measure.empty() ? 0 : std::clamp(measure[row], -kLargestMeasure, kLargestMeasure);
    if (from[row] != kNoEntity && to[row] != kNoEntity && !std::isnan(value))
      rows.push_back({from[row], to[row], value});
  }
  const bool measured = comm.any(!measure.empty());
  rows = links::deliver(comm, std::move(rows));
  std::sort(rows.begin(), rows.end(), [](const Row& a, const Row& b) {
    return std::tie(a.source, a.target, a.value) < std::tie(b.source, b.target, b.value);
  });
  std::uint64_t squares = 0;
  for (std::size_t first = 0, last = 0; first < rows.size(); first = last) {
    const std::size_t start = to_.items.size();
    for (; last < rows.size() && rows[last].source == rows[first].source; ++last) {
      if (last == first || rows[last].target != rows[last - 1].target)
        to_.items.push_back({rows[last].target, {}});
      const auto value = static_cast<float>(rows[last].value);
      to_.items.back().tally += measured ? Tally{1, value, value, value} : Tally{1};
    }
    from_.push_back(rows[first].source);
    rows_.push_back(static_cast<float>(last - first));
    to_.ends.push_back(to_.items.size());
    squares += (to_.items.size() - start) * (to_.items.size() - start);
  }
  finder_ = links::VertexFinder(from_);
  const auto entries = static_cast<double>(comm.sum<std::uint64_t>(to_.items.size()));
  fan_out_ = static_cast<double>(comm.sum(squares)) / std::max(entries, 1.0);
}

Span<const Reached> Relation::local_row(Entity from) const {
  const LocalId place = finder_(from);
  return place == links::kAbsent ? Span<const Reached>() : to_[place];
}

Buffer<Relation::Size> Relation::sizes(Span<const Entity> from) const {
  return links::ask(
      comm_, from.size(), [&](std::size_t item) { return from[item]; },
      [&](Entity entity) {
        const LocalId place = finder_(entity);
        return place == links::kAbsent ? Size{0, 0}
                                       : Size{static_cast<float>(to_[place].size()), rows_[place]};
      });
}

Buffer<Tally> Relation::between(const links::Pairs& pairs) const {
  return links::ask(
      comm_, pairs.size(), [&](std::size_t pair) { return pairs[pair]; },
      [&](links::Pair pair) {
        const Span<const Reached> row = local_row(pair.source);
        const Reached* found = first_from(row, pair.target);
        return found != row.end() && found->entity == pair.target ? found->tally : Tally{};
      });
}

ReachedLists Relation::local_rows(const links::Pairs& ranges) const {
  Buffer<Entity> sources(ranges.size());
  std::transform(ranges.begin(), ranges.end(), sources.begin(),
                 [](links::Pair range) { return range.source; });
  Buffer<LocalId> places;
  finder_.find_all(sources, places);
  std::vector<Span<const Reached>> rows(ranges.size());
  for (std::size_t range = 0; range < ranges.size(); ++range) {
    if (places[range] != links::kAbsent) rows[range] = to_[places[range]];
  }
  constexpr std::size_t kAhead = 8;
  ReachedLists lists;
  lists.items.reserve(std::accumulate(rows.begin(), rows.end(), std::size_t{0},
                                      [](std::size_t sum, auto row) { return sum + row.size(); }));
  lists.ends.resize(ranges.size());
  for (std::size_t range = 0; range < ranges.size(); ++range) {
    if (range + kAhead < rows.size()) __builtin_prefetch(rows[range + kAhead].data());
    const Span<const Reached> row = rows[range];
    const auto is_beyond = [&](const Reached& item) { return item.entity >= ranges[range].target; };
    lists.items.insert(lists.items.end(), row.begin(), std::find_if(row.begin(), row.end(), is_beyond));
    lists.ends[range] = lists.items.size();
  }
  return lists;
}

ReachedLists Relation::fetch(const links::Pairs& ranges) const {
  if (comm_.size() == 1) return local_rows(ranges);
  const auto home = [&](std::size_t range) { return home_rank(ranges[range].source, comm_.size()); };
  const Router router(comm_, ranges.size(), home);
  const links::Pairs asked = router.send(ranges);
  const ReachedLists served = local_rows(asked);
  Buffer<std::uint64_t> lengths(asked.size());
  std::vector<std::uint64_t> shares(static_cast<std::size_t>(comm_.size()));
  for (std::size_t range = 0, rank = 0; range < asked.size(); ++range) {
    while (range == router.receive_starts()[rank + 1]) ++rank;
    shares[rank] += lengths[range] = served[range].size();
  }
  const Exchange exchange(comm_, shares);
  Buffer<Reached> arrived(exchange.received());
  exchange.forward(served.items.data(), arrived.data());
  lengths = router.reply(lengths);
  ReachedLists lists;
  lists.items.reserve(arrived.size());
  std::vector<std::uint64_t> next = exchange.receive_starts();
  for (std::size_t range = 0; range < ranges.size(); ++range) {
    std::uint64_t& place = next[static_cast<std::size_t>(home(range))];
    lists.items.insert(lists.items.end(), arrived.data() + place, arrived.data() + place + lengths[range]);
    lists.ends.push_back(lists.items.size());
    place += lengths[range];
  }
  return lists;
}

}  // namespace residua::learning

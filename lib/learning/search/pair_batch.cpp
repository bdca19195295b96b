#include "learning/search/pair_batch.hpp"

#include <cmath>
#include <numeric>
#include <unordered_map>

#include "core/merging.hpp"
#include "graph/id_index.hpp"

namespace residua::learning {
namespace {

constexpr std::size_t kMostItemsKept = 1 << 21;
/// The items between a prefetch and its use.
constexpr std::size_t kAhead = 6;
/// Of the lighter ends of pairs, read at once to find what the ends share.
constexpr double kRowsPerRun = 1 << 20;

Entity bound_of(double rate) { return rate >= 1 ? kNoEntity : static_cast<Entity>(rate * 0x1p64); }

/// Undoes sampling at this rate.
Tally scaled_up(const Tally& tally, double rate) { return tally * Tally{static_cast<float>(1 / rate)}; }

Tally shared_rows(Span<const Reached> first, Span<const Reached> second) {
  Tally rows;
  for (const Reached *a = first.begin(), *b = second.begin(); a != first.end() && b != second.end();) {
    const Entity left = a->entity;
    const Entity right = b->entity;
    if (left == right) rows += a->tally * b->tally;
    a += left <= right ? 1 : 0;
    b += right <= left ? 1 : 0;
  }
  return rows;
}

/// Orders the items of a list by their entities, and adds up those of each. Entities are hashes, so buckets
/// by their size leave little to sort.
class Merger {
 public:
  void append(const std::vector<Reached>& found, Buffer<Reached>& items) {
    Entity top = 0;
    for (const Reached& item : found) top = std::max(top, item.entity);
    int shift = 0;
    while (shift < 63 && top >> shift > 2 * found.size()) ++shift;
    starts_.assign((top >> shift) + 2, 0);
    for (const Reached& item : found) ++starts_[(item.entity >> shift) + 1];
    std::partial_sum(starts_.begin(), starts_.end(), starts_.begin());
    order_.resize(found.size());
    for (const Reached& item : found) order_[starts_[item.entity >> shift]++] = &item;
    const std::size_t first = items.size();
    for (const Reached* item : order_) {
      std::size_t place = items.size();
      while (place > first && items[place - 1].entity > item->entity) --place;
      if (place > first && items[place - 1].entity == item->entity) {
        items[place - 1].tally += item->tally;
      } else {
        items.insert(items.begin() + static_cast<std::ptrdiff_t>(place), *item);
      }
    }
  }

 private:
  std::vector<std::uint32_t> starts_;
  std::vector<const Reached*> order_;
};

/// The hidden rows of a step that start at an entity.
template <class Hidden>
Span<const Hidden> hidden_from(Span<const Hidden> hidden, Step step, Entity entity) {
  if (hidden.empty()) return hidden;
  step.measure = 0;
  const auto range = std::equal_range(
      hidden.begin(), hidden.end(), Hidden{0, step, {entity, 0}, 0}, [](const Hidden& a, const Hidden& b) {
        return std::tie(a.step, a.row.source) < std::tie(b.step, b.row.source);
      });
  return {range.first, static_cast<std::size_t>(range.second - range.first)};
}

template <class Hidden>
bool leads_to(Span<const Hidden> hidden, Entity entity) {
  const Hidden* found = std::partition_point(hidden.begin(), hidden.end(),
                                             [&](const Hidden& each) { return each.row.target < entity; });
  return found != hidden.end() && found->row.target == entity;
}

float value_of(const Tally& tally, Aggregate aggregate) {
  if (!(tally.count > 0)) return 0;
  if (aggregate == Aggregate::exists) return 1;
  const std::array values = {tally.count, 1.0F,          tally.sum, tally.sum / tally.count,
                             tally.least, tally.greatest};
  const float value = values[static_cast<std::size_t>(aggregate)];
  return std::copysign(std::log1p(std::fmin(std::abs(value), std::numeric_limits<float>::max())), value);
}

}  // namespace

void PairBatch::Reach::number() {
  if (numbers.size() == lists.items.size()) return;
  Buffer<Entity> all(lists.items.size());
  std::transform(lists.items.begin(), lists.items.end(), all.begin(),
                 [](const Reached& item) { return item.entity; });
  IdIndex index({all});
  entities = index.distinct();
  index.number(entities);
  numbers.resize(all.size());
  std::transform(all.begin(), all.end(), numbers.begin(), [&](Entity entity) { return index[entity]; });
}

PairBatch::PairBatch(Database& database, const std::vector<Chain>& echoes, Span<const links::Pair> pairs)
    : database_(database), unordered_(database.schema().unordered()), ends_(pairs.size()) {
  for (const links::Pair pair : pairs)
    pairs_.push_back({vertex_entity(pair.source), vertex_entity(pair.target)});
  Buffer<std::size_t> all(pairs.size());
  std::iota(all.begin(), all.end(), 0);
  hide({0, 0, 1}, pairs_, all);
  for (const Chain& echo : echoes) echo.size() == 1 ? hide(echo[0], pairs_, all) : hide_shared(echo);
  std::sort(hidden_.begin(), hidden_.end(),
            [](const Hidden& a, const Hidden& b) { return a.key() < b.key(); });
  const auto same = [](const Hidden& a, const Hidden& b) { return a.key() == b.key(); };
  hidden_.erase(std::unique(hidden_.begin(), hidden_.end(), same), hidden_.end());
  plant_roots();
}

void PairBatch::hide(Step step, const links::Pairs& rows, const Buffer<std::size_t>& pairs) {
  const Buffer<Tally> found = database_.relation(step).between(rows);
  for (std::size_t row = 0; row < rows.size(); ++row) {
    if (found[row].count == 0) continue;
    hidden_.push_back({pairs[row], step, rows[row], found[row].count});
    hidden_.push_back(
        {pairs[row], database_.schema().reversed(step), rows[row].reversed(), found[row].count});
  }
}

void PairBatch::hide_shared(const Chain& echo) {
  const std::array steps = {echo[0], database_.schema().reversed(echo[1])};
  std::array<Buffer<Entity>, 2> ends;
  for (const links::Pair pair : pairs_) {
    ends[0].push_back(pair.source);
    ends[1].push_back(pair.target);
  }
  const std::array sizes = {database_.relation(steps[0]).sizes(ends[0]),
                            database_.relation(steps[1]).sizes(ends[1])};
  for (const std::size_t light : {0U, 1U}) {
    const std::size_t heavy = 1 - light;
    const auto cost = [&](std::size_t pair) {
      return (sizes[1][pair].entities < sizes[0][pair].entities) == (light == 1) ? sizes[light][pair].entities
                                                                                 : 0;
    };
    for_each_run(database_.comm(), pairs_.size(), kRowsPerRun, cost,
                 [&](std::size_t first, std::size_t last) {
                   links::Pairs ranges;
                   for (std::size_t pair = first; pair < last; ++pair)
                     ranges.push_back({ends[light][pair], cost(pair) > 0 ? kNoEntity : 0});
                   const ReachedLists lists = database_.relation(steps[light]).fetch(ranges);
                   links::Pairs rows;
                   Buffer<std::size_t> owners;
                   for (std::size_t pair = first; pair < last; ++pair) {
                     for (const Reached& item : lists[pair - first])
                       rows.push_back({ends[heavy][pair], item.entity});
                     owners.resize(rows.size(), pair);
                   }
                   const std::size_t before = hidden_.size();
                   hide(steps[heavy], rows, owners);
                   rows.clear();
                   owners.clear();
                   for (std::size_t shared = before; shared < hidden_.size(); shared += 2) {
                     rows.push_back({ends[light][hidden_[shared].pair], hidden_[shared].row.target});
                     owners.push_back(hidden_[shared].pair);
                   }
                   hide(steps[light], rows, owners);
                 });
  }
}

void PairBatch::plant_roots() {
  std::array<std::unordered_map<Entity, std::size_t>, 2> shared;
  for (std::size_t pair = 0, first = 0, last = 0; pair < pairs_.size(); ++pair, first = last) {
    while (last < hidden_.size() && hidden_[last].pair == pair) ++last;
    for (const std::size_t end : {0U, 1U}) {
      const std::size_t side = unordered_ ? 0 : end;
      const Entity vertex = end == 0 ? pairs_[pair].source : pairs_[pair].target;
      const std::size_t next = roots_[side].size();
      ends_[pair][end] = last > first ? next : shared[side].emplace(vertex, next).first->second;
      if (ends_[pair][end] == next) roots_[side].push_back({vertex, {hidden_.data() + first, last - first}});
    }
  }
}

std::shared_ptr<PairBatch::Reach> PairBatch::reach(bool target, const Chain& chain) {
  const std::pair key(target && !unordered_, chain);
  if (const auto found = kept_.find(key); found != kept_.end()) return found->second;
  Reach result;
  if (chain.empty()) {
    for (const Root& root : roots(target)) {
      result.lists.items.push_back({root.vertex, {1}});
      result.lists.ends.push_back(result.lists.items.size());
      result.rates.push_back(1);
    }
  } else {
    result = follow(target, *reach(target, {chain.begin(), chain.end() - 1}), chain.back());
  }
  if (database_.comm().any(items_kept_ > kMostItemsKept)) {
    kept_.clear();
    items_kept_ = 0;
  }
  items_kept_ += result.lists.items.size();
  return kept_[key] = std::make_shared<Reach>(std::move(result));
}

// The size of the next step from each item, without the hidden rows.
Buffer<Relation::Size> PairBatch::look_ahead(bool target, Reach& from, Step step) {
  from.number();
  // The rows without the measure count too, as they do among the hidden ones.
  step.measure = 0;
  const Buffer<Relation::Size> by_entity = database_.relation(step).sizes(from.entities);
  Buffer<Relation::Size> sizes(from.numbers.size());
  for (std::size_t root = 0, item = 0; root < from.rates.size(); ++root) {
    for (; item < from.lists.ends[root]; ++item) {
      Relation::Size& size = sizes[item] = by_entity[from.numbers[item]];
      for (const Hidden& row : hidden_from(roots(target)[root].hidden, step, from.lists.items[item].entity))
        size = {size.entities - 1, size.rows - row.count};
    }
  }
  return sizes;
}

PairBatch::Reach PairBatch::follow(bool target, Reach& from, Step step) {
  const Buffer<Relation::Size> sizes = look_ahead(target, from, step);
  Reach result;
  links::Pairs ranges;
  double expected = 0;
  for (const Entity entity : from.entities) ranges.push_back({entity, 0});
  for (std::size_t root = 0, first = 0; root < from.rates.size(); first = from.lists.ends[root++]) {
    const std::size_t last = from.lists.ends[root];
    double rows = 0;
    for (std::size_t item = first; item < last; ++item) rows += sizes[item].entities;
    const double allowed = kRowsRead + 2 * static_cast<double>(last - first);
    result.rates.push_back(allowed / std::max(rows, allowed));
    expected += std::min(rows, allowed);
    for (std::size_t item = first; item < last; ++item) {
      Entity& bound = ranges[from.numbers[item]].target;
      bound = std::max(bound, bound_of(result.rates.back()));
    }
  }
  const ReachedLists rows = database_.relation(step).fetch(ranges);
  std::vector<Reached> found;
  Merger merger;
  Buffer<Reached>& items = result.lists.items;
  items.reserve(static_cast<std::size_t>(1.1 * expected));
  for (std::size_t root = 0, item = 0; root < from.rates.size(); ++root) {
    const Entity bound = bound_of(result.rates[root]);
    found.clear();
    for (; item < from.lists.ends[root]; ++item) {
      if (item + 2 * kAhead < sizes.size()) {
        __builtin_prefetch(&rows.ends[from.numbers[item + 2 * kAhead]]);
        __builtin_prefetch(rows[from.numbers[item + kAhead]].data());
      }
      const Tally way = scaled_up(from.lists.items[item].tally, from.rates[root]);
      const Span<const Hidden> hidden =
          hidden_from(roots(target)[root].hidden, step, from.lists.items[item].entity);
      for (const Reached& next : rows[from.numbers[item]]) {
        if (next.entity >= bound) break;
        if (leads_to(hidden, next.entity)) continue;
        Reached& added = found.emplace_back();
        added.entity = next.entity;
        added.tally = way * next.tally;
      }
    }
    merger.append(found, items);
    result.lists.ends.push_back(items.size());
  }
  return result;
}

Buffer<Tally> PairBatch::tallies_by_root(const Join& join) {
  const Step last = join.chain.back();
  const bool follows_last = join.ending == Join::Ending::anywhere && last.measure != 0;
  const std::shared_ptr<Reach> from =
      reach(join.from_target, {join.chain.begin(), join.chain.end() - (follows_last ? 0 : 1)});
  Buffer<Tally> to_constant;
  Buffer<Relation::Size> sizes;
  if (join.ending == Join::Ending::at_constant) {
    from->number();
    links::Pairs rows;
    for (const Entity entity : from->entities) rows.push_back({entity, join.constant});
    to_constant = database_.relation(last).between(rows);
  } else if (!follows_last) {
    sizes = look_ahead(join.from_target, *from, last);
  }
  Buffer<Tally> totals(from->rates.size(), Tally{});
  for (std::size_t root = 0, item = 0; root < totals.size(); ++root) {
    for (; item < from->lists.ends[root]; ++item) {
      const Reached& way = from->lists.items[item];
      if (join.ending != Join::Ending::at_constant) {
        totals[root] += way.tally * Tally{follows_last ? 1 : sizes[item].rows};
      } else if (!leads_to(hidden_from(roots(join.from_target)[root].hidden, last, way.entity),
                           join.constant)) {
        totals[root] += way.tally * to_constant[from->numbers[item]];
      }
    }
    totals[root] = scaled_up(totals[root], from->rates[root]);
  }
  return totals;
}

std::ptrdiff_t PairBatch::meeting_place(const Chain& chain) {
  std::vector<double> work(chain.size() + 1, 0);
  double forward = 1;
  double backward = 1;
  for (std::size_t steps = 1; steps <= chain.size(); ++steps) {
    work[steps] += forward *= database_.relation(chain[steps - 1]).fan_out();
    const std::size_t place = chain.size() - steps;
    work[place] += backward *= database_.relation(database_.schema().reversed(chain[place])).fan_out();
  }
  return std::min_element(work.begin(), work.end()) - work.begin();
}

Buffer<Tally> PairBatch::tallies(const Join& join) {
  const std::size_t count = ends_.size();
  Buffer<Tally> all(unordered_ ? 2 * count : count);
  const auto root_for = [&](std::size_t place, bool target) {
    return place < count ? root_of(place, target) : root_of(place - count, !target);
  };
  if (join.ending != Join::Ending::at_target) {
    const Buffer<Tally> totals = tallies_by_root(join);
    for (std::size_t place = 0; place < all.size(); ++place)
      all[place] = totals[root_for(place, join.from_target)];
    return all;
  }
  const auto middle = join.chain.begin() + meeting_place(join.chain);
  const std::shared_ptr<const Reach> out = reach(false, {join.chain.begin(), middle});
  const std::shared_ptr<const Reach> in =
      reach(true, database_.schema().reversed(Chain(middle, join.chain.end())));
  for (std::size_t place = 0; place < all.size(); ++place) {
    const std::size_t source = root_for(place, false);
    const std::size_t target = root_for(place, true);
    all[place] = scaled_up(shared_rows(out->lists[source], in->lists[target]),
                           std::min(out->rates[source], in->rates[target]));
  }
  return all;
}

std::vector<Buffer<float>> join_values(Database& database, const std::vector<Chain>& echoes,
                                       const std::vector<JoinFeature>& features,
                                       Span<const links::Pair> pairs) {
  std::vector<Buffer<float>> columns(features.size(), Buffer<float>(pairs.size()));
  const bool unordered = database.schema().unordered();
  const auto run = [&](std::size_t first, std::size_t last) {
    PairBatch batch(database, echoes, pairs.subspan(first, last - first));
    const std::size_t count = last - first;
    Buffer<Tally> tallies;
    for (std::size_t index = 0; index < features.size(); ++index) {
      const JoinFeature& feature = features[index];
      if (index == 0 || feature.join.key() != features[index - 1].join.key())
        tallies = batch.tallies(feature.join);
      for (std::size_t pair = 0; pair < count; ++pair) {
        const float value = value_of(tallies[pair], feature.aggregate);
        columns[index][first + pair] =
            unordered ? (value + value_of(tallies[count + pair], feature.aggregate)) / 2 : value;
      }
    }
  };
  if (!features.empty())
    for_each_run(
        database.comm(), pairs.size(), PairBatch::kMostPairs, [](std::size_t) { return 1; }, run);
  return columns;
}

}  // namespace residua::learning

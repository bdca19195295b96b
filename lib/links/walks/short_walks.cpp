#include "links/walks/short_walks.hpp"

#include <fmt/core.h>

#include <cmath>
#include <limits>
#include <utility>

#include "links/walks/link_walks.hpp"

namespace residua::links {
namespace {

/// Entries of the lighter ends' rows in one round. Their steps then stay in cache.
constexpr double kEntriesPerRound = 1 << 15;

/// A round has an entry for every so many walks of its first anchor, if that has the tasks.
constexpr double kWalksPerEntry = 4;

constexpr std::size_t kTurnsAhead = 3;

constexpr double kFirstSamples = 512;

/// A sample must be this many times smaller than the whole to be worth its cost.
constexpr double kLeastSaving = 4;

/// With fewer meetings, the standard error itself is not to be trusted.
constexpr double kFewestMeetings = 30;

/// With fewer than this, the walks that meet are few enough to be remembered.
constexpr double kSeldom = 4;
constexpr std::uint64_t kShortestRemembered = 256;

float if_worthwhile(double samples, double walks) {
  return kLeastSaving * samples < walks ? static_cast<float>(samples) : 0;
}

}  // namespace

ShortWalks::ShortWalks(const Network& network, Damping damping, const ScoreOptions& options)
    : network_(network),
      damping_(damping),
      options_(options),
      walks_(network, damping.factors(network)),
      end_factors_(walks_.ends()),
      sums_(walks_.ends()) {
  for (LocalId end = 0; end < walks_.ends(); ++end) {
    end_factors_[end] = damping.at(network.whole_strength(walks_.vertex_of(end)));
  }
}

Scores ShortWalks::sum(const Pairs& pairs, OwnLink own, std::size_t length) {
  std::optional<Scores> of_links;
  if (length == kLongest) of_links = sum_link_walks(network_, walks_, damping_, pairs, own, options_);
  if (!of_links) return sum_by_pair(pairs, own, length);
  Scores scores = std::move(*of_links);
  const auto is_open = [&](std::size_t pair) { return std::isnan(scores[pair].value); };
  const Scores rest = sum_by_pair(select_pairs(pairs, is_open), own, length);
  for (std::size_t pair = 0, next = 0; pair < pairs.size(); ++pair) {
    if (is_open(pair)) scores[pair] = rest[next++];
  }
  return scores;
}

Scores ShortWalks::sum_by_pair(const Pairs& pairs, OwnLink own, std::size_t length) {
  if (!network_.comm().any(!pairs.empty())) return {};
  own_ = own;
  length_ = length;
  choose_hubs(pairs.size());
  const AnchoredPairs anchored(network_, pairs, *loads_);
  Buffer<Task> tasks = plan(anchored);
  if (!hubs_.ids.empty() && length > 1) {
    Pairs planned(tasks.size());
    for (std::size_t task = 0; task < tasks.size(); ++task) planned[task] = tasks[task].pair;
    const Buffer<HubPart> parts = sum_hub_walks(network_, walks_, damping_, hubs_, planned, own, length);
    hub_parts_.resize(anchored.arrivals());
    for (std::size_t task = 0; task < tasks.size(); ++task) hub_parts_[tasks[task].place] = parts[task];
  }
  Scores scores(anchored.arrivals(), Score{0, 0});
  while (network_.comm().any(!tasks.empty())) tasks = run_pass(tasks, scores);
  release(hub_parts_);
  return anchored.send_back(std::move(scores));
}

// The busiest vertices come first, so as many hubs as before are the same ones.
void ShortWalks::choose_hubs(std::size_t pairs) {
  const double starts = 2 * network_.comm().sum(static_cast<double>(pairs));
  const std::size_t before = hubs_.ids.size();
  hubs_ = find_hubs(network_, walks_, starts, std::numeric_limits<std::size_t>::max());
  if (loads_ && hubs_.ids.size() == before) return;
  loads_ = network_.walk_counts(2, hubs_.degree);
}

Buffer<ShortWalks::Task> ShortWalks::plan(const AnchoredPairs& anchored) {
  struct Size {
    float load;
    float longer;  ///< The walks of two steps.
    LocalId degree;
  };
  const Buffer<AnchoredPairs::Item>& items = anchored.items();
  const Buffer<Size> sizes = ask(
      network_.comm(), items.size(), [&](std::size_t item) { return items[item].other; },
      [&](VertexId id) {
        const LocalId vertex = network_.find_owned(id);
        return Size{static_cast<float>((*loads_)[vertex]),
                    static_cast<float>((*loads_)[vertex] - network_.degree(vertex)),
                    network_.whole_degree(vertex)};
      });
  double work = 0;
  for (const Size size : sizes) work += size.load;
  const bool samples =
      network_.comm().sum(work) > options_.exact_work && options_.error > 0 && length_ == kLongest;
  Buffer<Task> tasks(items.size());
  for (std::size_t item = 0; item < items.size(); ++item) {
    const auto [load, longer, degree] = sizes[item];
    tasks[item] = {{network_.id(items[item].anchor), items[item].other},
                   items[item].place,
                   degree,
                   load,
                   samples ? if_worthwhile(kFirstSamples, longer) : 0,
                   0};
  }
  if (samples) weigh_samples(tasks);
  return tasks;
}

void ShortWalks::weigh_samples(Buffer<Task>& tasks) {
  if (!sample_) sample_.emplace(network_, walks_, options_.seed);
  const auto mass_through = [&](LocalId vertex) {
    if (walks_.end_of(vertex) < hubs_.ends) return 0.0;
    return walks_.factor_of(vertex) * network_.degree(network_.onward_vertex(vertex));
  };
  const Buffer<double> by_vertex = network_.sum_over_neighbours(network_.by_owned(mass_through), true);
  const Buffer<double> masses = ask(
      network_.comm(), tasks.size(), [&](std::size_t task) { return tasks[task].pair.target; },
      [&](VertexId id) { return by_vertex[network_.find_owned(id)]; });
  for (std::size_t task = 0; task < tasks.size(); ++task) tasks[task].mass = masses[task];
}

// No more than the task's own if those were enough, and infinite if only a count will do.
double ShortWalks::samples_needed(const Task& task, const Part& part) const {
  if (part.meetings < kSeldom) return kInfinity;
  const double shortfall = std::max(kFewestMeetings / part.meetings,
                                    std::pow(std::sqrt(part.variance) / (options_.error * part.sum), 2));
  // A power of two, so that rounding cannot make the sample depend on the rank count.
  return shortfall <= 1 ? 0 : task.samples * std::exp2(std::ceil(std::log2(1.5 * shortfall)));
}

// Returns the tasks whose sample was too small.
Buffer<ShortWalks::Task> ShortWalks::run_pass(const Buffer<Task>& tasks, Scores& scores) {
  const Communicator& comm = network_.comm();
  Buffer<Task> again;
  for (std::size_t first = 0, last = 0; comm.any(first < tasks.size()); first = last) {
    options_.progress.status("following walks",
                             fmt::format("{}% of the pairs", 100 * first / (tasks.size() + 1)));
    last = end_of_round(tasks, first);
    const std::vector<Part> parts = run_round({tasks.data() + first, last - first});
    for (std::size_t index = first; index < last; ++index) {
      Part part = parts[index - first];
      const Task& task = tasks[index];
      if (!hub_parts_.empty())
        part.sum += hub_parts_[task.place].sum + hub_parts_[task.place].gain * part.two_steps;
      scores[task.place] = {part.sum, std::sqrt(part.variance)};
      const double needed = task.samples > 0 ? samples_needed(task, part) : 0;
      if (needed > task.samples) again.emplace_back(task).samples = if_worthwhile(needed, task.walks);
    }
  }
  return again;
}

// A round's task t has the rank's query 2t + 1, and its anchor, if that is a new one, query 2t.
std::uint32_t ShortWalks::queries_per_rank() const {
  return 2 * ((std::uint32_t{1} << 30) / static_cast<std::uint32_t>(network_.comm().size()));
}

// An anchor's sums are made again in each round that it has tasks in, so a busy one gets longer rounds.
std::size_t ShortWalks::end_of_round(const Buffer<Task>& tasks, std::size_t first) const {
  if (first == tasks.size()) return first;
  const VertexId anchor = tasks[first].pair.source;
  const double load = (*loads_)[network_.find_owned(anchor)];
  const std::size_t most = std::min<std::size_t>(tasks.size(), first + queries_per_rank() / 2);
  std::size_t last = first;
  for (double entries = 0; last < most; entries += tasks[last++].other_degree) {
    if (entries >= kEntriesPerRound &&
        (tasks[last].pair.source != anchor || kWalksPerEntry * entries >= load))
      break;
  }
  return last;
}

std::vector<ShortWalks::Part> ShortWalks::run_round(Span<const Task> tasks) {
  const Communicator& comm = network_.comm();
  const std::uint32_t first_query = queries_per_rank() * static_cast<std::uint32_t>(comm.rank());
  Buffer<TwoSteps::Query> starts;
  Buffer<Turn> own_turns(tasks.size());
  for (std::uint32_t task = 0, anchor_query = 0; task < tasks.size(); ++task) {
    const Pair pair = tasks[task].pair;
    if (task == 0 || pair.source != tasks[task - 1].pair.source) {
      anchor_query = first_query + 2 * task;
      starts.push_back({pair.source, anchor_query, length_ > 1});
    }
    starts.push_back({pair.target, first_query + 2 * task + 1, length_ == kLongest});
    own_turns[task] = {tasks[task], network_.weight_of(pair), anchor_query};
  }
  const std::vector<TwoSteps::Arrival> arrivals = walks_.follow_own(std::move(starts), hubs_.ends, steps_);

  Buffer<std::uint32_t> heard;
  for (const TwoSteps::Arrival& arrival : arrivals) {
    if (arrival.query % 2 == 1) heard.push_back(arrival.query);
  }
  const Router router(comm, heard.size(), [&](std::size_t item) { return heard[item] / queries_per_rank(); });
  const Buffer<std::uint32_t> asked = router.send(heard);
  Buffer<Turn> turns(asked.size());
  for (std::size_t item = 0; item < asked.size(); ++item)
    turns[item] = own_turns[(asked[item] - first_query) / 2];
  turns = router.reply(turns);

  // Where an anchor has no walks, its tasks meet nothing.
  Buffer<Part> parts;
  std::optional<std::uint32_t> anchor_query;
  for (const auto& [query, steps] : arrivals) {
    if (query % 2 == 0) {
      move_anchor(steps);
      anchor_query = query;
      continue;
    }
    const VertexId later = turns[std::min(parts.size() + kTurnsAhead, turns.size() - 1)].pair.target;
    for (const VertexId role : {later, network_.onward(later)})
      __builtin_prefetch(walks_.entry_ends() + walks_.step_from(role, 1).first);
    const Turn& turn = turns[parts.size()];
    if (std::exchange(anchor_query, turn.anchor_query) != turn.anchor_query) move_anchor({});
    parts.push_back(meet(turn, steps));
  }
  parts = router.send(parts);
  std::vector<Part> totals(tasks.size());
  for (std::size_t item = 0; item < asked.size(); ++item)
    totals[(asked[item] - first_query) / 2] += parts[item];
  return totals;
}

void ShortWalks::move_anchor(Share row) {
  sums_.clear();
  if (!remembered_.empty()) release(remembered_);
  meetings_.clear();
  for (std::uint64_t entry = row.first; entry < row.last; ++entry) {
    walks_.prefetch_after(steps_, entry);
    const double value = steps_[entry].value;
    walks_.for_each_end(steps_[entry], [&](LocalId end, double weight) { sums_.add(end, value * weight); });
  }
  for (const LocalId end : sums_.touched()) sums_[end] *= end_factors_[end];
}

// Takes out the anchor's walks that start with the link. A sum that had no other term was rounded just as
// this one is, so it becomes exactly 0.
void ShortWalks::leave_out(const Turn& task) {
  const Pair pair = task.pair;
  const double weight = task.weight;
  TwoSteps::Step over_link = walks_.step_from(network_.onward(pair.target), weight);
  if (task.other_degree > hubs_.degree) over_link.last = over_link.first;
  walks_.for_each_end(over_link, [&](LocalId end, double second) {
    changed_.emplace_back(end, sums_[end]);
    sums_[end] = std::max(0.0, sums_[end] - over_link.value * second * end_factors_[end]);
  });
  if (!damping_.by_strength) return;
  for (const VertexId id : {pair.source, pair.target}) {
    const LocalId vertex = network_.find_owned(id);
    if (vertex == kAbsent) continue;
    const LocalId end = walks_.end_of(vertex);
    changed_.emplace_back(end, sums_[end]);
    sums_[end] *= damping_.at(network_.whole_strength(vertex) - weight) / end_factors_[end];
  }
}

double ShortWalks::sum_at_ends(const TwoSteps::Step& step) {
  double sum = 0;
  walks_.for_each_end(step, [&](LocalId end, double weight) { sum += sums_[end] * weight; });
  return sum;
}

ShortWalks::Part ShortWalks::meet(const Turn& task, Share row) {
  const Pair pair = task.pair;
  const bool left_out = own_ == OwnLink::left_out && task.weight > 0;

  Part part;
  if (const LocalId other = network_.find_owned(pair.target); other != kAbsent) {
    const LocalId end = walks_.end_of(other);
    part.two_steps = length_ >= 2 ? sums_[end] / end_factors_[end] : 0;
    part.sum = (left_out ? 0 : task.weight) + part.two_steps;
  }
  if (length_ < 3) return part;
  if (left_out) {
    const TwoSteps::Step back = walks_.step_from(network_.onward(pair.source), 1);
    for (std::uint64_t index = row.first; index < row.last; ++index) {
      if (steps_[index].first == back.first && steps_[index].last == back.last)
        steps_[index].last = back.first;
    }
  }
  if (sample_ && task.samples == 0 && length_ == kLongest) remember_meetings(row);
  if (left_out) leave_out(task);
  const LocalId anchor = left_out ? network_.find_owned(pair.source) : kAbsent;
  const LocalId barred = anchor == kAbsent ? kAbsent : walks_.end_of(anchor);
  walks_.for_each_end(walks_.step_from(pair.target, 1), [&](LocalId end, double last) {
    part.sum += end == barred || end < hubs_.ends ? 0 : sums_[end] * last;
  });
  if (task.samples > 0) {
    sample_longest(row, task.samples / task.mass, part);
  } else if (length_ == kLongest) {
    part.sum += sum_longest(row);
  }
  for (; !changed_.empty(); changed_.pop_back()) sums_[changed_.back().first] = changed_.back().second;
  return part;
}

// Leaving a link out makes no sum positive, so what is remembered before that serves all the anchor's tasks.
void ShortWalks::remember_meetings(Share row) {
  for (std::uint64_t index = row.first; index < row.last; ++index) {
    const TwoSteps::Step& step = steps_[index];
    if (step.last - step.first < kShortestRemembered || remembered_.count(step.first) > 0) continue;
    const std::uint64_t first = meetings_.size();
    walks_.for_each_end(step, [&](LocalId end, double weight) {
      if (sums_[end] > 0) meetings_.emplace_back(end, weight);
    });
    remembered_[step.first] = {first, meetings_.size()};
  }
}

double ShortWalks::sum_longest(Share row) {
  double sum = 0;
  for (std::uint64_t index = row.first; index < row.last; ++index) {
    walks_.prefetch_after(steps_, index);
    const TwoSteps::Step& step = steps_[index];
    if (!sample_ || step.last - step.first < kShortestRemembered) {
      sum += step.value * sum_at_ends(step);
      continue;
    }
    const Share known = remembered_.at(step.first);
    for (std::uint64_t place = known.first; place < known.last; ++place) {
      sum += step.value * sums_[meetings_[place].first] * meetings_[place].second;
    }
  }
  return sum;
}

// The Horvitz-Thompson estimate, and that of its variance. A walk is drawn in proportion to its step's value.
void ShortWalks::sample_longest(Share row, double rate, Part& part) {
  constexpr std::uint64_t kLookAhead = 12;
  for (std::uint64_t index = row.first; index < row.last; ++index) {
    sample_->prefetch(steps_[std::min(index + kLookAhead, row.last - 1)]);
    const TwoSteps::Step& step = steps_[index];
    const double chance = std::min(1.0, rate * step.value);
    sample_->for_each_end(step, chance, [&](LocalId end, double weight) {
      const double stands_for = step.value * weight * sums_[end] / chance;
      part.sum += stands_for;
      part.variance += (1 - chance) * stands_for * stands_for;
      part.meetings += stands_for > 0 ? 1 : 0;
    });
  }
}

}  // namespace residua::links

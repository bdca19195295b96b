#include "links/short_walks.hpp"

#include <fmt/core.h>

#include <cmath>
#include <utility>

namespace residua::links {
namespace {

/// Entries of the lighter ends' rows in one round. Their steps then stay in cache.
constexpr std::uint64_t kEntriesPerRound = 1 << 15;

/// A pair's first sample has at most about this many walks from its lighter end.
constexpr double kSampledWalks = 2048;

/// With fewer middles, the standard error itself is not to be trusted.
constexpr double kFewestMiddles = 30;

}  // namespace

ShortWalks::ShortWalks(const Network& network, Damping damping, const ScoreOptions& options)
    : network_(network),
      damping_(damping),
      options_(options),
      walks_(network, damping.factors(network), options.seed),
      loads_(network.walk_counts(2)),
      end_factors_(walks_.ends()),
      sums_(walks_.ends()),
      sampled_(walks_.sample_size(1)) {
  for (LocalId end = 0; end < walks_.ends(); ++end) {
    end_factors_[end] = damping.at(network.whole_strength(walks_.vertex_of(end)));
  }
}

Scores ShortWalks::sum(const Pairs& pairs, OwnLink own, std::size_t length) {
  own_ = own;
  length_ = length;
  const AnchoredPairs anchored(network_, pairs, loads_);
  Scores scores(anchored.arrivals(), Score{0, 0});
  for (Buffer<Task> tasks = plan(anchored); network_.comm().any(!tasks.empty());)
    tasks = run_pass(tasks, scores);
  return anchored.send_back(std::move(scores));
}

Buffer<ShortWalks::Task> ShortWalks::plan(const AnchoredPairs& anchored) const {
  struct Size {
    float load;
    LocalId degree;
  };
  const Buffer<AnchoredPairs::Item>& items = anchored.items();
  const Buffer<Size> sizes = ask(
      network_.comm(), items.size(), [&](std::size_t item) { return items[item].other; },
      [&](VertexId id) {
        const LocalId vertex = network_.find_owned(id);
        return Size{static_cast<float>(loads_[vertex]), network_.degree(vertex)};
      });
  double work = 0;
  for (const Size size : sizes) work += size.load;
  const bool samples =
      network_.comm().sum(work) > options_.exact_work && options_.error > 0 && length_ == kLongest;
  Buffer<Task> tasks(items.size());
  for (std::size_t item = 0; item < items.size(); ++item) {
    std::uint32_t level = 0;
    for (double walks = sizes[item].load; samples && walks > kSampledWalks && level < TwoSteps::kDeepestLevel;
         walks /= 4)
      ++level;
    tasks[item] = {
        {network_.id(items[item].anchor), items[item].other}, items[item].place, sizes[item].degree, level};
  }
  return tasks;
}

// The ranks lead in turn, so an anchor's tasks follow each other however many rounds they fill. Returns the
// tasks whose sample was too small.
Buffer<ShortWalks::Task> ShortWalks::run_pass(const Buffer<Task>& tasks, Scores& scores) {
  const Communicator& comm = network_.comm();
  const auto total = comm.sum<std::uint64_t>(tasks.size());
  Buffer<Task> again;
  std::size_t next = 0;
  std::uint64_t done = 0;
  for (int leader = 0; leader < comm.size();) {
    std::vector<Task> round;
    for (std::uint64_t entries = 0;
         leader == comm.rank() && next < tasks.size() && entries < kEntriesPerRound; ++next) {
      entries += round.emplace_back(tasks[next]).other_degree;
    }
    comm.broadcast(round, leader);
    if (round.empty()) {
      ++leader;
      continue;
    }
    options_.progress.status("following walks", fmt::format("{} of {} pairs", done, total));
    done += round.size();
    const std::vector<Part> parts = run_round(round);
    for (std::size_t index = 0; leader == comm.rank() && index < round.size(); ++index) {
      const Part& part = parts[index];
      const Score score = scores[round[index].place] = {part.sum, std::sqrt(part.variance)};
      if (round[index].level > 0 &&
          (part.middles < kFewestMiddles || score.error > options_.error * score.value)) {
        --again.emplace_back(round[index]).level;
      }
    }
  }
  return again;
}

std::vector<ShortWalks::Part> ShortWalks::run_round(const std::vector<Task>& tasks) {
  std::vector<VertexId> wanted;
  std::optional<VertexId> anchor = anchor_;
  for (const Task& task : tasks) {
    if (std::exchange(anchor, task.pair.source) != task.pair.source) wanted.push_back(task.pair.source);
    wanted.push_back(task.pair.target);
  }
  RowCopies rows = share_rows(network_, wanted);
  walks_.follow(rows, steps_);
  std::vector<Part> parts;
  std::size_t next = 0;
  for (const Task& task : tasks) {
    if (anchor_ != task.pair.source) move_anchor(task.pair.source, rows.rows[next++]);
    parts.push_back(meet(task, rows, rows.rows[next++]));
  }
  Span<double> numbers(&parts[0].sum, parts.size() * (sizeof(Part) / sizeof(double)));
  network_.comm().sum_each(numbers);
  return parts;
}

void ShortWalks::move_anchor(VertexId anchor, Share row) {
  anchor_ = anchor;
  sums_.clear();
  for (std::uint64_t entry = row.first; entry < row.last; ++entry) {
    walks_.prefetch_after(steps_, entry);
    const double value = steps_[entry].value;
    walks_.for_each_end(steps_[entry], [&](LocalId end, double weight) { sums_.add(end, value * weight); });
  }
  for (const LocalId end : sums_.touched()) sums_[end] *= end_factors_[end];
}

// Takes out the anchor's walks that start with the link. A sum that had no other term was rounded just as
// this one is, so it becomes exactly 0.
void ShortWalks::leave_out(Pair pair, double weight) {
  const TwoSteps::Step over_link = walks_.step_from(network_.onward(pair.target), weight);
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

ShortWalks::Part ShortWalks::meet(const Task& task, const RowCopies& rows, Share row) {
  const Pair pair = task.pair;
  const VertexId* first = rows.ids.data() + row.first;
  const auto link =
      row.first +
      static_cast<std::uint64_t>(std::find(first, first + row.size(), network_.onward(pair.source)) - first);
  const double weight = link < row.last ? rows.weight(link) : 0;
  const bool left_out = own_ == OwnLink::left_out && weight > 0;

  Part part;
  if (const LocalId other = network_.find_owned(pair.target); other != kAbsent) {
    const LocalId end = walks_.end_of(other);
    part.sum = (left_out ? 0 : weight) + (length_ >= 2 ? sums_[end] / end_factors_[end] : 0);
  }
  if (length_ < 3) return part;
  if (left_out) {
    leave_out(pair, weight);
    steps_[link].last = steps_[link].first;
  }
  const LocalId anchor = left_out ? network_.find_owned(pair.source) : kAbsent;
  const LocalId barred = anchor == kAbsent ? kAbsent : walks_.end_of(anchor);
  walks_.for_each_end(walks_.step_from(pair.target, 1),
                      [&](LocalId end, double last) { part.sum += end == barred ? 0 : sums_[end] * last; });
  if (task.level > 0) {
    sample_longest(row, task.level, part);
  } else if (length_ == kLongest) {
    for (std::uint64_t entry = row.first; entry < row.last; ++entry) {
      walks_.prefetch_after(steps_, entry);
      part.sum += steps_[entry].value * sum_at_ends(steps_[entry]);
    }
  }
  for (; !changed_.empty(); changed_.pop_back()) sums_[changed_.back().first] = changed_.back().second;
  return part;
}

// The Horvitz-Thompson estimate, and that of its variance.
void ShortWalks::sample_longest(Share row, unsigned level, Part& part) {
  const LocalId limit = walks_.sample_size(level);
  const LocalId* ends = walks_.entry_ends();
  const double* weights = walks_.entry_weights();
  for (std::uint64_t index = row.first; index < row.last; ++index) {
    walks_.prefetch_after(steps_, index);
    const TwoSteps::Step step = steps_[index];
    for (std::uint64_t entry = step.first; entry < step.last && ends[entry] < limit; ++entry) {
      sampled_.add(ends[entry], weights == nullptr ? step.value : step.value * weights[entry]);
    }
  }
  const auto stands_for = static_cast<double>(std::uint64_t{1} << 2 * level);
  double sum = 0;
  double squares = 0;
  std::uint64_t middles = 0;
  for (const LocalId end : sampled_.touched()) {
    const double through = sampled_[end] * sums_[end];
    sum += through;
    squares += through * through;
    middles += through > 0 ? 1 : 0;
  }
  sampled_.clear();
  part = {part.sum + sum * stands_for, squares * stands_for * (stands_for - 1), static_cast<double>(middles)};
}

}  // namespace residua::links

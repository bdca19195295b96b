#include "pipeline/sizing/series_survey.hpp"

#include <algorithm>
#include <deque>
#include <vector>

#include "core/error.hpp"
#include "io/read_graph.hpp"
#include "model/filter.hpp"

namespace residua {
namespace {

/// A row of the window is solved and searched, and takes about this many times the room of one that is only
/// held.
constexpr std::uint64_t kWindowWeight = 6;

/// The snapshots from `first` to `last`, of which the filter spans those from `spanned` on.
struct Held {
  std::size_t first = 0;
  std::size_t spanned = 0;
  std::size_t last = 0;
};

/// Collective.
std::size_t window_length(const Communicator& comm, const TimeSettings& time) {
  return agree(comm, [&] { return filter_taps(time.filter, time.window); }).size();
}

/// `before[s]` counts the rows of the snapshots before s. As in `SlidingWindow`, the past skips empty ones.
Held fullest(const std::vector<std::uint64_t>& before, std::size_t window, std::size_t history) {
  Held best;
  std::uint64_t most = 0;
  std::deque<std::size_t> past;
  for (std::size_t last = 0; last + 1 < before.size(); ++last) {
    const std::size_t spanned = last + 1 - std::min(window, last + 1);
    if (spanned > 0 && before[spanned] > before[spanned - 1]) past.push_back(spanned - 1);
    if (past.size() > history) past.pop_front();
    const std::size_t first = past.empty() ? spanned : past.front();
    const std::uint64_t load =
        kWindowWeight * (before[last + 1] - before[spanned]) + before[spanned] - before[first];
    if (load <= most) continue;
    most = load;
    best = {first, spanned, last};
  }
  return best;
}

/// Collective. Of the snapshots from `first` to `last`.
GraphProfile survey_snapshots(const Communicator& comm, const InputRows& rows, const TimeGrid& grid,
                              std::size_t first, std::size_t last) {
  GraphSurvey survey(rows.kind);
  EdgeList chosen;
  agree(comm, [&] {
    rows.data.spool.for_each_batch([&](const EdgeList& batch) {
      chosen.weighted = batch.weighted;
      for (std::size_t row = 0; row < batch.size(); ++row) {
        const auto snapshot = static_cast<std::size_t>(grid.snapshot_of(batch.time[row]));
        if (snapshot < first || snapshot > last) continue;
        chosen.source.push_back(batch.source[row]);
        chosen.target.push_back(batch.target[row]);
        if (batch.weighted) chosen.weight.push_back(batch.weight[row]);
      }
      survey.take(chosen);
    });
  });
  GraphProfile profile = survey.finish(comm);
  const StringList& names = rows.data.names.local().names();
  profile.names = comm.sum(static_cast<double>(names.size()));
  profile.name_bytes = comm.sum(static_cast<double>(names.bytes.size())) / std::max(profile.names, 1.0);
  profile.attribute_bytes =
      rows.files.read.attributes.empty()
          ? 0
          : 2 * static_cast<double>(rereadable_bytes(comm, {rows.files.read.attributes}));
  return profile;
}

}  // namespace

FullestStep survey_series(Job& job, const GraphFiles& files, const TimeSettings& time) {
  const Communicator& comm = job.comm;
  const std::size_t window = window_length(comm, time);
  InputRows rows = load_rows(job, files);
  const Timeline timeline = plan_timeline(comm, rows, time.snapshots);
  std::vector<std::uint64_t> counts(timeline.snapshots);
  agree(comm, [&] {
    rows.data.spool.take(rows.data.edges);
    rows.data.spool.for_each_times([&](Span<const double> times) {
      for (const double each : times) ++counts[static_cast<std::size_t>(timeline.grid.snapshot_of(each))];
    });
  });
  comm.sum_each(counts);
  std::vector<std::uint64_t> before(1, 0);
  for (const std::uint64_t count : counts) before.push_back(before.back() + count);
  require_input(before.back() > 0, rows.origin + ": the graph has no edges, so there is no job to size");
  job.progress.note(describe_timeline(timeline, rows.data.time_format, !time.snapshots.step));

  const Held held = fullest(before, window, time.history);
  const auto largest = static_cast<std::size_t>(
      std::max_element(counts.data() + held.first, counts.data() + held.last + 1) - counts.data());
  FullestStep step{survey_snapshots(comm, rows, timeline.grid, held.spanned, held.last), {}};
  step.shape = {
      survey_snapshots(comm, rows, timeline.grid, largest, largest),
      static_cast<double>(before[held.last + 1] - before[held.first]) / static_cast<double>(counts[largest]),
      window > 1, held.first < held.spanned, static_cast<double>(before.back())};
  return step;
}

FullestStep assume_series(const Communicator& comm, const GraphProfile& snapshot, const TimeSettings& time) {
  const auto window = static_cast<double>(window_length(comm, time));
  FullestStep step{snapshot, {snapshot, window + time.history, window > 1, time.history > 0, 0}};
  const GraphProfile summed = assumed_profile(snapshot.declared, window * snapshot.edges, snapshot.kind);
  step.window.rows = step.window.edges = summed.edges;
  step.window.connected = summed.connected;
  step.window.degrees = summed.degrees;
  // A step has only the vertices of its own edges.
  for (GraphProfile* profile : {&step.window, &step.shape.snapshot}) {
    profile->vertices = profile->connected;
    profile->declared = 0;
  }
  return step;
}

}  // namespace residua

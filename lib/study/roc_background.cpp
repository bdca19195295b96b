#include "study/roc_background.hpp"

#include <fmt/core.h>

#include "core/error.hpp"
#include "graph/edge_rows.hpp"
#include "graph/edges.hpp"
#include "graph/generate/generate_categories.hpp"
#include "pipeline/fitting.hpp"

namespace residua {

Background::Background(Job& team, const RocSettings& settings, bool fixed)
    : comm_(team.comm), settings_(settings), kind_(settings.files.read.kind) {
  GeneratorOptions options = settings.generator;
  options.kind = kind_;
  choose_taps(options.snapshots);
  require_input(settings.window == 0 || settings.window == options.snapshots,
                "a generated window spans all --snapshots; drop --window");
  if (fixed) fixed_ = rows(team.seed);
  if (options.family == GraphFamily::block_model) attributes_ = block_categories(comm_, options);
}

Background::Background(Job& team, const RocSettings& settings, InputRows rows)
    : comm_(team.comm), settings_(settings), kind_(rows.kind) {
  prepare_for_model(team, rows, {});
  attributes_ = std::move(rows.data.attributes);
  choose_taps(settings.window);
  EdgeList& edges = rows.data.edges;
  if (edges.timed) {
    number_snapshots(rows);
    // A quiet window has too few vertices of its own to plant among.
    edges.declared = declared_vertices(build_graph(comm_, edges, kind_));
  }
  fixed_ = std::move(edges);
}

void Background::choose_taps(std::uint32_t window) {
  const bool timed = settings_.files.paths.empty() ? window > 0 : !settings_.files.read.time.empty();
  require_input(timed || (settings_.filter == "flat" && window == 0),
                "--filter and --window need times; give --snapshots, or --time with a graph");
  if (timed) taps_ = agree(comm_, [&] { return filter_taps(settings_.filter, window); });
  const std::vector<double>& profile = settings_.generator.profile;
  require_input(profile.empty() || profile.size() == taps_.size(),
                fmt::format("--profile has {} values, but needs one for each of the window's {} snapshots",
                            profile.size(), taps_.size()));
}

void Background::number_snapshots(InputRows& rows) {
  const Timeline timeline = plan_timeline(comm_, rows, settings_.snapshots);
  std::vector<std::uint64_t> counts(timeline.snapshots);
  for (double& time : rows.data.edges.time) {
    time = timeline.grid.snapshot_of(time);
    ++counts[static_cast<std::size_t>(time)];
  }
  comm_.sum_each(counts);
  for (std::uint32_t first = 0; first + taps_.size() <= counts.size(); ++first) {
    if (counts[first + taps_.size() - 1] > 0) window_starts_.push_back(first);
  }
  require_input(!window_starts_.empty(),
                fmt::format("{}: its {} snapshots do not fill a window of {}; lower --window or --step",
                            rows.origin, counts.size(), taps_.size()));
}

EdgeList Background::rows(std::uint64_t seed) const {
  if (!fixed_) {
    GeneratorOptions options = settings_.generator;
    options.kind = kind_;
    options.seed = seed;
    options.plants.clear();
    return generate_graph(comm_, options).edges;
  }
  if (window_starts_.empty()) return *fixed_;
  const double first = window_starts_[RandomKey(seed, "window").stream(0).below(window_starts_.size())];
  EdgeList window = select_rows(*fixed_, [&](std::size_t row) {
    return fixed_->time[row] >= first && fixed_->time[row] - first < static_cast<double>(taps_.size());
  });
  for (double& time : window.time) time -= first;
  window.declared = fixed_->declared;
  return window;
}

Plant Background::scheduled(Plant signal) const {
  const std::vector<double>& profile = settings_.generator.profile;
  for (std::size_t snapshot = 0; snapshot < taps_.size(); ++snapshot)
    signal.appearances.push_back({static_cast<double>(snapshot), profile.empty() ? 1 : profile[snapshot]});
  return signal;
}

}  // namespace residua

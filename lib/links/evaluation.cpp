#include "links/evaluation.hpp"

#include <algorithm>
#include <cmath>

#include "core/merging.hpp"
#include "links/standing.hpp"

namespace residua::links {
namespace {

constexpr std::size_t kRocPoints = 256;
constexpr std::size_t kBins = 40;

/// Where each of some candidates stands among those of them that link later, and among the rest.
struct Contest {
  /// Collective.
  Contest(const Communicator& comm, const Buffer<std::uint64_t>& keys, Buffer<std::uint8_t> flags)
      : links(std::move(flags)) {
    Buffer<std::uint8_t> others(links.size());
    std::transform(links.begin(), links.end(), others.begin(), std::logical_not<>());
    among_linked = standings(comm, keys, links);
    among_unlinked = standings(comm, keys, others);
    linked = comm.sum(static_cast<double>(std::count(links.begin(), links.end(), 1)));
    unlinked = comm.sum(static_cast<double>(links.size())) - linked;
  }

  /// Collective.
  [[nodiscard]] double auc(const Communicator& comm) const {
    double wins = 0;
    for (std::size_t item = 0; item < links.size(); ++item)
      wins += links[item] != 0 ? among_unlinked[item].midrank() : 0;
    return comm.sum(wins) / (linked * unlinked);
  }

  /// Collective. The last corner of the curve in each even stretch of its length.
  [[nodiscard]] std::vector<std::array<double, 2>> roc(const Communicator& comm) const {
    using Point = std::array<double, 2>;
    if (linked == 0 || unlinked == 0) return {};
    std::vector<Point> points(kRocPoints + 1, Point{0, 0});
    const auto add = [&](Point point) {
      Point& kept = points[static_cast<std::size_t>(std::ceil((point[0] + point[1]) / 2 * kRocPoints))];
      kept = std::max(kept, point);
    };
    for (std::size_t item = 0; item < links.size(); ++item) {
      add({static_cast<double>(among_linked[item].at_most()) / linked,
           static_cast<double>(among_unlinked[item].at_most()) / unlinked});
    }
    for (const Point point : comm.gather_all(points)) add(point);
    sort_distinct(points);
    return points;
  }

  Buffer<std::uint8_t> links;
  Buffer<Standing> among_linked;
  Buffer<Standing> among_unlinked;
  double linked;
  double unlinked;
};

/// Collective.
ScoreHistogram histogram_of(const Communicator& comm, const Buffer<double>& values, const Contest& contest) {
  double low = kInfinity;
  double high = 0;
  for (const double value : values) {
    if (!(value > 0 && std::isfinite(value))) continue;
    low = std::min(low, value);
    high = std::max(high, value);
  }
  low = comm.min(low);
  high = comm.max(high);
  if (!(low < high) || contest.linked == 0 || contest.unlinked == 0) return {};
  const double width = (std::log(high) - std::log(low)) / kBins;
  ScoreHistogram histogram{std::vector<double>(kBins), std::vector<double>(kBins),
                           std::vector<double>(kBins)};
  for (std::size_t item = 0; item < values.size(); ++item) {
    if (!(values[item] >= low && values[item] <= high)) continue;
    const auto bin = static_cast<std::size_t>((std::log(values[item]) - std::log(low)) / width);
    ++(contest.links[item] != 0 ? histogram.linked : histogram.unlinked)[std::min(bin, kBins - 1)];
  }
  comm.sum_each(histogram.linked);
  comm.sum_each(histogram.unlinked);
  for (std::size_t bin = 0; bin < kBins; ++bin) {
    histogram.centres[bin] = low * std::exp((static_cast<double>(bin) + 0.5) * width);
    histogram.linked[bin] /= contest.linked;
    histogram.unlinked[bin] /= contest.unlinked;
  }
  return histogram;
}

/// Collective. Sets the figures that are over all candidates.
void judge_predictions(const Communicator& comm, const Candidates& candidates,
                       const Buffer<std::uint64_t>& keys, Evaluation& evaluation) {
  const Contest all(comm, keys, candidates.links);
  evaluation.auc_all = all.auc(comm);
  evaluation.chances.resize(keys.size());
  double correct = 0;
  double variance = 0;
  for (std::size_t item = 0; item < keys.size(); ++item) {
    const Standing linked = all.among_linked[item];
    const Standing unlinked = all.among_unlinked[item];
    const double above = all.linked - static_cast<double>(linked.at_most()) +
                         candidates.stands_for * (all.unlinked - static_cast<double>(unlinked.at_most()));
    const double tied =
        static_cast<double>(linked.equal) + candidates.stands_for * static_cast<double>(unlinked.equal);
    const double chance = chance_in_top(all.linked, above, tied);
    evaluation.chances[item] = static_cast<float>(chance);
    correct += candidates.links[item] != 0 ? chance : 0;
    if (chance == 0 || chance == 1 || tied <= 1) continue;
    // The ties at the cut are drawn without replacement.
    const auto hits = static_cast<double>(linked.equal);
    variance = chance * (1 - chance) * hits * (tied - hits) / (tied - 1);
  }
  evaluation.precision = settled(comm.sum(correct) / all.linked);
  evaluation.precision_spread = settled(std::sqrt(comm.max(variance)) / all.linked);
}

}  // namespace

Evaluation evaluate_scores(const Communicator& comm, const Candidates& candidates, const Scores& scores,
                           const Buffer<std::uint8_t>& near) {
  Buffer<std::uint64_t> keys(scores.size());
  std::transform(scores.begin(), scores.end(), keys.begin(), order_key);
  Evaluation evaluation;
  judge_predictions(comm, candidates, keys, evaluation);

  Buffer<std::uint64_t> near_keys;
  Buffer<std::uint8_t> near_links;
  Buffer<double> near_values;
  for (std::size_t item = 0; item < keys.size(); ++item) {
    if (near[item] == 0) continue;
    near_keys.push_back(keys[item]);
    near_links.push_back(candidates.links[item]);
    near_values.push_back(scores[item].value);
  }
  const Contest contest(comm, near_keys, std::move(near_links));
  evaluation.auc_near = contest.auc(comm);
  evaluation.roc = contest.roc(comm);
  evaluation.histogram = histogram_of(comm, near_values, contest);
  return evaluation;
}

Overlaps shared_predictions(const Communicator& comm, const Candidates& candidates, const Evaluation& first,
                            const Evaluation& second) {
  double correct = 0;
  double wrong = 0;
  for (std::size_t item = 0; item < candidates.pairs.size(); ++item) {
    (candidates.links[item] != 0 ? correct : wrong) +=
        double{first.chances[item]} * (&first == &second ? 1 : second.chances[item]);
  }
  correct = comm.sum(correct);
  return {settled(correct + candidates.stands_for * comm.sum(wrong), 6), settled(correct, 6)};
}

}  // namespace residua::links

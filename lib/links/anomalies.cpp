#include "links/anomalies.hpp"

#include <algorithm>
#include <array>
#include <cmath>

#include "links/queries.hpp"
#include "links/standing.hpp"

namespace residua::links {
namespace {

/// A class of comparable links has at least this many, if there are as many in all.
constexpr std::uint64_t kSmallestClass = 500;

/// Of a 64-bit size. Links that are kept in the network have their own, after those of the rest.
constexpr std::uint8_t kOctaves = 64;

/// What stands for the octave of a link that has an end without other links.
constexpr std::uint8_t kNewcomer = 255;

std::uint8_t octave_of(std::uint64_t size) { return static_cast<std::uint8_t>(63 - __builtin_clzll(size)); }

/// Collective. The octave of each link's degree product.
Buffer<std::uint8_t> classify(const Network& known, const Pairs& links, OwnLink own) {
  const Buffer<double> weights = link_weights(known, links);
  const AtEnds<LocalId> degrees = end_degrees(known, links);
  Buffer<std::uint8_t> octaves(links.size());
  for (std::size_t link = 0; link < links.size(); ++link) {
    const LocalId own_links = weights[link] > 0 && own == OwnLink::left_out ? 1 : 0;
    const std::uint64_t product =
        std::uint64_t{degrees.source[link] - own_links} * (degrees.target[link] - own_links);
    const bool repeats = weights[link] > 0 && own == OwnLink::kept;
    octaves[link] =
        product == 0 ? kNewcomer : static_cast<std::uint8_t>(octave_of(product) + (repeats ? kOctaves : 0));
  }
  return octaves;
}

/// Consecutive octaves, whose items are comparable.
struct SizeClass {
  std::size_t first;
  std::size_t last;  ///< Included.
  std::uint64_t items;
};

/// Joins the smallest class to its nearer neighbour, or else its smaller one, until all are large enough.
void merge_small(std::vector<SizeClass>& classes) {
  const auto fewer = [](const SizeClass& a, const SizeClass& b) { return a.items < b.items; };
  while (classes.size() > 1) {
    auto lower = std::min_element(classes.begin(), classes.end(), fewer);
    if (lower->items >= kSmallestClass) return;
    const auto cost = [](auto left) {
      return std::pair(left[1].first - left->last, left->items + left[1].items);
    };
    if (lower + 1 == classes.end() || (lower != classes.begin() && cost(lower - 1) < cost(lower))) --lower;
    *lower = {lower->first, lower[1].last, lower->items + lower[1].items};
    classes.erase(lower + 1);
  }
}

/// Collective.
std::vector<SizeClass> size_classes(const Communicator& comm, const Buffer<std::uint8_t>& octaves) {
  std::vector<std::uint64_t> counts(2 * kOctaves);
  for (const std::uint8_t octave : octaves) ++counts[octave];
  comm.sum_each(counts);
  std::vector<SizeClass> all;
  for (const std::size_t first : {std::size_t{0}, std::size_t{kOctaves}}) {
    std::vector<SizeClass> classes;
    for (std::size_t octave = first; octave < first + kOctaves; ++octave) {
      if (counts[octave] > 0) classes.push_back({octave, octave, counts[octave]});
    }
    merge_small(classes);
    all.insert(all.end(), classes.begin(), classes.end());
  }
  return all;
}

/// Collective. Sets the p-values, and sorts.
void rank(const Communicator& comm, const Buffer<std::uint8_t>& octaves, Anomalies& anomalies) {
  Buffer<Anomaly>& ranked = anomalies.ranked;
  const std::vector<SizeClass> classes = size_classes(comm, octaves);
  std::array<std::size_t, 2 * kOctaves> class_of{};
  for (std::size_t index = 0; index < classes.size(); ++index)
    std::fill(&class_of[classes[index].first], &class_of[classes[index].last] + 1, index);
  std::vector<Buffer<std::size_t>> members(classes.size());
  for (std::size_t item = 0; item < ranked.size(); ++item) members[class_of[octaves[item]]].push_back(item);
  for (std::size_t index = 0; index < classes.size(); ++index) {
    const Buffer<std::size_t> items = std::move(members[index]);
    Buffer<std::uint64_t> keys(items.size());
    for (std::size_t item = 0; item < items.size(); ++item) keys[item] = order_key(ranked[items[item]].score);
    const Buffer<Standing> places = standings(comm, keys);
    const auto size = static_cast<double>(classes[index].items);
    for (std::size_t item = 0; item < items.size(); ++item)
      ranked[items[item]].p_value = static_cast<double>(places[item].at_most()) / size;
  }
  std::sort(ranked.begin(), ranked.end());
  std::sort(anomalies.apart.begin(), anomalies.apart.end());
}

/// Collective. The score of each link, and undefined for one with a newcomer.
Scores score_known(Scorer& scorer, const Pairs& links, const Buffer<std::uint8_t>& octaves, OwnLink own) {
  const Pairs known = select_pairs(links, [&](std::size_t link) { return octaves[link] != kNewcomer; });
  const Scores found = score_as_links(scorer, known, own);
  Scores scores(links.size());
  for (std::size_t link = 0, next = 0; link < links.size(); ++link) {
    scores[link] = octaves[link] == kNewcomer ? Score{kUndefined, 0} : found[next++];
  }
  return scores;
}

}  // namespace

Anomalies rank_links(Scorer& scorer, const Network& known, Pairs links, OwnLink own) {
  Buffer<std::uint8_t> octaves = classify(known, links, own);
  Scores scores = score_known(scorer, links, octaves, own);
  Anomalies anomalies;
  anomalies.ranked.reserve(links.size());
  for (std::size_t link = 0; link < links.size(); ++link) {
    if (std::isnan(scores[link].value)) {
      anomalies.apart.push_back(links[link]);
    } else {
      octaves[anomalies.ranked.size()] = octaves[link];
      anomalies.ranked.push_back({links[link], scores[link], 1});
    }
  }
  octaves.resize(anomalies.ranked.size());
  release(links);
  release(scores);
  rank(known.comm(), octaves, anomalies);
  return anomalies;
}

Scores score_known_links(Scorer& scorer, const Network& known, const Pairs& links, OwnLink own) {
  return score_known(scorer, links, classify(known, links, own), own);
}

Anomalies rank_groups(Scorer& scorer, const Network& known, const Buffer<GroupLink>& links, OwnLink own) {
  Buffer<GroupLink> sorted = links;
  std::sort(sorted.begin(), sorted.end(), [](const GroupLink& a, const GroupLink& b) {
    return std::tie(a.source, a.link) < std::tie(b.source, b.link);
  });
  Pairs pairs;
  for (const GroupLink& each : sorted) pairs.push_back(each.link);
  const Scores scores = score_known_links(scorer, known, pairs, own);
  Anomalies anomalies;
  Buffer<std::uint8_t> octaves;
  for (std::size_t next = 0; next < sorted.size();) {
    const VertexId group = sorted[next].source;
    Score sum{0, 0};
    std::uint64_t scored = 0;
    for (; next < sorted.size() && sorted[next].source == group; ++next) {
      if (std::isnan(scores[next].value)) continue;
      sum = {sum.value + scores[next].value, sum.error + scores[next].error};
      ++scored;
    }
    if (scored == 0) {
      anomalies.apart.push_back({group, 0});
      continue;
    }
    const auto count = static_cast<double>(scored);
    anomalies.ranked.push_back({{group, scored}, settled(Score{sum.value / count, sum.error / count}), 1});
    octaves.push_back(octave_of(scored));
  }
  rank(known.comm(), octaves, anomalies);
  return anomalies;
}

}  // namespace residua::links

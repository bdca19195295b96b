#include <array>
#include <limits>

#include "learning/classifiers/distances.hpp"

namespace residua::learning {
namespace {

/// Or an eighth of the known points, if that is fewer.
constexpr std::size_t kNeighbours = 50;

Parameters train(Points points, Span<const std::uint8_t> links, RandomKey /*key*/) {
  Parameters parameters(points.data, points.data + points.size());
  parameters.insert(parameters.end(), links.begin(), links.end());
  return parameters;
}

/// The share of links among the nearest, and all that tie with the last of them.
std::vector<float> margins(const Parameters& parameters, Points points) {
  // The nearest of each group give a bound that few others meet.
  constexpr std::size_t kGroups = 256;
  const Points known = centres_in(parameters, points.width);
  const float* links = known.data + known.size();
  const auto last = static_cast<std::ptrdiff_t>(std::min(kNeighbours - 1, known.rows / 8));
  std::vector<float> all(points.rows);
  std::vector<std::pair<float, float>> near;
  for_each_point(points, known, [&](std::size_t row, Span<const float> squares) {
    std::array<float, kGroups> least;
    least.fill(std::numeric_limits<float>::infinity());
    for (std::size_t first = 0; first < known.rows; first += kGroups) {
      const Span<const float> some = squares.subspan(first, std::min(kGroups, known.rows - first));
      std::transform(some.begin(), some.end(), least.begin(), least.begin(),
                     [](float a, float b) { return a < b ? a : b; });
    }
    std::array<float, kGroups> ranked = least;
    std::nth_element(ranked.begin(), ranked.begin() + last, ranked.end());
    const float bound = *(ranked.begin() + last);
    near.clear();
    for (std::size_t group = 0; group < kGroups; ++group) {
      if (least[group] > bound) continue;
      for (std::size_t other = group; other < squares.size(); other += kGroups) {
        if (squares[other] <= bound) near.emplace_back(squares[other], links[other]);
      }
    }
    std::nth_element(near.begin(), near.begin() + last, near.end());
    float count = 0;
    float linked = 0;
    for (const auto& [square, link] : near) {
      if (square > (near.begin() + last)->first) continue;
      ++count;
      linked += link;
    }
    all[row] = soft_log_odds(linked / count);
  });
  return all;
}

}  // namespace

const Method kNearestNeighbours = {train, margins};

}  // namespace residua::learning

#include "report/exhibits.hpp"

#include <cmath>

namespace residua {

void Document::show(Exhibit exhibit) {
  parts.emplace_back(std::make_shared<const Exhibit>(std::move(exhibit)));
}

Chart roc_chart(std::string title, std::string caption) {
  // Enough points to be a curve if an axis is made logarithmic.
  ChartSeries chance{"chance", {{0, 0}}, ChartSeries::Mark::guide};
  for (int step = -60; step <= 0; ++step) {
    const double rate = std::pow(10, step / 10.0);
    chance.points.push_back({rate, rate});
  }
  return {std::move(title),
          std::move(caption),
          {"False-alarm rate", ChartAxis::Scale::linear, 0, 1},
          {"Detection rate", ChartAxis::Scale::linear, 0, 1},
          {std::move(chance)},
          Chart::Shape::square};
}

}  // namespace residua

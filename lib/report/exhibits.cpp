#include "report/exhibits.hpp"

namespace residua {

void Document::show(Exhibit exhibit) {
  parts.emplace_back(std::make_shared<const Exhibit>(std::move(exhibit)));
}

Chart roc_chart(std::string title, std::string caption) {
  return {std::move(title),
          std::move(caption),
          {"False-alarm rate", ChartAxis::Scale::linear, 0, 1},
          {"Detection rate", ChartAxis::Scale::linear, 0, 1},
          {{"chance", {{0, 0}, {1, 1}}, ChartSeries::Mark::guide}},
          Chart::Shape::square};
}

}  // namespace residua

#include "links/predictions.hpp"

#include <algorithm>

#include "core/homes.hpp"

namespace residua::links {

Buffer<Prediction> first_of_each_source(Span<const Prediction> sorted, std::size_t top) {
  Buffer<Prediction> first;
  for (std::size_t item = 0; item < sorted.size(); ++item) {
    if (top == 0 || item < top || sorted[item - top].pair.source != sorted[item].pair.source)
      first.push_back(sorted[item]);
  }
  return first;
}

Buffer<Prediction> at_sources(const Communicator& comm, const Buffer<Prediction>& predictions) {
  return route_home(comm, predictions.size(), [&](std::size_t item) { return predictions[item].pair.source; })
      .send(predictions);
}

Buffer<Prediction> best_of_each_source(const Communicator& comm, const Buffer<Prediction>& predictions,
                                       std::size_t top) {
  Buffer<Prediction> arrived = at_sources(comm, predictions);
  std::sort(arrived.begin(), arrived.end(), BySource());
  return first_of_each_source(arrived, top);
}

}  // namespace residua::links

#include "pipeline/time/warm_start.hpp"

#include <algorithm>

#include "pipeline/checkpoints/resumable.hpp"
#include "pipeline/layout.hpp"

namespace residua {
namespace {

/// Both lists of vertices ascend.
template <class Scalar>
Panel<Scalar> carry_over(const Panel<Scalar>& old, Span<const VertexId> from, Span<const VertexId> to) {
  Panel<Scalar> panel(to.size(), old.width);
  std::size_t place = 0;
  for (std::size_t row = 0; row < to.size(); ++row) {
    while (place < from.size() && from[place] < to[row]) ++place;
    if (place < from.size() && from[place] == to[row]) {
      std::copy_n(old.row(place), old.width, panel.row(row));
    } else {
      std::fill_n(panel.row(row), old.width, Scalar{0});
    }
  }
  return panel;
}

}  // namespace

Eigenpairs WarmStart::solve(Job& job, const Graph& graph, const OperatorTerms& terms, EigenOptions options) {
  const Span<const VertexId> owned = graph.owned_ids();
  if (width_of(vectors) > 0) {
    vectors = std::visit([&](const auto& old) { return Vectors(carry_over(old, vertices, owned)); }, vectors);
    options.start = &vectors;
  }
  Eigenpairs pairs =
      solve_step_resumably(job, owned, *lay_out(job, graph, banding_for(options)), terms, options);
  vertices.assign(owned.begin(), owned.end());
  vectors = pairs.vectors;
  return pairs;
}

}  // namespace residua

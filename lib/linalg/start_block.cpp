#include "linalg/start_block.hpp"

#include <algorithm>
#include <cmath>

namespace residua {

// An eigenvector that the start block hardly touches can stay hidden until the others have converged, so each
// must start far above the tolerance. That limits the lean to 1 / sqrt(tolerance), and given vectors need
// noise: a vertex's share of it is 1 / sqrt(rows). A block with spare columns needs less, since those are all
// noise.
void fill_start_block(Basis& basis, const ProblemShape& shape, const SolverPlan& plan,
                      const EigenOptions& options) {
  std::size_t given = 0;
  if (options.start != nullptr) {
    given = std::min(shape.count, width_of(*options.start));
    basis.load(*options.start, plan.block_panels);
  }
  const double noise =
      (shape.whole_block ? 4 : 50) * shape.tolerance * std::sqrt(static_cast<double>(shape.rows));
  const double most_lean = std::max(1.0, 1 / std::sqrt(shape.tolerance));
  for (std::size_t panel = 0; panel < plan.block_panels; ++panel) {
    SmallVector kept = SmallVector::Zero(as_index(plan.width));
    SmallVector added = SmallVector::Ones(as_index(plan.width));
    for (std::size_t column = 0; column < plan.width && panel * plan.width + column < given; ++column) {
      kept[as_index(column)] = 1;
      added[as_index(column)] = noise;
    }
    basis.add_noise(panel, kept, added, RandomKey(options.seed, "start vectors").branch(panel), most_lean);
  }
}

}  // namespace residua

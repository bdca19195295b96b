#include "linalg/footprint.hpp"

#include <algorithm>

#include "linalg/solver_plan.hpp"

namespace residua {

SolverFootprint footprint_of(std::uint64_t rows, const EigenOptions& options, bool retry) {
  ProblemShape shape;
  shape.rows = shape.nonzeros = rows;
  shape.count = std::min<std::uint64_t>(options.count, rows);
  shape.tolerance = options.tolerance;
  shape.precision = retry ? Precision::full : precision_for(options.tolerance);
  shape.whole_block = retry;
  const SolverPlan plan = plan_solve(shape);
  const std::size_t results = plan.panels_for(shape.count);
  const auto with_vectors = [&](std::size_t basis) { return basis + plan.block_panels + results + 1; };
  const std::size_t full = plan.most_panels + plan.block_panels;
  return {shape.count,
          bytes_of(shape.precision),
          bytes_of(shape.precision) * plan.width,
          results,
          std::min(full, with_vectors(results)),
          options.max_products > 0 ? std::min(full, with_vectors(results + 1))
                                   : std::max(full, with_vectors(plan.kept_panels))};
}

}  // namespace residua

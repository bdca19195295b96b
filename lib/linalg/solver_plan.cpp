#include "linalg/solver_plan.hpp"

#include <algorithm>

namespace residua {

Precision precision_for(double tolerance) { return tolerance >= 2e-5 ? Precision::single : Precision::full; }

SolverPlan plan_solve(const ProblemShape& shape) {
  SolverPlan plan{};
  plan.width = shape.count == 1                                         ? 1
               : shape.count <= 2                                       ? 2
               : shape.count <= 5 || shape.precision == Precision::full ? 4
                                                                        : 8;
  plan.block_panels = shape.whole_block ? plan.panels_for(shape.count + 2) : 1;
  const std::size_t kept_blocks =
      (plan.panels_for(shape.count + shape.count / 4 + 2) + plan.block_panels - 1) / plan.block_panels;
  plan.kept_panels = kept_blocks * plan.block_panels;
  plan.most_panels = plan.kept_panels +
                     plan.block_panels * std::max<std::size_t>(plan.width >= 8 ? 3 : 6, kept_blocks * 3 / 4);
  plan.step_cost = 2.0 * (double)(plan.most_panels + 3) / (4 + (double)shape.nonzeros / (double)shape.rows) *
                   (plan.width >= 8 ? (double)plan.width / 8 : (double)plan.width / 4);
  return plan;
}

}  // namespace residua

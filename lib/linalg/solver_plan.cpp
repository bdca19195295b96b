#include "linalg/solver_plan.hpp"

#include <algorithm>
#include <cmath>

namespace residua {

Precision precision_for(double tolerance) { return tolerance >= 2e-5 ? Precision::single : Precision::full; }

// A product costs little more at 32 bytes a row than at 4, but a wider block needs more products in all.
// Beyond one pair, a block has at least two columns, so that a repeated eigenvalue shows itself.
std::size_t panel_width_for(std::size_t count, Precision precision, bool whole_block) {
  const std::size_t widest = precision == Precision::single ? 8 : 4;
  if (whole_block) return count <= 2 ? 4 : widest;
  if (count <= 2) return std::max<std::size_t>(count, 1);
  return count <= 16 ? 4 : widest;
}

SolverPlan plan_solve(const ProblemShape& shape) {
  SolverPlan plan{};
  plan.width = panel_width_for(shape.count, shape.precision, shape.whole_block);
  plan.block_panels = shape.whole_block ? plan.panels_for(shape.count + 2) : 1;
  // Eigenvalues of graphs come in clusters, and a restart that cuts through one loses much of the progress.
  const std::size_t kept_columns =
      std::min(2 * shape.count + 4, shape.count + std::max<std::size_t>(16, shape.count / 2));
  const std::size_t kept_blocks = divide_up(kept_columns, plan.block_columns());
  const std::size_t added_blocks =
      shape.whole_block ? 3 : std::max<std::size_t>(plan.width == 8 ? 4 : 6, kept_blocks * 2 / 3);
  plan.kept_panels = kept_blocks * plan.block_panels;
  plan.most_panels = (kept_blocks + added_blocks) * plan.block_panels;

  // In rough nanoseconds. A step streams the basis about twice, at 17 bytes a nanosecond or twice that from
  // cache. A review solves a small dense eigenproblem.
  const auto row_bytes = static_cast<double>(plan.width * bytes_of(shape.precision));
  const auto rows = static_cast<double>(shape.rows);
  const auto panels = static_cast<double>(plan.most_panels);
  const double step =
      rows * row_bytes * (8 + 1.5 * panels) / (rows * row_bytes * panels < 8e6 ? 35 : 17) + 20'000;
  const double product = (static_cast<double>(shape.nonzeros) + rows) * (1.2 + row_bytes / 32);
  const double review =
      1.5 * std::pow(panels * static_cast<double>(plan.width), 3) / static_cast<double>(plan.block_panels);
  plan.step_cost = (step + review / static_cast<double>(added_blocks)) / product;
  plan.review_cost = review / product;
  return plan;
}

}  // namespace residua

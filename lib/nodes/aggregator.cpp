#include "nodes/aggregator.hpp"

#include <algorithm>
#include <utility>

#include "linalg/panel_operator.hpp"

namespace residua::nodes {
namespace {

constexpr std::size_t kMostLanes = 8;

/// For rows so short that a call of memmove would cost more than the copy.
void copy_lanes(const double* from, std::size_t count, double* to) {
#pragma GCC unroll 8
  for (std::size_t lane = 0; lane < kMostLanes; ++lane) {
    if (lane < count) to[lane] = from[lane];
  }
}

}  // namespace

/// The product with panels of up to one width.
class Aggregator::Lanes {
 public:
  Lanes(const SparseMatrix& matrix, std::size_t width)
      : matrix_(matrix),
        product_(matrix, OperatorTerms(), width),
        in_(product_.rows(), width),
        out_(product_.rows(), width) {
    std::fill(in_.values.begin(), in_.values.end(), 0);
  }

  Precise multiply(const Precise& in) {
    constexpr std::array<double, kMostLanes> kZeros{};
    const std::size_t width = in.width;
    matrix_.to_panel_order<double>(in.values, width, [&](LocalId row, const double* values) {
      if (row < in_.rows) copy_lanes(values, width, in_.row(row));
    });
    product_.apply(in_.values.data(), out_.values.data());
    return matrix_.to_graph_order<double>(width, [&](LocalId row, double* values) {
      copy_lanes(row < out_.rows ? out_.row(row) : kZeros.data(), width, values);
    });
  }

 private:
  const SparseMatrix& matrix_;
  PanelOperator<double> product_;
  Precise in_;
  Precise out_;
};

Aggregator::Aggregator(const Graph& graph)
    : Aggregator(graph, std::make_shared<SparseMatrix>(distribute(graph, grid_for(graph.comm.size())),
                                                       kAggregatorBanding)) {}

Aggregator::Aggregator(const Graph& graph, std::shared_ptr<const SparseMatrix> matrix)
    : matrix_(std::move(matrix)), strengths_(graph.owned()) {
  for (LocalId vertex = 0; vertex < graph.owned(); ++vertex)
    strengths_[vertex] = graph.strength(vertex) / matrix_->unit();
}

Aggregator::~Aggregator() = default;

Precise Aggregator::sum_narrow(const Precise& in) {
  std::size_t doublings = 0;
  while (std::size_t{1} << doublings < in.width) ++doublings;
  std::unique_ptr<Lanes>& lanes = lanes_.at(doublings);
  if (!lanes) lanes = std::make_unique<Lanes>(*matrix_, std::size_t{1} << doublings);
  products_ += in.width;
  return lanes->multiply(in);
}

void Aggregator::sum(const Precise& in, Precise& out) {
  if (in.width <= kMostLanes) {
    if (&out != &in) release(out.values);
    out = sum_narrow(in);
    return;
  }
  reshape(out, in.rows, in.width);
  Precise slice;
  for (std::size_t first = 0; first < in.width; first += kMostLanes) {
    const std::size_t width = std::min(kMostLanes, in.width - first);
    reshape(slice, in.rows, width);
    for (std::size_t row = 0; row < in.rows; ++row) copy_lanes(in.row(row) + first, width, slice.row(row));
    slice = sum_narrow(slice);
    for (std::size_t row = 0; row < in.rows; ++row) copy_lanes(slice.row(row), width, out.row(row) + first);
  }
}

}  // namespace residua::nodes

#include "nodes/aggregator.hpp"

#include <algorithm>
#include <utility>

#include "linalg/panel_operator.hpp"

namespace residua::nodes {
namespace {

constexpr std::size_t kLanes = 8;

/// A vertex whose edges weigh less, in the product's unit, is beyond single precision and counts as isolated.
constexpr double kLeastStrength = 1e-30;

}  // namespace

Aggregator::Aggregator(const Graph& graph)
    : Aggregator(graph, std::make_shared<SparseMatrix>(distribute(graph, grid_for(graph.comm.size())))) {}

Aggregator::Aggregator(const Graph& graph, std::shared_ptr<const SparseMatrix> matrix)
    : matrix_(std::move(matrix)),
      product_(std::make_unique<PanelOperator<float>>(*matrix_, OperatorTerms(), kLanes)),
      inverse_strengths_(graph.owned()),
      columns_(graph.owned(), kLanes),
      panel_in_(product_->rows(), kLanes),
      panel_out_(product_->rows(), kLanes) {
  for (LocalId vertex = 0; vertex < graph.owned(); ++vertex) {
    const double strength = graph.strength(vertex) / product_->unit();
    inverse_strengths_[vertex] = strength > kLeastStrength ? static_cast<float>(1 / strength) : 0;
  }
}

Aggregator::~Aggregator() = default;

void Aggregator::multiply(const Matrix& in, Matrix& out, Divide divide) {
  if (out.rows != in.rows || out.width != in.width) out = Matrix(in.rows, in.width);
  for (std::size_t first = 0; first < in.width; first += kLanes) multiply_columns(in, out, first, divide);
  products_ += in.width;
}

void Aggregator::multiply_columns(const Matrix& in, Matrix& out, std::size_t first, Divide divide) {
  const std::size_t lanes = std::min(kLanes, in.width - first);
  for (std::size_t vertex = 0; vertex < in.rows; ++vertex) {
    const float factor = divide == Divide::before ? inverse_strengths_[vertex] : 1;
    const float* from = in.row(vertex) + first;
    float* to = columns_.row(vertex);
    for (std::size_t lane = 0; lane < kLanes; ++lane) to[lane] = lane < lanes ? factor * from[lane] : 0;
  }
  matrix_->to_panel_order<float>(columns_.values, kLanes, [&](LocalId row, const float* values) {
    if (row < panel_in_.rows) std::copy_n(values, kLanes, panel_in_.row(row));
  });
  product_->apply(panel_in_.values.data(), panel_out_.values.data());
  const Matrix sums = matrix_->to_graph_order<float>(kLanes, [&](LocalId row, float* values) {
    row < panel_out_.rows ? std::copy_n(panel_out_.row(row), kLanes, values) : std::fill_n(values, kLanes, 0);
  });
  const float unit = divide == Divide::neither ? static_cast<float>(product_->unit()) : 1;
  for (std::size_t vertex = 0; vertex < in.rows; ++vertex) {
    const float factor = divide == Divide::after ? inverse_strengths_[vertex] : unit;
    const float* from = sums.row(vertex);
    float* to = out.row(vertex) + first;
    for (std::size_t lane = 0; lane < lanes; ++lane) to[lane] = factor * from[lane];
  }
}

}  // namespace residua::nodes

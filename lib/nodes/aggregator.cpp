#include "nodes/aggregator.hpp"

#include <algorithm>
#include <cstring>
#include <utility>

#include "linalg/panel_operator.hpp"

namespace residua::nodes {
namespace {

/// A vertex whose edges weigh less, in the product's unit, is beyond single precision and counts as isolated.
constexpr double kLeastStrength = 1e-30;

}  // namespace

/// The product with a few columns at a time.
template <class T, std::size_t kLanes>
class Aggregator::Lanes {
 public:
  explicit Lanes(const SparseMatrix& matrix)
      : matrix_(matrix),
        product_(matrix, OperatorTerms(), kLanes),
        panel_in_(product_.rows(), kLanes),
        panel_out_(product_.rows(), kLanes) {}

  template <class Before, class After>
  void multiply(const Panel<T>& in, Panel<T>& out, std::size_t first, const Before& before,
                const After& after) {
    const std::size_t lanes = std::min(kLanes, in.width - first);
    columns_.resize(in.rows * kLanes);
    for (std::size_t vertex = 0; vertex < in.rows; ++vertex) {
      const T factor = before(vertex);
      const T* from = in.row(vertex) + first;
      T* to = &columns_[vertex * kLanes];
      for (std::size_t lane = 0; lane < kLanes; ++lane) to[lane] = lane < lanes ? factor * from[lane] : 0;
    }
    matrix_.to_panel_order<T>(columns_, kLanes, [&](LocalId row, const T* values) {
      if (row < panel_in_.rows) std::memcpy(panel_in_.row(row), values, sizeof(T[kLanes]));
    });
    product_.apply(panel_in_.values.data(), panel_out_.values.data());
    const Panel<T> sums = matrix_.to_graph_order<T>(kLanes, [&](LocalId row, T* values) {
      row < panel_out_.rows ? std::memcpy(values, panel_out_.row(row), sizeof(T[kLanes]))
                            : std::fill_n(values, kLanes, 0);
    });
    for (std::size_t vertex = 0; vertex < in.rows; ++vertex) {
      const T factor = after(vertex);
      const T* from = sums.row(vertex);
      T* to = out.row(vertex) + first;
      for (std::size_t lane = 0; lane < lanes; ++lane) to[lane] = factor * from[lane];
    }
  }

 private:
  const SparseMatrix& matrix_;
  PanelOperator<T> product_;
  Buffer<T> columns_;
  Panel<T> panel_in_;
  Panel<T> panel_out_;
};

Aggregator::Aggregator(const Graph& graph)
    : Aggregator(graph, std::make_shared<SparseMatrix>(distribute(graph, grid_for(graph.comm.size())))) {}

Aggregator::Aggregator(const Graph& graph, std::shared_ptr<const SparseMatrix> matrix)
    : matrix_(std::move(matrix)), inverse_strengths_(graph.owned()) {
  for (LocalId vertex = 0; vertex < graph.owned(); ++vertex) {
    const double strength = graph.strength(vertex) / matrix_->unit();
    inverse_strengths_[vertex] = strength > kLeastStrength ? static_cast<float>(1 / strength) : 0;
  }
}

Aggregator::~Aggregator() = default;

template <class T, std::size_t kLanes, class Before, class After>
void Aggregator::multiply(std::unique_ptr<Lanes<T, kLanes>>& lanes, const Panel<T>& in, Panel<T>& out,
                          const Before& before, const After& after) {
  if (!lanes) lanes = std::make_unique<Lanes<T, kLanes>>(*matrix_);
  if (out.rows != in.rows || out.width != in.width) out = Panel<T>(in.rows, in.width);
  for (std::size_t first = 0; first < in.width; first += kLanes)
    lanes->multiply(in, out, first, before, after);
  products_ += in.width;
}

void Aggregator::multiply(const Matrix& in, Matrix& out, Divide divide) {
  const float unit = divide == Divide::neither ? static_cast<float>(matrix_->unit()) : 1;
  multiply(
      single_, in, out,
      [&](std::size_t vertex) { return divide == Divide::before ? inverse_strengths_[vertex] : 1; },
      [&](std::size_t vertex) { return divide == Divide::after ? inverse_strengths_[vertex] : unit; });
}

void Aggregator::relative_sum(const Panel<double>& in, Panel<double>& out) {
  const auto one = [](std::size_t) { return 1.0; };
  in.width <= 2 ? multiply(narrow_, in, out, one, one) : multiply(wide_, in, out, one, one);
}

}  // namespace residua::nodes

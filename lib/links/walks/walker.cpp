#include "links/walks/walker.hpp"

#include <algorithm>
#include <cmath>

#include "graph/vertex_names.hpp"
#include "linalg/panel_operator.hpp"

namespace residua::links {
namespace {

/// What is left of a sum after its only term is taken back is rounding, up to this share of the term.
constexpr double kRounding = 1e-14;

void take_back(double& sum, double term) {
  sum = std::abs(sum - term) > kRounding * std::abs(term) ? sum - term : 0;
}

}  // namespace

std::unique_ptr<SparseMatrix> adjacency_matrix(const Graph& graph, std::size_t row_bytes) {
  return std::make_unique<SparseMatrix>(distribute(graph, grid_for(graph.comm.size())),
                                        Banding{row_bytes, 0});
}

Walker::Walker(const Network& network)
    : network_(network),
      matrix_(adjacency_matrix(network.graph(), kLanes * sizeof(double))),
      product_(std::make_unique<PanelOperator<double>>(*matrix_, OperatorTerms(), kLanes)),
      rows_(product_->rows()),
      vertex_at_(rows_) {
  const auto number = [&](LocalId row, LocalId* value) { *value = row < rows_ ? row : kAbsent; };
  row_of_ = matrix_->to_graph_order<LocalId>(1, number).values;
  for (LocalId vertex = 0; vertex < network.owned(); ++vertex) {
    if (row_of_[vertex] != kAbsent) vertex_at_[row_of_[vertex]] = vertex;
  }
  if (!network.directed()) return;
  for (LocalId vertex = 0; vertex < network.owned(); ++vertex) {
    const LocalId twin = network.twin(vertex);
    if (twin != kAbsent) row_of_[vertex] = std::min(row_of_[vertex], row_of_[twin]);
  }
  clear(by_role_out_);
}

Walker::~Walker() = default;

Buffer<double> Walker::strengths(Direction direction) const {
  Buffer<double> by_row(rows_, 0.0);
  for (const LocalId vertex : vertex_at_) {
    if (!network_.directed() || is_target(network_.id(vertex)) == (direction == Direction::backward)) {
      by_row[row_of_[vertex]] = network_.strength(vertex);
    }
  }
  return by_row;
}

LocalId Walker::row_of_id(VertexId id) const {
  const LocalId vertex = id == kNoVertex ? kAbsent : network_.find_whole(id);
  return vertex < network_.owned() ? row_of_[vertex] : kAbsent;
}

void Walker::clear(Vectors& vectors) const {
  if (vectors.width == 0) vectors = Vectors(rows_, kLanes);
  std::fill(vectors.values.begin(), vectors.values.end(), 0.0);
}

void Walker::start(Span<const Pair> starts, Vectors& vectors) {
  PerLane weights{};
  for (std::size_t lane = 0; lane < starts.size(); ++lane) weights[lane] = network_.weight_of(starts[lane]);
  network_.comm().sum_each(weights);
  leaves_out_ = weights != PerLane{};
  lanes_ = {};
  clear(vectors);
  for (std::size_t lane = 0; lane < starts.size(); ++lane) {
    lanes_[lane] = {row_of_id(starts[lane].source), row_of_id(starts[lane].target), weights[lane]};
    if (lanes_[lane].source != kAbsent) vectors.row(lanes_[lane].source)[lane] = 1;
  }
}

void Walker::step_between_roles(const Vectors& in, Vectors& out, Direction direction) {
  const auto departs = [&](std::size_t row) {
    return is_target(network_.id(vertex_at_[row])) == (direction == Direction::backward);
  };
  clear(by_role_in_);
  for (std::size_t row = 0; row < rows_; ++row) {
    if (departs(row)) std::copy_n(in.row(row_of_[vertex_at_[row]]), kLanes, by_role_in_.row(row));
  }
  product_->apply(by_role_in_.values.data(), by_role_out_.values.data());
  clear(out);
  for (std::size_t row = 0; row < rows_; ++row) {
    if (!departs(row)) std::copy_n(by_role_out_.row(row), kLanes, out.row(row_of_[vertex_at_[row]]));
  }
}

void Walker::take_back_left_out(const Vectors& in, Vectors& out) const {
  std::array<double, 2 * kLanes> at_ends{};
  for (std::size_t lane = 0; lane < kLanes; ++lane) {
    if (lanes_[lane].source != kAbsent) at_ends[2 * lane] = in.row(lanes_[lane].source)[lane];
    if (lanes_[lane].partner != kAbsent) at_ends[2 * lane + 1] = in.row(lanes_[lane].partner)[lane];
  }
  network_.comm().sum_each(at_ends);
  for (std::size_t lane = 0; lane < kLanes; ++lane) {
    const auto [source, partner, weight] = lanes_[lane];
    if (partner != kAbsent) take_back(out.row(partner)[lane], weight * at_ends[2 * lane]);
    if (source != kAbsent && !network_.directed())
      take_back(out.row(source)[lane], weight * at_ends[2 * lane + 1]);
  }
}

void Walker::step(const Vectors& in, Vectors& out, Direction direction) {
  products_ += kLanes;
  if (out.width == 0) clear(out);
  if (network_.directed()) {
    step_between_roles(in, out, direction);
  } else {
    product_->apply(in.values.data(), out.values.data());
  }
  if (const double unit = product_->unit(); unit != 1) {
    for (double& value : out.values) value *= unit;
  }
  if (leaves_out_ && direction == Direction::forward) take_back_left_out(in, out);
}

}  // namespace residua::links

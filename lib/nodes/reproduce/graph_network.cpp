#include "nodes/reproduce/graph_network.hpp"

#include <algorithm>
#include <numeric>

namespace residua::nodes {
namespace {

/// The hidden values of so many rows stay in the cache from one layer to the next.
constexpr std::size_t kBlockRows = 256;

void set_side_by_side(const Precise& left, const Precise& right, Precise& both) {
  double* next = reshape(both, left.rows, left.width + right.width);
  for (std::size_t row = 0; row < left.rows; ++row)
    next = std::copy_n(right.row(row), right.width, std::copy_n(left.row(row), left.width, next));
}

}  // namespace

Messages::Messages(const Problem& problem)
    : neighbours_(problem.neighbours), own_weights_(problem.options.network.own_weights) {
  const Graph& graph = problem.graph;
  const Buffer<double>& strengths = neighbours_.strengths();
  const double total = graph.comm.sum(std::accumulate(strengths.begin(), strengths.end(), 0.0));
  if (total > 0) own_edge_ = total / graph.comm.sum(static_cast<double>(graph.adjacency->columns.size()));
  for (const double strength : strengths) shares_.push_back(1 / (strength + own_edge_));
}

void Messages::average(const Precise& values, Precise& means) {
  neighbours_.sum(values, means);
  for (std::size_t row = 0, entry = 0; row < values.rows; ++row) {
    for (std::size_t column = 0; column < values.width; ++column, ++entry)
      means.values[entry] = shares_[row] * (means.values[entry] + own_edge_ * values.values[entry]);
  }
}

Precise Messages::encode(const Precise& values) {
  Precise input;
  average(values, own_weights_ ? sums_ : input);
  if (own_weights_) set_side_by_side(sums_, values, input);
  return input;
}

void Messages::decode(const Precise& output, Precise& prediction) {
  if (!own_weights_) return average(output, prediction);
  const std::size_t width = output.width / 2;
  reshape(part_, output.rows, width);
  for (std::size_t row = 0; row < output.rows; ++row) std::copy_n(output.row(row), width, part_.row(row));
  average(part_, prediction);
  for (std::size_t row = 0; row < output.rows; ++row) {
    for (std::size_t column = 0; column < width; ++column)
      prediction.row(row)[column] += output.row(row)[width + column];
  }
}

void Messages::decode_backward(const Precise& prediction_slopes, Precise& output_slopes) {
  reshape(part_, prediction_slopes.rows, prediction_slopes.width);
  for (std::size_t row = 0, entry = 0; row < part_.rows; ++row) {
    for (std::size_t column = 0; column < part_.width; ++column, ++entry)
      part_.values[entry] = shares_[row] * prediction_slopes.values[entry];
  }
  Precise& sums = own_weights_ ? sums_ : output_slopes;
  neighbours_.sum(part_, sums);
  for (std::size_t entry = 0; entry < sums.values.size(); ++entry)
    sums.values[entry] += own_edge_ * part_.values[entry];
  if (own_weights_) set_side_by_side(sums, prediction_slopes, output_slopes);
}

GraphNetwork::GraphNetwork(const Problem& problem, Messages& messages, std::size_t outputs, RandomKey key)
    : comm_(problem.graph.comm),
      messages_(messages),
      layers_({messages.copies() * problem.features.values.width, problem.options.network.hidden,
               messages.copies() * outputs},
              0, key),
      output_(problem.graph.owned(), messages.copies() * outputs) {
  layers_.scale_output(0);
}

const Precise& GraphNetwork::predict(const Precise& input, Purpose purpose) {
  const std::size_t blocks = divide_up(input.rows, kBlockRows);
  const bool learns = purpose == Purpose::learning;
  traces_.resize(std::max<std::size_t>(traces_.size(), learns ? blocks : 1));
  for (std::size_t block = 0; block < blocks; ++block) {
    const Rows<double> rows = layers_.forward(Rows<double>(input).part(block * kBlockRows, kBlockRows),
                                              traces_[learns ? block : 0]);
    std::copy_n(rows.data, rows.size(), output_.row(block * kBlockRows));
  }
  messages_.decode(output_, prediction_);
  return prediction_;
}

const std::vector<double>& GraphNetwork::gradient(const Precise& prediction_slopes) {
  messages_.decode_backward(prediction_slopes, output_);
  std::fill(layers_.gradient.begin(), layers_.gradient.end(), 0);
  for (std::size_t block = 0; block * kBlockRows < output_.rows; ++block) {
    layers_.backward(traces_[block], Rows<double>(output_).part(block * kBlockRows, kBlockRows));
    layers_.add_gradient(traces_[block]);
  }
  comm_.sum_each(layers_.gradient);
  return layers_.gradient;
}

}  // namespace residua::nodes

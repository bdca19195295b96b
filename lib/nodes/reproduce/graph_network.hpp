#pragma once

#include <vector>

#include "linalg/dense/perceptron.hpp"
#include "nodes/methods.hpp"

namespace residua::nodes {

/// The messages of a graph network. M takes the mean over a vertex's neighbours and itself, where it counts
/// as much as an average edge. All but the accessor are collective.
class Messages {
 public:
  explicit Messages(const Problem& problem);

  /// The columns of M X, and with `own_weights` then those of X. No column is mixed with another.
  Precise encode(const Precise& values);
  /// M Y, or with `own_weights` M times the left half of Y plus its right half.
  void decode(const Precise& output, Precise& prediction);
  /// The transpose of `decode`.
  void decode_backward(const Precise& prediction_slopes, Precise& output_slopes);

  /// How many columns of the input or the output stand for one of the features.
  [[nodiscard]] std::size_t copies() const { return own_weights_ ? 2 : 1; }

 private:
  void average(const Precise& values, Precise& means);

  Aggregator& neighbours_;
  bool own_weights_;
  double own_edge_ = 1;
  Buffer<double> shares_;  ///< One over each vertex's strength, its own edge included.
  Precise part_;
  Precise sums_;
};

/// Two rounds of message passing: M (ReLU(M X W + b) V + c). Every rank has the same parameters.
class GraphNetwork {
 public:
  /// It starts by predicting 0, the mean of every column.
  GraphNetwork(const Problem& problem, Messages& messages, std::size_t outputs, RandomKey key);

  /// Learning keeps the hidden values of every vertex, for `gradient`, and the input must last until then.
  enum class Purpose { answering, learning };

  /// Collective. `input` is from `Messages::encode`.
  const Precise& predict(const Precise& input, Purpose purpose = Purpose::answering);
  /// Collective. The derivatives of a loss by the parameters, from those by the latest prediction.
  const std::vector<double>& gradient(const Precise& prediction_slopes);

  [[nodiscard]] std::vector<double>& parameters() { return layers_.parameters; }

 private:
  Communicator comm_;
  Messages& messages_;
  Perceptron<double> layers_;
  std::vector<Perceptron<double>::Trace> traces_;  ///< One for each block of rows.
  Precise output_;
  Precise prediction_;
};

}  // namespace residua::nodes

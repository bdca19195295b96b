#include "nodes/default/mismatch.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <numeric>

#include "nodes/default/column_fits.hpp"
#include "nodes/default/label_mismatch.hpp"
#include "nodes/default/surprise.hpp"
#include "nodes/default/surroundings.hpp"

namespace residua::nodes {
namespace {

/// Columns are taken a few at a time, so that their surroundings need little memory.
constexpr std::size_t kColumnsAtOnce = 8;

/// A direction is fitted for every so many vertices.
constexpr std::uint64_t kVerticesPerDirection = 30;

/// How far a surprise may exceed the log likelihood ratio, which stays near 0 if features ignore the edges.
constexpr double kAllowance = 2;

/// Collective. A factor for each row that brings long ones to about one length, and the entries' mean square
/// to 1. Vertices are then compared by direction, and an outlier does not make its neighbours look wrong.
template <class T>
Buffer<double> length_factors(const Communicator& comm, const Panel<T>& rows) {
  constexpr double kSoftening = 4;
  const auto entries = static_cast<double>(comm.sum<std::uint64_t>(rows.values.size()));
  Buffer<double> factors(rows.rows, 0.0);
  double total = 0;
  for (std::size_t row = 0; row < rows.rows; ++row) {
    for (const double value : Span<const T>(rows.row(row), rows.width)) factors[row] += value * value;
    total += factors[row];
  }
  const double softening = kSoftening * comm.sum(total) / entries + 1e-12;
  total = 0;
  for (const double square : factors) total += square / (square + softening);
  const double mean_square = comm.sum(total) / entries + 1e-12;
  for (double& factor : factors) factor = 1 / std::sqrt((factor + softening) * mean_square);
  return factors;
}

using Columns = Span<const std::size_t>;

/// Collective. Calls `visit(some, own)` with a few of the columns at a time, each row times its factor,
/// centred.
template <class T, class Visit>
void for_each_slice(const Communicator& comm, const Panel<T>& rows, Columns columns,
                    const Buffer<double>& factors, const Visit& visit) {
  const auto vertices = static_cast<double>(comm.sum<std::uint64_t>(rows.rows));
  Precise own;
  for (std::size_t first = 0; first < columns.size(); first += kColumnsAtOnce) {
    const Columns some = columns.subspan(first, std::min(kColumnsAtOnce, columns.size() - first));
    reshape(own, rows.rows, some.size());
    std::array<double, kColumnsAtOnce> means{};
    for (std::size_t row = 0; row < own.rows; ++row) {
      for (std::size_t column = 0; column < own.width; ++column)
        means[column] += own.row(row)[column] = factors[row] * rows.row(row)[some[column]];
    }
    comm.sum_each(means);
    for (double& mean : means) mean /= vertices;
    for (std::size_t row = 0; row < own.rows; ++row) {
      for (std::size_t column = 0; column < own.width; ++column) own.row(row)[column] -= means[column];
    }
    visit(some, own);
  }
}

std::vector<std::size_t> all_columns(const Precise& panel) {
  std::vector<std::size_t> columns(panel.width);
  std::iota(columns.begin(), columns.end(), 0);
  return columns;
}

/// Both ways of comparing vertices with their surroundings. Each gives a log likelihood ratio by owned
/// vertex.
class Comparison {
 public:
  Comparison(const links::Network& network, Aggregator& neighbours)
      : network_(network), comm_(network.comm()), surroundings_(network, neighbours) {}

  /// Collective. Column by column, which sees rare words and says which columns are wrong.
  Buffer<double> by_column(const NormalScores& scores, const Matrix* reproduction, Buffer<Clues>& clues) {
    Buffer<double> log_ratios(network_.owned(), 0.0);
    const Matrix& values = scores.matrix.values;
    const Buffer<double> factors = length_factors(comm_, values);
    std::vector<std::size_t> columns;
    for (std::size_t column = 0; column < values.width; ++column) {
      if (!scores.is_category(column)) columns.push_back(column);
    }
    for_each_slice(comm_, values, columns, factors, [&](Columns some, const Precise& own) {
      mark_counted(own, [&](std::size_t row, std::size_t column) {
        return scores.matrix.is_known(row, some[column]);
      });
      const ColumnFits fits =
          fit(own, reproduction == nullptr ? nullptr : &slice_of(*reproduction, some, own));
      const std::vector<double> to_scores = slopes_back(values, some, own);
      for_each_counted(own, [&](std::size_t row, std::size_t column) {
        const double expected = fits.expected(row, column);
        const double log_ratio = fits.log_ratio(row, column, expected);
        log_ratios[row] += log_ratio;
        clues[row].offer(log_ratio, some[column], to_scores[column] * expected);
      });
    });
    return log_ratios;
  }

  /// Collective. Along the mixtures of principal directions that follow the edges most and least, which sees
  /// a faint trait that many columns share, and counts it once.
  Buffer<double> by_direction(const NormalScores& scores, const Directions& directions) {
    const std::size_t count = std::min<std::uint64_t>(
        directions.axes().values.size(),
        std::max<std::uint64_t>(2, comm_.sum<std::uint64_t>(network_.owned()) / kVerticesPerDirection));
    Precise places(network_.owned(), count);
    directions.for_each_run([&](std::size_t first, const Precise& /*rows*/, const Precise& coordinates) {
      for (std::size_t row = 0; row < coordinates.rows; ++row)
        std::copy_n(coordinates.row(row), count, places.row(first + row));
    });
    const Buffer<double> factors = length_factors(comm_, places);
    turn_to_edges(places, factors);
    std::vector<bool> described(network_.owned());
    for (std::size_t row = 0; row < described.size(); ++row) {
      for (std::size_t column = 0; column < scores.curves.size() && !described[row]; ++column)
        described[row] = scores.matrix.is_known(row, column);
    }
    Buffer<double> log_ratios(network_.owned(), 0.0);
    for_each_slice(comm_, places, all_columns(places), factors, [&](Columns /*some*/, const Precise& own) {
      mark_counted(own, [&](std::size_t row, std::size_t /*column*/) { return described[row]; });
      const ColumnFits fits = fit(own, nullptr);
      for_each_counted(own, [&](std::size_t row, std::size_t column) {
        log_ratios[row] += fits.log_ratio(row, column, fits.expected(row, column));
      });
    });
    return log_ratios;
  }

 private:
  template <class IsKnown>
  void mark_counted(const Precise& own, const IsKnown& is_known) {
    counted_.resize(own.values.size());
    for (LocalId row = 0; row < own.rows; ++row) {
      for (std::size_t column = 0; column < own.width; ++column)
        counted_[row * own.width + column] = network_.degree(row) > 0 && is_known(row, column) ? 1 : 0;
    }
  }

  template <class Visit>
  void for_each_counted(const Precise& own, const Visit& visit) const {
    for (std::size_t row = 0; row < own.rows; ++row) {
      for (std::size_t column = 0; column < own.width; ++column) {
        if (counted_[row * own.width + column] != 0) visit(row, column);
      }
    }
  }

  ColumnFits fit(const Precise& own, const Precise* reproduced) {
    const Surroundings::Means& means = surroundings_.around(own);
    std::vector<const Precise*> predictors = {&means.near, &means.far};
    if (reproduced != nullptr) predictors.push_back(reproduced);
    return {comm_, own, std::move(predictors), counted_};
  }

  /// A reproduction is in z-scores, whose tails are drawn in here.
  const Precise& slice_of(const Matrix& reproduction, Columns some, const Precise& own) {
    reshape(reproduced_, own.rows, own.width);
    for_each_counted(own, [&](std::size_t row, std::size_t column) {
      reproduced_.row(row)[column] = std::asinh(reproduction.row(row)[some[column]]);
    });
    return reproduced_;
  }

  /// Collective. What best turns each column of a slice back into normal scores.
  [[nodiscard]] std::vector<double> slopes_back(const Matrix& scores, Columns some,
                                                const Precise& own) const {
    std::vector<double> slopes(own.width);
    std::vector<double> squares(own.width, 1e-12);
    for_each_counted(own, [&](std::size_t row, std::size_t column) {
      const double value = own.row(row)[column];
      slopes[column] += value * scores.row(row)[some[column]];
      squares[column] += value * value;
    });
    comm_.sum_each(slopes);
    comm_.sum_each(squares);
    for (std::size_t column = 0; column < own.width; ++column) slopes[column] /= squares[column];
    return slopes;
  }

  /// Collective. Turns the rows to the axes of their covariance with their surroundings.
  void turn_to_edges(Precise& places, const Buffer<double>& factors) {
    constexpr std::size_t kRowsAtOnce = 1024;
    Precise covariance(places.width, places.width);
    std::fill(covariance.values.begin(), covariance.values.end(), 0.0);
    for_each_slice(comm_, places, all_columns(places), factors, [&](Columns some, Precise& slice) {
      const Surroundings::Means& means = surroundings_.around(slice);
      for (std::size_t row = 0, entry = 0; row < slice.rows; ++row) {
        for (; entry < (row + 1) * slice.width; ++entry)
          slice.values[entry] = factors[row] * (means.near.values[entry] + means.far.values[entry]);
      }
      if (slice.rows > 0) multiply<double>(slice, places, Transpose::left, covariance.row(some[0]));
    });
    comm_.sum_each(covariance.values);
    const Axes axes = axes_of(covariance);
    Precise turned;
    for (std::size_t first = 0; first < places.rows; first += kRowsAtOnce) {
      const Rows<double> run = Rows<double>(places).part(first, kRowsAtOnce);
      multiply<double>(run, axes.vectors, Transpose::neither, reshape(turned, run.rows, run.width));
      std::copy(turned.values.begin(), turned.values.end(), places.row(first));
    }
  }

  const links::Network& network_;
  Communicator comm_;
  Surroundings surroundings_;
  Buffer<std::uint8_t> counted_;
  Precise reproduced_;
};

}  // namespace

FeatureEvidence test_mismatch(const links::Network& network, Aggregator& neighbours,
                              const NormalScores& scores, const Directions& directions,
                              const Matrix* reproduction) {
  const Graph& graph = network.graph();
  FeatureEvidence evidence{{}, Buffer<Clues>(graph.owned(), Clues())};
  Comparison comparison(network, neighbours);
  Buffer<double> by_column = comparison.by_column(scores, reproduction, evidence.clues);
  add_label_mismatch(network, scores, by_column, evidence.clues);
  const Buffer<double> by_direction = comparison.by_direction(scores, directions);
  Buffer<double> first = surprise_of_wide(graph, by_column, 0.5);
  evidence.surprise = joint_surprise(graph, std::move(first), surprise_of_wide(graph, by_direction, 0.5));
  for (LocalId vertex = 0; vertex < graph.owned(); ++vertex) {
    const double log_ratio = (by_column[vertex] + by_direction[vertex]) / 2;
    const double log_odds = std::max(0.0, log_ratio) + std::log1p(std::exp(-std::abs(log_ratio)));
    evidence.surprise[vertex] = std::min(evidence.surprise[vertex], kAllowance + log_odds);
  }
  return evidence;
}

}  // namespace residua::nodes

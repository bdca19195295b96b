#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <utility>

#include "nodes/reproduce/reproduce.hpp"
#include "nodes/reproduce/trainer.hpp"

namespace residua::nodes {
namespace {

using Columns = std::vector<std::size_t>;

/// The columns that each network predicts.
std::vector<Columns> deal_columns(const Problem& problem) {
  const std::vector<MatrixColumn>& columns = problem.features.columns;
  std::vector<Columns> groups(
      std::min<std::size_t>(columns.back().feature + 1, problem.options.network.networks));
  for (std::size_t column = 0; column < columns.size(); ++column)
    groups[columns[column].feature % groups.size()].push_back(column);
  return groups;
}

Precise targets_of(const FeatureMatrix& features, const Columns& group) {
  Precise targets(features.values.rows, group.size());
  double* next = targets.values.data();
  for (std::size_t row = 0; row < targets.rows; ++row) {
    for (const std::size_t column : group)
      *next++ = features.is_known(row, column) ? features.values.row(row)[column] : NAN;
  }
  return targets;
}

/// Exchanges the input's entries that come from the group's columns with those of `stash`.
void swap_columns(const Columns& group, std::size_t feature_columns, Precise& input, Buffer<double>& stash) {
  double* next = stash.data();
  for (std::size_t first = 0; first < input.values.size(); first += feature_columns) {
    for (const std::size_t column : group) std::swap(input.values[first + column], *next++);
  }
}

}  // namespace

Matrix hide(const Problem& problem) {
  const Matrix& values = problem.features.values;
  Messages messages(problem);
  Trainer trainer(problem, messages);
  // The first round of messages keeps the columns apart, so it serves every network.
  Exercise exercise;
  std::copy(values.values.begin(), values.values.end(), reshape(exercise.targets, values.rows, values.width));
  exercise.input = messages.encode(exercise.targets);

  Matrix reproduction(values.rows, values.width);
  const std::vector<Columns> groups = deal_columns(problem);
  const RandomKey key(problem.options.seed, "hide");
  for (std::size_t index = 0; index < groups.size(); ++index) {
    const Columns& group = groups[index];
    exercise.targets = targets_of(problem.features, group);
    Buffer<double> stash(values.rows * group.size() * messages.copies(), 0);
    swap_columns(group, values.width, exercise.input, stash);
    for (std::uint32_t round = 0; round < problem.options.network.folds; ++round) {
      const Fold fold(problem, round);
      GraphNetwork network = trainer.fit(fmt::format("network {} of {}", index + 1, groups.size()), round,
                                         key.branch(index).branch(round), exercise);
      const Precise& prediction = network.predict(exercise.input);
      for (std::size_t row = 0; row < values.rows; ++row) {
        for (std::size_t place = 0; fold.predicts(row) && place < group.size(); ++place)
          reproduction.row(row)[group[place]] = rounded_prediction(prediction.row(row)[place]);
      }
    }
    swap_columns(group, values.width, exercise.input, stash);
  }
  return reproduction;
}

}  // namespace residua::nodes

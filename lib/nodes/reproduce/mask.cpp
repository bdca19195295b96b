#include <array>
#include <cmath>

#include "nodes/reproduce/reproduce.hpp"
#include "nodes/reproduce/trainer.hpp"

namespace residua::nodes {
namespace {

/// One of the disjoint masks into which a key deals the entries.
struct Mask {
  RandomKey key;
  std::uint32_t part = 0;
};

/// Calls `visit(row, column, masked)` for every entry.
template <class Visit>
void for_each_entry(const Problem& problem, const Mask& mask, const Visit& visit) {
  const std::vector<MatrixColumn>& columns = problem.features.columns;
  for (LocalId row = 0; row < problem.graph.owned(); ++row) {
    RandomStream random = mask.key.stream(problem.graph.ids[row]);
    bool masked = false;
    for (std::size_t column = 0; column < columns.size(); ++column) {
      if (column == 0 || columns[column].feature != columns[column - 1].feature)
        masked = random.below(problem.options.network.masks) == mask.part;
      visit(row, column, masked);
    }
  }
}

/// Collective. Asks for the masked entries from the others. Any fold given also blanks its unseen vertices,
/// whose values would otherwise reach the parameters through their neighbours' losses.
void set_exercise(const Problem& problem, Messages& messages, const Mask& mask, const Fold* fold,
                  Exercise& exercise) {
  const Matrix& values = problem.features.values;
  reshape(exercise.input, values.rows, values.width);
  reshape(exercise.targets, values.rows, values.width);
  for_each_entry(problem, mask, [&](LocalId row, std::size_t column, bool masked) {
    // Looking the values up spares a branch that no processor could predict.
    const double value = values.row(row)[column];
    const bool unseen = fold != nullptr && fold->role(row) == Role::unseen;
    const std::array<double, 2> shown = {unseen ? 0 : value, 0};
    const std::array<double, 2> asked = {NAN, problem.features.is_known(row, column) ? value : NAN};
    exercise.input.row(row)[column] = shown[masked ? 1 : 0];
    exercise.targets.row(row)[column] = asked[masked ? 1 : 0];
  });
  exercise.input = messages.encode(exercise.input);
}

}  // namespace

Matrix mask(const Problem& problem) {
  const Matrix& values = problem.features.values;
  Messages messages(problem);
  Trainer trainer(problem, messages);
  Matrix reproduction(values.rows, values.width);
  Exercise check;
  Exercise lesson;
  for (std::uint32_t round = 0; round < problem.options.network.folds; ++round) {
    const Fold fold(problem, round);
    const RandomKey key = RandomKey(problem.options.seed, "mask").branch(round);
    set_exercise(problem, messages, {key.branch(1)}, &fold, check);
    const auto draw = [&](std::uint32_t epoch) -> const Exercise& {
      set_exercise(problem, messages, {key.branch(2).branch(epoch)}, &fold, lesson);
      return lesson;
    };
    GraphNetwork network = trainer.fit("training", round, key.branch(0), check, draw);
    for (Mask cover{key.branch(3)}; cover.part < problem.options.network.masks; ++cover.part) {
      set_exercise(problem, messages, cover, nullptr, lesson);
      const Precise& prediction = network.predict(lesson.input);
      for_each_entry(problem, cover, [&](LocalId row, std::size_t column, bool masked) {
        if (masked && fold.predicts(row))
          reproduction.row(row)[column] = rounded_prediction(prediction.row(row)[column]);
      });
    }
  }
  return reproduction;
}

}  // namespace residua::nodes

#pragma once

#include <algorithm>
#include <cstddef>
#include <vector>

#include "core/communicator.hpp"
#include "linalg/dense/rows.hpp"
#include "nodes/default/normal_scores.hpp"

namespace residua::nodes {

/// The same on every rank.
struct Axes {
  Precise vectors;             ///< Orthonormal columns.
  std::vector<double> values;  ///< Largest first.
};

/// The eigenpairs of the symmetric part of a small matrix. A slight tilt settles ties, so that rounding,
/// which differs with the rank count, does not choose among equal ones.
Axes axes_of(const Precise& square);

/// The principal directions of the normal scores, once each column is measured in units of the noise that it
/// is taken to have. That keeps a rare flag, or a column that others determine, from ruling a distance.
class Directions {
 public:
  static constexpr std::size_t kMost = 64;

  /// Collective. Exact for up to `kMost` columns. Beyond, it takes a few passes over the scores, and no
  /// matrix has a row for each column and a column for each.
  Directions(const Communicator& comm, const NormalScores& scores, std::uint64_t seed);

  [[nodiscard]] const Axes& axes() const { return axes_; }
  [[nodiscard]] double noise(std::size_t column) const { return noise_[column]; }
  /// The mean variance along the other directions.
  [[nodiscard]] double variance_left() const { return variance_left_; }

  /// Calls `visit(first, rows, coordinates)` for runs of the scores' rows: in units of noise, and along the
  /// axes.
  template <class Visit>
  void for_each_run(const Visit& visit) const {
    Precise rows;
    Precise coordinates;
    for (std::size_t first = 0; first < scores_.rows; first += rows.rows) {
      load_run(first, rows, coordinates);
      visit(first, rows, coordinates);
    }
  }

 private:
  void load_run(std::size_t first, Precise& rows, Precise& coordinates) const;
  void improve_axes(const Communicator& comm, double vertices);

  const Matrix& scores_;
  std::vector<double> noise_;
  Axes axes_;
  double variance_left_ = 0;
};

}  // namespace residua::nodes

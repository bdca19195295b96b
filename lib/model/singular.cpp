#include "model/singular.hpp"

#include <algorithm>
#include <cmath>

#include "graph/totals.hpp"

namespace residua {
namespace {

std::size_t side_of(VertexId id) { return is_target(id) ? 1 : 0; }

/// Collective. For each side in turn, the inner products of a column with those before it.
template <class T>
std::vector<double> overlaps(const Communicator& comm, Span<const VertexId> vertices, const Panel<T>& panel,
                             std::size_t column) {
  std::vector<double> sums(2 * column);
  for (std::size_t row = 0; row < panel.rows; ++row) {
    const T* entries = panel.row(row);
    for (std::size_t other = 0; other < column; ++other) {
      sums[side_of(vertices[row]) * column + other] += double{entries[other]} * entries[column];
    }
  }
  comm.sum_each(sums);
  return sums;
}

/// Collective. Gives both sides of the columns from `first` to before `last` unit length.
template <class T>
void normalize_sides(const Communicator& comm, Span<const VertexId> vertices, Panel<T>& panel,
                     std::size_t first, std::size_t last) {
  std::vector<double> scales(2 * panel.width);
  const auto for_each_entry = [&](const auto& visit) {
    for (std::size_t row = 0; row < panel.rows; ++row) {
      double* of_side = &scales[side_of(vertices[row]) * panel.width];
      for (std::size_t column = first; column < last; ++column)
        visit(panel.row(row)[column], of_side[column]);
    }
  };
  for_each_entry([](T& entry, double& squares) { squares += double{entry} * entry; });
  comm.sum_each(scales);
  for (double& scale : scales) scale = scale > 0 ? 1 / std::sqrt(scale) : 0;
  for_each_entry([](T& entry, double& scale) { entry = static_cast<T>(entry * scale); });
}

/// Collective. An eigenvector of 0 may lie on one side alone. But once all positive values are among the
/// earlier columns, any vectors orthogonal to those serve.
template <class T>
void complete(const Communicator& comm, Span<const VertexId> vertices, Panel<T>& panel, std::size_t column) {
  const RandomKey key = RandomKey(0, "null space").branch(column);
  for (std::size_t row = 0; row < panel.rows; ++row) {
    panel.row(row)[column] = static_cast<T>(key.stream(vertices[row]).uniform() - 0.5);
  }
  for (int pass = 0; pass < 2; ++pass) {
    const std::vector<double> along = overlaps(comm, vertices, panel, column);
    for (std::size_t row = 0; row < panel.rows; ++row) {
      T* entries = panel.row(row);
      for (std::size_t other = 0; other < column; ++other) {
        entries[column] -= static_cast<T>(along[side_of(vertices[row]) * column + other] * entries[other]);
      }
    }
  }
  normalize_sides(comm, vertices, panel, column, column + 1);
}

template <class T>
void keep_columns(Panel<T>& panel, std::size_t count) {
  if (count == panel.width) return;
  Panel<T> kept(panel.rows, count);
  for (std::size_t row = 0; row < panel.rows; ++row) std::copy_n(panel.row(row), count, kept.row(row));
  panel = std::move(kept);
}

}  // namespace

std::uint64_t singular_value_count(const Communicator& comm, Span<const VertexId> vertices) {
  const RoleCounts roles = count_roles(comm, vertices);
  return std::min(roles.sources, roles.targets);
}

void split_into_singular_vectors(const Communicator& comm, Span<const VertexId> vertices, Eigenpairs& pairs) {
  const std::size_t count =
      std::min<std::uint64_t>(pairs.values.size(), singular_value_count(comm, vertices));
  pairs.values.resize(count);
  pairs.residuals.resize(count);
  const auto positive = static_cast<std::size_t>(
      std::count_if(pairs.values.begin(), pairs.values.end(), [](double value) { return value > 0; }));
  std::visit(
      [&](auto& panel) {
        keep_columns(panel, count);
        normalize_sides(comm, vertices, panel, 0, positive);
        for (std::size_t column = positive; column < count; ++column) complete(comm, vertices, panel, column);
      },
      pairs.vectors);
}

}  // namespace residua

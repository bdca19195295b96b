#include "linalg/dense_solve.hpp"

#include <algorithm>

namespace residua {

Attempt dense_solve(const Communicator& comm, Basis& basis, const ProblemShape& shape) {
  const std::size_t width = basis.width();
  const std::size_t rows_before = comm.sum_before(basis.local_rows());
  const auto for_each_entry = [&](std::size_t columns, const auto& visit) {
    for (std::size_t row = 0; row < basis.local_rows(); ++row) {
      for (std::size_t column = 0; column < columns; ++column)
        visit(row, column, as_index(rows_before + row));
    }
  };

  SmallMatrix matrix = SmallMatrix::Zero(as_index(shape.rows), as_index(shape.rows));
  for (std::size_t first = 0; first < shape.rows; first += width) {
    for_each_entry(width, [&](std::size_t row, std::size_t column, Eigen::Index global_row) {
      basis.set_entry(row, column, global_row == as_index(first + column) ? 1 : 0);
    });
    basis.apply({}, 0, 1);
    for_each_entry(std::min(width, shape.rows - first),
                   [&](std::size_t row, std::size_t column, Eigen::Index global_row) {
                     matrix(global_row, as_index(first + column)) = basis.entry(row, width + column);
                   });
  }
  Span<double> entries(matrix.data(), as_size(matrix.size()));
  comm.sum_each(entries);

  const SmallEigenpairs pairs = symmetric_eigenpairs(matrix);
  for_each_entry(divide_up(shape.count, width) * width, [&](std::size_t row, std::size_t column,
                                                            Eigen::Index global_row) {
    basis.set_entry(row, column, column < shape.count ? pairs.vectors(global_row, as_index(column)) : 0);
  });
  return {measure(basis, 0, shape.count, pairs.values.cwiseAbs().maxCoeff()), shape.rows + shape.count};
}

}  // namespace residua

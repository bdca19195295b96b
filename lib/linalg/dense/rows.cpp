#include "linalg/dense/rows.hpp"

#include <Teuchos_BLAS.hpp>
#include <algorithm>
#include <type_traits>

#include "core/ids.hpp"

namespace residua {
namespace {

int stride(std::size_t width) { return narrow<int>(std::max<std::size_t>(width, 1)); }

}  // namespace

// The BLAS stores by columns, so it is asked for the transposed product.
template <class T>
void multiply(Rows<T> left, Rows<T> right, Transpose transpose, T* out, T factor, T kept) {
  const bool turn_left = transpose == Transpose::left;
  const bool turn_right = transpose == Transpose::right;
  const auto flag = [](bool turned) { return turned ? Teuchos::TRANS : Teuchos::NO_TRANS; };
  const std::size_t rows = turn_left ? left.width : left.rows;
  const std::size_t width = turn_right ? right.rows : right.width;
  // OpenBLAS clears short rows several times as slowly.
  if (kept == 0) {
    std::fill_n(out, rows * width, T{0});
    kept = 1;
  }
  const Teuchos::BLAS<int, T> blas;
  // This rounds a row by its place among the others, which in single precision would show.
  if (std::is_same_v<T, double> && width == 1 && left.size() > 0) {
    blas.GEMV(flag(!turn_left), narrow<int>(left.width), narrow<int>(left.rows), factor, left.data,
              stride(left.width), right.data, 1, kept, out, 1);
    return;
  }
  blas.GEMM(flag(turn_right), flag(turn_left), narrow<int>(width), narrow<int>(rows),
            narrow<int>(turn_left ? left.rows : left.width), factor, right.data, stride(right.width),
            left.data, stride(left.width), kept, out, stride(width));
}

template <class T>
void add_inner_products(Rows<T> rows, T* out) {
  Teuchos::BLAS<int, T>().SYRK(Teuchos::LOWER_TRI, Teuchos::TRANS, narrow<int>(rows.rows),
                               narrow<int>(rows.width), T{1}, rows.data, stride(rows.width), T{1}, out,
                               stride(rows.rows));
}

template void add_inner_products(Rows<float>, float*);
template void add_inner_products(Rows<double>, double*);
template void multiply(Rows<float>, Rows<float>, Transpose, float*, float, float);
template void multiply(Rows<double>, Rows<double>, Transpose, double*, double, double);

}  // namespace residua

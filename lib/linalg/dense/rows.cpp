#include "linalg/dense/rows.hpp"

#include <Teuchos_BLAS.hpp>
#include <algorithm>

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
  const std::size_t width = turn_right ? right.rows : right.width;
  Teuchos::BLAS<int, T>().GEMM(flag(turn_right), flag(turn_left), narrow<int>(width),
                               narrow<int>(turn_left ? left.width : left.rows),
                               narrow<int>(turn_left ? left.rows : left.width), factor, right.data,
                               stride(right.width), left.data, stride(left.width), kept, out, stride(width));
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

#include "nodes/dense/rows.hpp"

#include <Teuchos_BLAS.hpp>
#include <algorithm>

#include "core/ids.hpp"

namespace residua::nodes {

// The BLAS stores by columns, so it is asked for the transposed product.
template <class T>
void multiply(Rows<T> left, Rows<T> right, Transpose transpose, T* out, T factor, T kept) {
  const bool turn_left = transpose == Transpose::left;
  const bool turn_right = transpose == Transpose::right;
  const auto flag = [](bool turned) { return turned ? Teuchos::TRANS : Teuchos::NO_TRANS; };
  const auto stride = [](std::size_t width) { return narrow<int>(std::max<std::size_t>(width, 1)); };
  const std::size_t width = turn_right ? right.rows : right.width;
  Teuchos::BLAS<int, T>().GEMM(flag(turn_right), flag(turn_left), narrow<int>(width),
                               narrow<int>(turn_left ? left.width : left.rows),
                               narrow<int>(turn_left ? left.rows : left.width), factor, right.data,
                               stride(right.width), left.data, stride(left.width), kept, out, stride(width));
}

template void multiply(Rows<float>, Rows<float>, Transpose, float*, float, float);
template void multiply(Rows<double>, Rows<double>, Transpose, double*, double, double);

}  // namespace residua::nodes

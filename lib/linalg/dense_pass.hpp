#pragma once

#include <cstddef>
#include <vector>

namespace residua {

/// One pass over panels of equal width: `outputs` become `inputs` times a small matrix, and may be among the
/// inputs; then the inner products of the `measured` panels with the last of them are added up.
template <class T>
struct DensePass {
  /// Panels are padded with zeros to a multiple of this many entries.
  static constexpr std::size_t kEntryMultiple = 128;

  std::size_t width = 0;    ///< 1, 2, 4 or 8.
  std::size_t entries = 0;  ///< In each panel.
  std::vector<const T*> inputs;
  std::vector<T*> outputs;
  std::vector<const T*> measured;
  /// Both are stored by columns, with a row for each column of the inputs, or of the measured panels.
  const double* coefficients = nullptr;
  double* products = nullptr;
};

/// Runs in the best instruction set that the processor has.
void run_pass(const DensePass<float>& pass);
void run_pass(const DensePass<double>& pass);

}  // namespace residua

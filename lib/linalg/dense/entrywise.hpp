#pragma once

#include <cstddef>

#include "linalg/dense/rows.hpp"

// The loops between the BLAS's products, in the best instruction set that the processor has. `T` is float or
// double.
namespace residua {

/// Adds a row of biases to each row, and multiplies the negative sums by `leak`, which is from 0 to 1.
template <class T>
void activate(Panel<T>& sums, const T* biases, T leak);

/// Multiplies the slopes by `leak` where the activations are not positive.
template <class T>
void gate(Panel<T>& slopes, const T* activations, T leak);

/// Writes the exponential of each entry, which is first held from -60 to 0.
void exponentiate(const Precise& exponents, float* values);

}  // namespace residua

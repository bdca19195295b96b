#include "linalg/kernels.hpp"

#include <algorithm>
#include <stdexcept>

// Highway includes this file again for each instruction set. Those left out add build time but no speed, or
// have vectors whose size is unknown when compiling.
#ifndef HWY_DISABLED_TARGETS
#define HWY_DISABLED_TARGETS \
  (HWY_SSSE3 | HWY_AVX3_DL | HWY_SVE | HWY_SVE2 | HWY_SVE_256 | HWY_SVE2_128 | HWY_RVV)
#endif
#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "linalg/kernels.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace residua::HWY_NAMESPACE {  // NOLINT(readability-identifier-naming)
namespace {

namespace hn = hwy::HWY_NAMESPACE;

// A loop over registers, which must be unrolled for them to stay out of memory.
#define RESIDUA_FOR_EACH(index, count) \
  _Pragma("GCC unroll 16") for (std::size_t index = 0; index < (count); ++index)

/// One row of a panel, in registers.
template <class T, std::size_t kWidth>
struct Row {
  using Tag = hn::CappedTag<T, kWidth>;
  static constexpr std::size_t kLanes = hn::MaxLanes(Tag());
  static constexpr std::size_t kParts = kWidth / kLanes;

  hn::Vec<Tag> parts[kParts];

  static HWY_INLINE Row zero() {
    Row row;
    RESIDUA_FOR_EACH(part, kParts) row.parts[part] = hn::Zero(Tag());
    return row;
  }
  static HWY_INLINE Row load(const T* from) {
    Row row;
    RESIDUA_FOR_EACH(part, kParts) row.parts[part] = hn::LoadU(Tag(), from + part * kLanes);
    return row;
  }
  HWY_INLINE void store(T* to) const {
    RESIDUA_FOR_EACH(part, kParts) hn::StoreU(parts[part], Tag(), to + part * kLanes);
  }
  HWY_INLINE void add(const Row& other) {
    RESIDUA_FOR_EACH(part, kParts) parts[part] = hn::Add(parts[part], other.parts[part]);
  }
  HWY_INLINE void add(T factor, const Row& other) {
    RESIDUA_FOR_EACH(part, kParts)
    parts[part] = hn::MulAdd(hn::Set(Tag(), factor), other.parts[part], parts[part]);
  }
  HWY_INLINE void multiply(T factor) {
    RESIDUA_FOR_EACH(part, kParts) parts[part] = hn::Mul(parts[part], hn::Set(Tag(), factor));
  }
  HWY_INLINE void add_to(double* sums) const {
    T values[kWidth];
    store(values);
    RESIDUA_FOR_EACH(column, kWidth) sums[column] += static_cast<double>(values[column]);
  }
};

template <class T, std::size_t kWidth, bool kWeighted>
HWY_INLINE void gather(const ProductPass<T>& pass, std::uint64_t entry, Row<T, kWidth>& sum) {
  constexpr std::size_t kLine = 64 / sizeof(T);
  // Single entries are small enough to stay in cache, or so cheap to issue that the processor overlaps them.
  if constexpr (kWidth > 1) {
    const T* ahead = pass.source + std::size_t{pass.columns[entry + SparseRows::kLookAhead]} * kWidth;
    RESIDUA_FOR_EACH(line, (kWidth + kLine - 1) / kLine) __builtin_prefetch(ahead + line * kLine);
  }
  const auto row = Row<T, kWidth>::load(pass.source + std::size_t{pass.columns[entry]} * kWidth);
  if constexpr (kWeighted) {
    sum.add(pass.weights[entry], row);
  } else {
    sum.add(row);
  }
}

template <class T, std::size_t kWidth, bool kWeighted>
HWY_INLINE Row<T, kWidth> sum_entries(const ProductPass<T>& pass, std::uint64_t entry, std::uint64_t end) {
  auto even = Row<T, kWidth>::zero();
  auto odd = even;
  for (; entry + 2 <= end; entry += 2) {
    gather<T, kWidth, kWeighted>(pass, entry, even);
    gather<T, kWidth, kWeighted>(pass, entry + 1, odd);
  }
  if (entry < end) gather<T, kWidth, kWeighted>(pass, entry, even);
  even.add(odd);
  return even;
}

// A hub's million equal terms, added one by one in single precision, would be wrong in the second digit.
constexpr LocalId kLongestPlainSum = 128;

template <class T, std::size_t kWidth, bool kWeighted>
HWY_NOINLINE void sum_long_row(const ProductPass<T>& pass, std::uint64_t entry, std::uint64_t end, T* out) {
  double sums[kWidth] = {};
  for (; entry < end; entry += kLongestPlainSum) {
    sum_entries<T, kWidth, kWeighted>(pass, entry, std::min(entry + kLongestPlainSum, end)).add_to(sums);
  }
  RESIDUA_FOR_EACH(column, kWidth) out[column] = static_cast<T>(sums[column]);
}

template <class T, std::size_t kWidth, bool kWeighted>
void product_rows(const ProductPass<T>& shared_pass, const RowRun& shared_run) {
  using Values = Row<T, kWidth>;
  // Copies, which the stores below cannot alias.
  const ProductPass<T> pass = shared_pass;
  const RowRun run = shared_run;
  std::uint64_t entry = run.first_entry;
  for (std::size_t row = run.first_row; row < run.first_row + run.rows; ++row, entry += run.length) {
    Values sum;
    if (HWY_LIKELY(run.length <= kLongestPlainSum)) {
      sum = sum_entries<T, kWidth, kWeighted>(pass, entry, entry + run.length);
    } else {
      T total[kWidth];
      sum_long_row<T, kWidth, kWeighted>(shared_pass, entry, entry + run.length, total);
      sum = Values::load(total);
    }
    if (pass.factor != nullptr) {
      const std::size_t group = pass.group != nullptr ? pass.group[row] : 0;
      sum.add(-pass.factor[row], Values::load(pass.low_rank + group * kWidth));
    }
    sum.multiply(pass.scale != nullptr ? pass.alpha * pass.scale[row] * pass.scale[row] : pass.alpha);
    if (pass.current != nullptr) sum.add(pass.beta, Values::load(pass.current + row * kWidth));
    if (pass.previous != nullptr) sum.add(pass.gamma, Values::load(pass.previous + row * kWidth));
    sum.store(pass.out + row * kWidth);
  }
}

template <class T, std::size_t kWidth>
void product(const ProductPass<T>& pass, const RowRun& run) {
  pass.weights != nullptr ? product_rows<T, kWidth, true>(pass, run)
                          : product_rows<T, kWidth, false>(pass, run);
}

template <class T, std::size_t kWidth>
void add_moments(const T* panel, const T* factor, const std::uint32_t* group, std::size_t rows,
                 double* sums) {
  using Values = Row<T, kWidth>;
  constexpr std::size_t kChains = 4;
  std::size_t row = 0;
  if (group == nullptr) {
    Values chains[kChains];
    RESIDUA_FOR_EACH(chain, kChains) chains[chain] = Values::zero();
    for (; row + kChains <= rows; row += kChains) {
      RESIDUA_FOR_EACH(chain, kChains)
      chains[chain].add(factor[row + chain], Values::load(panel + (row + chain) * kWidth));
    }
    RESIDUA_FOR_EACH(chain, kChains) chains[chain].add_to(sums);
  }
  for (; row < rows; ++row) {
    Values term = Values::load(panel + row * kWidth);
    term.multiply(factor[row]);
    term.add_to(sums + (group != nullptr ? group[row] * kWidth : 0));
  }
}

template <class T, std::size_t kWidth>
void scale_rows(const T* panel, const T* scale, bool divide, std::size_t rows, T* out) {
  for (std::size_t row = 0; row < rows; ++row) {
    auto values = Row<T, kWidth>::load(panel + row * kWidth);
    values.multiply(divide ? 1 / scale[row] : scale[row]);
    values.store(out + row * kWidth);
  }
}

// The dense loops hold a tile of the square matrix in registers: eight rows, one vector wide.
constexpr std::size_t kTileRows = 8;

template <class T, std::size_t kWidth>
void add_gram(const T* left, const T* right, std::size_t rows, double* sums) {
  constexpr std::size_t kLanes = Row<T, kWidth>::kLanes;
  using Part = Row<T, kLanes>;
  for (std::size_t top = 0; top < kWidth; top += kTileRows) {
    for (std::size_t side = 0; side < kWidth; side += kLanes) {
      Part tile[kTileRows];
      RESIDUA_FOR_EACH(index, kTileRows) tile[index] = Part::zero();
      for (std::size_t row = 0; row < rows; ++row) {
        __builtin_prefetch(left + (row + rows) * kWidth + side, 0, 2);
        const Part values = Part::load(right + row * kWidth + side);
        RESIDUA_FOR_EACH(index, kTileRows) tile[index].add(left[row * kWidth + top + index], values);
      }
      RESIDUA_FOR_EACH(index, kTileRows) tile[index].add_to(sums + (top + index) * kWidth + side);
    }
  }
}

template <class T, std::size_t kWidth>
void multiply(const T* panel, const T* square, bool add, std::size_t rows, T* out) {
  constexpr std::size_t kLanes = Row<T, kWidth>::kLanes;
  using Part = Row<T, kLanes>;
  for (std::size_t top = 0; top < kWidth; top += kTileRows) {
    for (std::size_t side = 0; side < kWidth; side += kLanes) {
      Part tile[kTileRows];
      RESIDUA_FOR_EACH(index, kTileRows) tile[index] = Part::load(square + (top + index) * kWidth + side);
      for (std::size_t row = 0; row < rows; ++row) {
        __builtin_prefetch(panel + (row + rows) * kWidth + side, 0, 2);
        Part sum = add || top > 0 ? Part::load(out + row * kWidth + side) : Part::zero();
        RESIDUA_FOR_EACH(index, kTileRows) sum.add(panel[row * kWidth + top + index], tile[index]);
        sum.store(out + row * kWidth + side);
      }
    }
  }
}

#undef RESIDUA_FOR_EACH

template <class T, std::size_t kWidth = 16>
Kernels<T> select(std::size_t width) {
  constexpr std::size_t kDense = std::max(kWidth, Kernels<T>::kLeastDenseWidth);
  if (width == kWidth) {
    return {product<T, kWidth>, add_moments<T, kWidth>, scale_rows<T, kWidth>, add_gram<T, kDense>,
            multiply<T, kDense>};
  }
  if constexpr (kWidth > 1) return select<T, kWidth / 2>(width);
  throw std::invalid_argument("a panel is 1, 2, 4, 8 or 16 vectors wide");
}

Kernels<float> select_float(std::size_t width) { return select<float>(width); }
Kernels<double> select_double(std::size_t width) { return select<double>(width); }

}  // namespace
}  // namespace residua::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace residua {

HWY_EXPORT(select_float);
HWY_EXPORT(select_double);

template <>
Kernels<float> kernels_for(std::size_t width) {
  return HWY_DYNAMIC_DISPATCH(select_float)(width);
}

template <>
Kernels<double> kernels_for(std::size_t width) {
  return HWY_DYNAMIC_DISPATCH(select_double)(width);
}

}  // namespace residua
#endif

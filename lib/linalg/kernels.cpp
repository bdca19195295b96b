#include "linalg/kernels.hpp"

#include <algorithm>
#include <stdexcept>

#include "linalg/tiles.hpp"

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
// NOLINTBEGIN(bugprone-macro-parentheses)
#define RESIDUA_FOR_EACH(index, count) \
  _Pragma("GCC unroll 16") for (std::size_t index = 0; index < (count); ++index)
// NOLINTEND(bugprone-macro-parentheses)

#define RESIDUA_INLINE_LAMBDA __attribute__((always_inline))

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
HWY_INLINE void scatter_entries(Span<const std::uint32_t> entries, const T* weights, const T* window,
                                T* sums) {
  using Values = Row<T, kWidth>;
  const std::size_t count = entries.size();
#pragma GCC unroll 4
  for (std::size_t index = 0; index < count; ++index) {
    const std::size_t entry = entries[index];
    T* slot = sums + (entry >> Tiles::kWindowBits) * kWidth;
    const Values term = Values::load(window + entry % Tiles::kWindowColumns * kWidth);
    Values sum = Values::load(slot);
    kWeighted ? sum.add(weights[index], term) : sum.add(term);
    sum.store(slot);
  }
}

template <class T, std::size_t kWidth>
void scatter(Span<const std::uint32_t> entries, const T* weights, const T* window, T* sums) {
  weights != nullptr ? scatter_entries<T, kWidth, true>(entries, weights, window, sums)
                     : scatter_entries<T, kWidth, false>(entries, weights, window, sums);
}

/// Calls `values_of(i)` for each i below `count`, and adds the result to the moments as part of row
/// `row_of(i)`. A single group's moments stay in registers for a few rows at a time.
template <class T, std::size_t kWidth, class RowOf, class ValuesOf>
HWY_INLINE void with_moments(const RowUpdate<T>& update, std::size_t count, const RowOf& row_of,
                             const ValuesOf& values_of) {
  using Values = Row<T, kWidth>;
  constexpr std::size_t kRowsInRegisters = 64;
  for (std::size_t first = 0; first < count; first += kRowsInRegisters) {
    Values moments = Values::zero();
    Values lift_moments = Values::zero();
    for (std::size_t index = first; index < std::min(count, first + kRowsInRegisters); ++index) {
      Values values = values_of(index);
      const std::size_t row = row_of(index);
      if (update.lift != nullptr) lift_moments.add(update.lift[row], values);
      if (update.group != nullptr) {
        values.multiply(update.factor[row]);
        values.add_to(update.moments + update.group[row] * kWidth);
      } else if (update.factor != nullptr) {
        moments.add(update.factor[row], values);
      }
    }
    if (update.factor != nullptr) moments.add_to(update.moments);
    if (update.lift != nullptr) lift_moments.add_to(update.lift_moments);
  }
}

template <class T>
HWY_INLINE T sum_coefficient(const RowUpdate<T>& update, std::size_t row) {
  return update.scale != nullptr ? update.alpha * update.scale[row] * update.scale[row] : update.alpha;
}

// These loops copy the update, which their stores could otherwise alias.
template <class T, std::size_t kWidth>
void finish_rows(const RowUpdate<T>& shared, std::size_t first, std::size_t last, T* sums) {
  using Values = Row<T, kWidth>;
  const RowUpdate<T> update = shared;
  const auto row_of = [first](std::size_t index) { return first + index; };
  with_moments<T, kWidth>(update, last - first, row_of, [&](std::size_t index) RESIDUA_INLINE_LAMBDA {
    const std::size_t row = first + index;
    Values values = Values::load(sums + index * kWidth);
    Values::zero().store(sums + index * kWidth);
    if (update.factor != nullptr) {
      const std::size_t group = update.group != nullptr ? update.group[row] : 0;
      values.add(-update.factor[row], Values::load(update.low_rank + group * kWidth));
    }
    if (update.lift != nullptr) values.add(update.lift[row], Values::load(update.lifted));
    values.multiply(sum_coefficient(update, row));
    values.add(update.beta, Values::load(update.current + row * kWidth));
    if (update.previous != nullptr) values.add(-1, Values::load(update.previous + row * kWidth));
    values.store(update.out + row * kWidth);
    return values;
  });
}

template <class T, std::size_t kWidth>
void add_late_sums(const RowUpdate<T>& shared, Span<const LocalId> rows, const T* sums) {
  using Values = Row<T, kWidth>;
  const RowUpdate<T> update = shared;
  const auto row_of = [rows](std::size_t index) -> std::size_t { return rows[index]; };
  with_moments<T, kWidth>(update, rows.size(), row_of, [&](std::size_t index) RESIDUA_INLINE_LAMBDA {
    Values change = Values::load(sums + index * kWidth);
    change.multiply(sum_coefficient(update, row_of(index)));
    T* out = update.out + row_of(index) * kWidth;
    Values values = Values::load(out);
    values.add(change);
    values.store(out);
    return change;
  });
}

template <class T, std::size_t kWidth>
void add_moments(const RowUpdate<T>& shared, std::size_t rows) {
  const RowUpdate<T> update = shared;
  with_moments<T, kWidth>(
      update, rows, [](std::size_t row) { return row; },
      [&](std::size_t row)
          RESIDUA_INLINE_LAMBDA { return Row<T, kWidth>::load(update.current + row * kWidth); });
}

template <class T, std::size_t kWidth>
void pack_rows(const T* panel, Span<const LocalId> rows, T* out) {
  for (std::size_t index = 0; index < rows.size(); ++index) {
    Row<T, kWidth>::load(panel + rows[index] * kWidth).store(out + index * kWidth);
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

/// The dense loops hold a tile of the small matrix in registers: one vector wide, and up to 8 rows deep.
template <class T, std::size_t kWidth>
struct Tile {
  static constexpr DenseShape kShape{kWidth};
  static constexpr std::size_t kDepth = std::min<std::size_t>(kShape.group, 8);
  // Two groups of floats fit a vector, because processors shuffle cheaply within 128 bits.
  static constexpr std::size_t kLanes = Row < T, sizeof(T) == 4 ? kShape.row : kShape.group > ::kLanes;
  using Part = Row<T, kLanes>;

  /// Adds `other` to `sum`, each lane times entry `index` of its own group in `row`.
  static HWY_INLINE void add_scaled(const T* row, std::size_t side, std::size_t index, const Part& other,
                                    Part& sum) {
    if constexpr (kLanes > kShape.group) {
      const auto entries = Part::load(row).parts[0];
      const auto factors = index == 0   ? hn::Broadcast<0>(entries)
                           : index == 1 ? hn::Broadcast<1>(entries)
                           : index == 2 ? hn::Broadcast<2>(entries)
                                        : hn::Broadcast<3>(entries);
      sum.parts[0] = hn::MulAdd(factors, other.parts[0], sum.parts[0]);
    } else {
      sum.add(row[side / kShape.group * kShape.group + index], other);
    }
  }
};

// Both loops take several rows at once, to keep eight chains of additions going, and prefetch the next chunk.
template <class T, std::size_t kWidth>
void add_gram(const T* left, const T* right, std::size_t rows, double* sums) {
  using Shape = Tile<T, kWidth>;
  using Part = typename Shape::Part;
  constexpr std::size_t kRow = Shape::kShape.row;
  constexpr std::size_t kAtOnce = 8 / Shape::kDepth;
  for (std::size_t top = 0; top < Shape::kShape.group; top += Shape::kDepth) {
    for (std::size_t side = 0; side < kRow; side += Shape::kLanes) {
      Part tile[8];
      // NOLINTNEXTLINE(modernize-loop-convert)
      RESIDUA_FOR_EACH(chain, 8) tile[chain] = Part::zero();
      for (std::size_t row = 0; row < rows; row += kAtOnce) {
        __builtin_prefetch(left + (row + rows) * kRow + side, 0, 2);
        RESIDUA_FOR_EACH(chain, 8) {
          const std::size_t start = (row + chain / Shape::kDepth) * kRow;
          Shape::add_scaled(left + start, side, top + chain % Shape::kDepth, Part::load(right + start + side),
                            tile[chain]);
        }
      }
      RESIDUA_FOR_EACH(index, Shape::kDepth) {
        if constexpr (kAtOnce == 2) tile[index].add(tile[index + Shape::kDepth]);
        tile[index].add_to(sums + (top + index) * kRow + side);
      }
    }
  }
}

template <class T, std::size_t kWidth>
void multiply(const T* panel, const T* matrix, bool add, std::size_t rows, T* out) {
  using Shape = Tile<T, kWidth>;
  using Part = typename Shape::Part;
  constexpr std::size_t kRow = Shape::kShape.row;
  constexpr std::size_t kAtOnce = DenseShape::kRowMultiple;
  for (std::size_t top = 0; top < Shape::kShape.group; top += Shape::kDepth) {
    for (std::size_t side = 0; side < kRow; side += Shape::kLanes) {
      Part tile[Shape::kDepth];
      RESIDUA_FOR_EACH(index, Shape::kDepth) tile[index] = Part::load(matrix + (top + index) * kRow + side);
      for (std::size_t row = 0; row < rows; row += kAtOnce) {
        Part sums[kAtOnce];
        RESIDUA_FOR_EACH(next, kAtOnce) {
          if (next * kRow * sizeof(T) % 64 == 0)
            __builtin_prefetch(panel + (row + rows + next) * kRow + side, 0, 2);
          sums[next] = add || top > 0 ? Part::load(out + (row + next) * kRow + side) : Part::zero();
        }
        RESIDUA_FOR_EACH(index, Shape::kDepth) {
          RESIDUA_FOR_EACH(next, kAtOnce)
          Shape::add_scaled(panel + (row + next) * kRow, side, top + index, tile[index], sums[next]);
        }
        RESIDUA_FOR_EACH(next, kAtOnce) sums[next].store(out + (row + next) * kRow + side);
      }
    }
  }
}

#undef RESIDUA_FOR_EACH
#undef RESIDUA_INLINE_LAMBDA

template <class T, std::size_t kWidth = 16>
Kernels<T> select(std::size_t width) {
  constexpr std::size_t kDense = DenseShape(kWidth).group;
  if (width == kWidth) {
    return {scatter<T, kWidth>,   finish_rows<T, kWidth>, add_late_sums<T, kWidth>, add_moments<T, kWidth>,
            pack_rows<T, kWidth>, scale_rows<T, kWidth>,  add_gram<T, kDense>,      multiply<T, kDense>};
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

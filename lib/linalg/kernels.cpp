#include "linalg/kernels.hpp"

#include <algorithm>
#include <stdexcept>
#include <type_traits>

#include "core/instruction_sets.hpp"
#include "linalg/tiles.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "linalg/kernels.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace residua::HWY_NAMESPACE {  // NOLINT(readability-identifier-naming)
namespace {

namespace hn = hwy::HWY_NAMESPACE;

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

template <class T, std::size_t kWidth, bool kFar, bool kWeighted>
HWY_INLINE void scatter_entries(Span<const std::uint32_t> entries, const T* weights, const T* window,
                                T* sums) {
  using Values = Row<T, kWidth>;
  const auto add = [&](std::size_t index) RESIDUA_INLINE_LAMBDA {
    const std::size_t entry = entries[index];
    T* slot = sums + (entry >> Tiles::kWindowBits) * kWidth;
    const Values term = Values::load(window + entry % Tiles::kWindowColumns * kWidth);
    Values sum = Values::load(slot);
    kWeighted ? sum.add(weights[index], term) : sum.add(term);
    sum.store(slot);
  };
  constexpr std::size_t kAtOnce = 8;
  constexpr std::size_t kLookAhead = 256;
  std::size_t index = 0;
  for (; index + kAtOnce <= entries.size(); index += kAtOnce) {
    // Entries are read once, and this hint keeps them from displacing the sums.
    __builtin_prefetch(entries.data() + index + kLookAhead, 0, 0);
    if constexpr (kFar) {
      const std::uint32_t* ahead = entries.data() + index + Tiles::kSpareEntries;
      RESIDUA_FOR_EACH(next, kAtOnce)
      __builtin_prefetch(sums + (ahead[next] >> Tiles::kWindowBits) * kWidth, 1);
    }
    RESIDUA_FOR_EACH(next, kAtOnce) add(index + next);
  }
  for (; index < entries.size(); ++index) add(index);
}

template <class T, std::size_t kWidth, bool kFar>
void scatter(Span<const std::uint32_t> entries, const T* weights, const T* window, T* sums) {
  weights != nullptr ? scatter_entries<T, kWidth, kFar, true>(entries, weights, window, sums)
                     : scatter_entries<T, kWidth, kFar, false>(entries, weights, window, sums);
}

/// Calls `values_of(i)` for each i below `count`, and adds the result to the moments as part of row
/// `row_of(i)`. A single group's moments stay in registers for a few rows at a time.
template <class T, std::size_t kWidth, bool kGrouped, class RowOf, class ValuesOf>
HWY_INLINE void with_moments(const RowUpdate<T>& update, std::size_t count, const RowOf& row_of,
                             const ValuesOf& values_of) {
  using Values = Row<T, kWidth>;
  constexpr std::size_t kRowsInRegisters = 64;
  for (std::size_t first = 0; first < count; first += kRowsInRegisters) {
    Values moments = Values::zero();
    Values lift_moments = Values::zero();
    const std::size_t last = std::min(count, first + kRowsInRegisters);
    for (std::size_t index = first; index < last; ++index) {
      const std::size_t row = row_of(index);
      const T factor = update.factor[row];
      const T lift = update.lift[row];
      Values values = values_of(index, factor, lift);
      lift_moments.add(lift, values);
      if constexpr (kGrouped) {
        values.multiply(factor);
        values.add_to(update.moments + update.group[row] * kWidth);
      } else {
        moments.add(factor, values);
      }
    }
    moments.add_to(update.moments);
    lift_moments.add_to(update.lift_moments);
  }
}

/// Calls `loop` with whether the update has groups, as a type.
template <class T, class Loop>
HWY_INLINE void choose_grouping(const RowUpdate<T>& update, const Loop& loop) {
  update.group != nullptr ? loop(std::true_type()) : loop(std::false_type());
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
  const Values lifted = Values::load(update.lifted);
  const Values low_rank = Values::load(update.low_rank);
  const auto row_of = [first](std::size_t index) { return first + index; };
  choose_grouping(update, [&](auto grouped) RESIDUA_INLINE_LAMBDA {
    constexpr bool kGrouped = decltype(grouped)::value;
    with_moments<T, kWidth, kGrouped>(
        update, last - first, row_of, [&](std::size_t index, T factor, T lift) RESIDUA_INLINE_LAMBDA {
          const std::size_t row = first + index;
          Values values = Values::load(sums + index * kWidth);
          Values::zero().store(sums + index * kWidth);
          values.add(factor,
                     kGrouped ? Values::load(update.low_rank + update.group[row] * kWidth) : low_rank);
          values.add(lift, lifted);
          values.multiply(sum_coefficient(update, row));
          values.add(update.beta, Values::load(update.current + row * kWidth));
          values.add(update.gamma, Values::load(update.previous + row * kWidth));
          values.store(update.out + row * kWidth);
          return values;
        });
  });
}

template <class T, std::size_t kWidth>
void add_late_sums(const RowUpdate<T>& shared, Span<const LocalId> rows, const T* sums) {
  using Values = Row<T, kWidth>;
  const RowUpdate<T> update = shared;
  const auto row_of = [rows](std::size_t index) -> std::size_t { return rows[index]; };
  const auto add = [&](std::size_t index, T /*factor*/, T /*lift*/) RESIDUA_INLINE_LAMBDA {
    Values change = Values::load(sums + index * kWidth);
    change.multiply(sum_coefficient(update, row_of(index)));
    T* out = update.out + row_of(index) * kWidth;
    Values values = Values::load(out);
    values.add(change);
    values.store(out);
    return change;
  };
  choose_grouping(update, [&](auto grouped) RESIDUA_INLINE_LAMBDA {
    with_moments<T, kWidth, decltype(grouped)::value>(update, rows.size(), row_of, add);
  });
}

template <class T, std::size_t kWidth>
void add_moments(const RowUpdate<T>& shared, std::size_t rows) {
  const RowUpdate<T> update = shared;
  const auto load = [&](std::size_t row, T /*factor*/, T /*lift*/)
                        RESIDUA_INLINE_LAMBDA { return Row<T, kWidth>::load(update.current + row * kWidth); };
  choose_grouping(update, [&](auto grouped) RESIDUA_INLINE_LAMBDA {
    with_moments<T, kWidth, decltype(grouped)::value>(
        update, rows, [](std::size_t row) { return row; }, load);
  });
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

#undef RESIDUA_INLINE_LAMBDA

template <class T, std::size_t kWidth = 8>
Kernels<T> select(std::size_t width) {
  if (width == kWidth) {
    return {scatter<T, kWidth, false>, scatter<T, kWidth, true>, finish_rows<T, kWidth>,
            add_late_sums<T, kWidth>,  add_moments<T, kWidth>,   pack_rows<T, kWidth>,
            scale_rows<T, kWidth>};
  }
  if constexpr (kWidth > 1) return select<T, kWidth / 2>(width);
  throw std::invalid_argument("a panel is 1, 2, 4 or 8 vectors wide");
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

#include "linalg/dense_pass.hpp"

#include <algorithm>
#include <stdexcept>

#include "core/buffer.hpp"
#include "core/instruction_sets.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "linalg/dense_pass.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace residua::HWY_NAMESPACE {  // NOLINT(readability-identifier-naming)
namespace {

namespace hn = hwy::HWY_NAMESPACE;

// Inner products add up in T over a chunk, which the first-level cache holds, and in double across chunks.
constexpr std::size_t kChunkBytes = 4096;
constexpr std::size_t kPrefetchBytes = 1024;
constexpr std::size_t kLineBytes = 64;

// Enough independent additions to keep a processor's multipliers busy.
constexpr std::size_t kChains = 8;

/// Multiplies by a small matrix with almost no shuffles. A row is taken in groups of up to 128 bits. Lane l
/// of a group times the entry for column l ^ k goes into a sum of its own for each k, and only the finished
/// sums are shuffled. A vector holds several narrow rows, or part of one wide row.
template <class T, std::size_t kWidth>
class Pass {
  static constexpr bool kNarrow = kWidth * sizeof(T) <= 16;
  using Tag = hn::CappedTag<T, kNarrow ? 16 : kWidth>;
  using Vector = hn::Vec<Tag>;
  static constexpr std::size_t kLanes = hn::MaxLanes(Tag());
  static constexpr std::size_t kGroup = std::min({kWidth, kLanes, 16 / sizeof(T)});
  static constexpr std::size_t kGroups = kWidth / kGroup;
  static constexpr std::size_t kStride = std::max(kWidth, kLanes);
  static constexpr std::size_t kAtOnce = kChains / kGroup;
  static constexpr std::size_t kStep = kAtOnce * kStride;

 public:
  static void run(const DensePass<T>& pass) {
    const std::vector<const T*> inputs = groups_of(pass.inputs);
    std::vector<const T*> measured = groups_of(pass.measured);
    if (measured.size() % 2 != 0) measured.push_back(measured.back());
    Buffer<T> coefficients(pass.outputs.size() * kStride * inputs.size() * kGroup);
    for (std::size_t out = 0, place = 0; out < pass.outputs.size(); ++out) {
      for_each_place(inputs.size(), [&](std::size_t row, std::size_t column) {
        coefficients[place++] =
            static_cast<T>(pass.coefficients[(out * kWidth + column) * inputs.size() * kGroup + row]);
      });
    }
    Buffer<T> results(pass.outputs.size() * kStep);
    std::vector<double> sums(kStride * measured.size() * kGroup);
    for (std::size_t first = 0; first < pass.entries; first += kChunkBytes / sizeof(T)) {
      const std::size_t last = std::min(pass.entries, first + kChunkBytes / sizeof(T));
      if (!inputs.empty()) combine(inputs, coefficients.data(), pass.outputs, first, last, results.data());
      if (!measured.empty()) measure(measured, pass.measured.back(), first, last, sums.data());
    }
    const std::size_t rows = pass.measured.size() * kWidth;
    const double* sum = sums.data();
    for_each_place(measured.size(), [&](std::size_t row, std::size_t column) {
      if (row < rows) pass.products[column * rows + row] += *sum;
      ++sum;
    });
  }

 private:
  static std::vector<const T*> groups_of(const std::vector<const T*>& panels) {
    std::vector<const T*> groups;
    for (const T* panel : panels) {
      for (std::size_t group = 0; group < kGroups; ++group) groups.push_back(panel + group * kGroup);
    }
    return groups;
  }

  /// Visits a small matrix's entries in the order in which the loops hold them.
  template <class Visit>
  static void for_each_place(std::size_t groups, const Visit& visit) {
    for (std::size_t part = 0; part < kStride; part += kLanes) {
      for (std::size_t turn = 0; turn < groups * kGroup; ++turn) {
        for (std::size_t lane = 0; lane < kLanes; ++lane)
          visit(turn / kGroup * kGroup + lane % kGroup, (part + lane) % kWidth ^ turn % kGroup);
      }
    }
  }

  static HWY_INLINE Vector load_group(const T* group) {
    if constexpr (kGroups > 1 && kLanes > kGroup) return hn::LoadDup128(Tag(), group);
    return hn::LoadU(Tag(), group);
  }

  /// Lane l gets lane l ^ turn. The shuffles are found by their argument, as one-lane targets lack them.
  static HWY_INLINE Vector turned(Vector values, std::size_t turn) {
    if constexpr (kGroup == 4) {
      if (turn >= 2) return turn == 2 ? Shuffle1032(values) : Shuffle0123(values);
    }
    if constexpr (kGroup > 1) {
      if (turn == 1) return hn::Reverse2(Tag(), values);
    }
    return values;
  }

  static HWY_INLINE void prefetch(const T* from, std::size_t entries) {
    for (std::size_t entry = 0; entry < entries; entry += kLineBytes / sizeof(T))
      __builtin_prefetch(from + entry);
  }

  /// One vector of each of a step's rows.
  static HWY_INLINE void combine_part(const std::vector<const T*>& inputs, const T* coefficients,
                                      std::size_t entry, T* result) {
    Vector sums[kAtOnce][kGroup];
    RESIDUA_FOR_EACH(chain, kChains) sums[chain / kGroup][chain % kGroup] = hn::Zero(Tag());
    for (const T* input : inputs) {
      RESIDUA_FOR_EACH(row, kAtOnce) {
        const Vector values = load_group(input + entry + row * kStride);
        RESIDUA_FOR_EACH(turn, kGroup)
        sums[row][turn] = hn::MulAdd(values, hn::Load(Tag(), coefficients + turn * kLanes), sums[row][turn]);
      }
      coefficients += kGroup * kLanes;
    }
    RESIDUA_FOR_EACH(row, kAtOnce) {
      Vector total = sums[row][0];
      RESIDUA_FOR_EACH(turn, kGroup - 1) total = hn::Add(total, turned(sums[row][turn + 1], turn + 1));
      hn::StoreU(total, Tag(), result + row * kStride);
    }
  }

  static void combine(const std::vector<const T*>& inputs, const T* coefficients,
                      const std::vector<T*>& outputs, std::size_t first, std::size_t last, T* results) {
    const std::size_t groups = inputs.size();
    const std::size_t panels = outputs.size();
    for (std::size_t entry = first; entry < last; entry += kStep) {
      for (std::size_t group = 0; group < groups; group += kGroups)
        prefetch(inputs[group] + entry + kPrefetchBytes / sizeof(T), kStep);
      for (std::size_t out = 0; out < panels; ++out) {
        for (std::size_t part = 0; part < kStride; part += kLanes) {
          combine_part(inputs, coefficients + (out * kStride + part) * groups * kGroup, entry,
                       results + out * kStep + part);
        }
      }
      for (std::size_t out = 0; out < panels; ++out) {
        T* to = outputs[out] + entry;
        RESIDUA_FOR_EACH(part, kStep / kLanes)
        hn::StoreU(hn::Load(Tag(), results + out * kStep + part * kLanes), Tag(), to + part * kLanes);
      }
    }
  }

  /// Two groups against one vector of each row of `right`.
  static HWY_INLINE void measure_part(const T* const* lefts, const T* right, std::size_t first,
                                      std::size_t last, double* sums) {
    constexpr std::size_t kRows = kAtOnce / 2;
    const T* left[2] = {lefts[0], lefts[1]};
    Vector chains[kRows][2 * kGroup];
    RESIDUA_FOR_EACH(chain, kChains) chains[chain % kRows][chain / kRows] = hn::Zero(Tag());
    for (std::size_t entry = first; entry < last; entry += kRows * kStride) {
      prefetch(left[0] + entry + kChunkBytes / sizeof(T), kRows * kStride);
      prefetch(left[1] + entry + kChunkBytes / sizeof(T), kRows * kStride);
      RESIDUA_FOR_EACH(row, kRows) {
        const Vector others = hn::LoadU(Tag(), right + entry + row * kStride);
        RESIDUA_FOR_EACH(sum, 2 * kGroup) {
          chains[row][sum] = hn::MulAdd(load_group(left[sum / kGroup] + entry + row * kStride),
                                        turned(others, sum % kGroup), chains[row][sum]);
        }
      }
    }
    T totals[2 * kGroup * kLanes];
    RESIDUA_FOR_EACH(sum, 2 * kGroup) {
      Vector total = chains[0][sum];
      RESIDUA_FOR_EACH(row, kRows - 1) total = hn::Add(total, chains[row + 1][sum]);
      hn::StoreU(total, Tag(), totals + sum * kLanes);
    }
    for (const T total : totals) *sums++ += static_cast<double>(total);
  }

  static void measure(const std::vector<const T*>& lefts, const T* right, std::size_t first, std::size_t last,
                      double* sums) {
    for (std::size_t part = 0; part < kStride; part += kLanes) {
      for (std::size_t group = 0; group < lefts.size(); group += 2, sums += 2 * kGroup * kLanes)
        measure_part(&lefts[group], right + part, first, last, sums);
    }
  }
};

template <class T, std::size_t kWidth = 8>
void run_at_width(const DensePass<T>& pass) {
  if (pass.width == kWidth) return Pass<T, kWidth>::run(pass);
  if constexpr (kWidth > 1) return run_at_width<T, kWidth / 2>(pass);
  throw std::invalid_argument("a panel is 1, 2, 4 or 8 vectors wide");
}

void run_float(const DensePass<float>& pass) { run_at_width(pass); }
void run_double(const DensePass<double>& pass) { run_at_width(pass); }

}  // namespace
}  // namespace residua::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace residua {

HWY_EXPORT(run_float);
HWY_EXPORT(run_double);

void run_pass(const DensePass<float>& pass) { HWY_DYNAMIC_DISPATCH(run_float)(pass); }
void run_pass(const DensePass<double>& pass) { HWY_DYNAMIC_DISPATCH(run_double)(pass); }

}  // namespace residua
#endif

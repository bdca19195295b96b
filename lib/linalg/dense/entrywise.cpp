#include "linalg/dense/entrywise.hpp"

#include "core/instruction_sets.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "linalg/dense/entrywise.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

#include <hwy/contrib/math/math-inl.h>

HWY_BEFORE_NAMESPACE();
namespace residua::HWY_NAMESPACE {  // NOLINT(readability-identifier-naming)
namespace {

namespace hn = hwy::HWY_NAMESPACE;

/// Replaces `count` values, a register at a time, by `change(tag, values, others)`.
template <class T, class Change>
HWY_INLINE void update(T* values, const T* others, std::size_t count, const Change change) {
  const hn::ScalableTag<T> wide;
  const hn::CappedTag<T, 1> single;
  std::size_t place = 0;
  for (; place + hn::Lanes(wide) <= count; place += hn::Lanes(wide))
    hn::StoreU(change(wide, hn::LoadU(wide, values + place), hn::LoadU(wide, others + place)), wide,
               values + place);
  for (; place < count; ++place)
    hn::StoreU(change(single, hn::LoadU(single, values + place), hn::LoadU(single, others + place)), single,
               values + place);
}

template <class T>
void activate_rows(Panel<T>& sums, const T* biases, T leak) {
  for (std::size_t row = 0; row < sums.rows; ++row) {
    update(sums.row(row), biases, sums.width, [leak](auto tag, auto sum, auto bias) HWY_ATTR {
      sum = hn::Add(sum, bias);
      return hn::Max(sum, hn::Mul(sum, hn::Set(tag, leak)));
    });
  }
}

template <class T>
void gate_entries(Panel<T>& slopes, const T* activations, T leak) {
  update(slopes.values.data(), activations, slopes.values.size(),
         [leak](auto tag, auto slope, auto activation) HWY_ATTR {
           return hn::IfThenElse(hn::Gt(activation, hn::Zero(tag)), slope,
                                 hn::Mul(slope, hn::Set(tag, leak)));
         });
}

void activate_floats(Panel<float>& sums, const float* biases, float leak) {
  activate_rows(sums, biases, leak);
}
void activate_doubles(Precise& sums, const double* biases, double leak) { activate_rows(sums, biases, leak); }
void gate_floats(Panel<float>& slopes, const float* values, float leak) {
  gate_entries(slopes, values, leak);
}
void gate_doubles(Precise& slopes, const double* values, double leak) { gate_entries(slopes, values, leak); }

// Smaller values would change no sum, and near underflow they are slow.
void exponentiate_entries(const Precise& exponents, float* values) {
  const hn::ScalableTag<double> wide;
  const hn::Rebind<float, decltype(wide)> narrow;
  const double* from = exponents.values.data();
  const std::size_t count = exponents.values.size();
  std::size_t place = 0;
  for (; place + hn::Lanes(wide) <= count; place += hn::Lanes(wide))
    hn::StoreU(hn::DemoteTo(narrow, hn::LoadU(wide, from + place)), narrow, values + place);
  for (; place < count; ++place) values[place] = static_cast<float>(from[place]);
  update(values, values, count, [](auto tag, auto value, auto /*same*/) HWY_ATTR {
    return hn::Exp(tag, hn::Min(hn::Max(value, hn::Set(tag, -60.0F)), hn::Zero(tag)));
  });
}

}  // namespace
}  // namespace residua::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace residua {

HWY_EXPORT(activate_floats);
HWY_EXPORT(activate_doubles);
HWY_EXPORT(gate_floats);
HWY_EXPORT(gate_doubles);
HWY_EXPORT(exponentiate_entries);

template <>
void activate(Panel<float>& sums, const float* biases, float leak) {
  HWY_DYNAMIC_DISPATCH(activate_floats)(sums, biases, leak);
}

template <>
void activate(Precise& sums, const double* biases, double leak) {
  HWY_DYNAMIC_DISPATCH(activate_doubles)(sums, biases, leak);
}

template <>
void gate(Panel<float>& slopes, const float* activations, float leak) {
  HWY_DYNAMIC_DISPATCH(gate_floats)(slopes, activations, leak);
}

template <>
void gate(Precise& slopes, const double* activations, double leak) {
  HWY_DYNAMIC_DISPATCH(gate_doubles)(slopes, activations, leak);
}

void exponentiate(const Precise& exponents, float* values) {
  HWY_DYNAMIC_DISPATCH(exponentiate_entries)(exponents, values);
}

}  // namespace residua
#endif

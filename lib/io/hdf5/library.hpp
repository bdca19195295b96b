#pragma once

#include <hdf5.h>

#include <cstddef>
#include <cstdint>
#include <cstring>
#include <stdexcept>
#include <type_traits>
#include <utility>

#include "core/span.hpp"

/// What the store's reader and writer share of the HDF5 library.
namespace residua::hdf5 {

inline constexpr std::uint64_t kFormatVersion = 1;
inline constexpr const char* kVersionAttribute = "residua_format";
inline constexpr const char* kContentName = "meta/content";
inline constexpr const char* kChecksumAttribute = "checksum";

/// A failed call, with the library's own reason.
class Error : public std::runtime_error {
 public:
  Error();
};

/// Passes on the result of a call, unless it is the negative one that means failure.
template <class Result>
Result check(Result result) {
  if (result < 0) throw Error();
  return result;
}

/// Stops the library from printing its errors while it lives, and then leaves that to the program again.
class QuietErrors {
 public:
  QuietErrors() {
    H5Eget_auto2(H5E_DEFAULT, &print_, &argument_);
    H5Eset_auto2(H5E_DEFAULT, nullptr, nullptr);
  }
  QuietErrors(const QuietErrors&) = delete;
  QuietErrors& operator=(const QuietErrors&) = delete;
  ~QuietErrors() { H5Eset_auto2(H5E_DEFAULT, print_, argument_); }

 private:
  H5E_auto2_t print_ = nullptr;
  void* argument_ = nullptr;
};

/// Owns an identifier of any kind.
class Handle {
 public:
  Handle() = default;
  explicit Handle(hid_t id) : id_(check(id)) {}
  Handle(Handle&& other) noexcept : id_(std::exchange(other.id_, H5I_INVALID_HID)) {}
  Handle& operator=(Handle&& other) noexcept {
    std::swap(id_, other.id_);
    return *this;
  }
  ~Handle() {
    if (id_ < 0) return;
    const QuietErrors quiet;
    H5Idec_ref(id_);
  }

  operator hid_t() const { return id_; }

 private:
  hid_t id_ = H5I_INVALID_HID;
};

/// Properties for opening a file on one rank, with no locking, which fails on some cluster file systems.
Handle file_access();

/// UTF-8, padded with NULs to `bytes`, which may be H5T_VARIABLE.
Handle string_type(std::size_t bytes);

template <class T>
hid_t native_type() {
  if constexpr (std::is_same_v<T, double>) return H5T_NATIVE_DOUBLE;
  if constexpr (std::is_same_v<T, float>) return H5T_NATIVE_FLOAT;
  if constexpr (std::is_same_v<T, char>) return H5T_NATIVE_UINT8;
  return sizeof(T) == 8 ? H5T_NATIVE_UINT64 : H5T_NATIVE_UINT32;
}

/// How many rows one call moves: within the round size, and few enough to be checksummed from the cache.
std::size_t rows_per_piece(std::size_t row_bytes);

/// The part of an array's checksum that the values from index `first` on contribute. Parts add up, so the
/// total does not depend on how ranks divide the array.
template <class T>
std::uint64_t checksum(Span<const T> values, std::uint64_t first) {
  std::uint64_t sum = 0;
  std::uint64_t factor = 2 * first + 1;
  for (const T& value : values) {
    std::uint64_t bits = 0;
    std::memcpy(&bits, &value, sizeof(T));
    sum += (bits ^ (bits >> 32)) * factor;
    factor += 2;
  }
  return sum;
}

}  // namespace residua::hdf5

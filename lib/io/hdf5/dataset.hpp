#pragma once

#include <cstdint>
#include <optional>
#include <string>

#include "io/hdf5/library.hpp"
#include "io/store.hpp"

namespace residua::hdf5 {

/// The value of an object's integer attribute, if it has it.
std::optional<std::uint64_t> read_attribute(hid_t object, const char* name);

/// A dataset of up to two dimensions, as one rank reads it. Failures are Errors or InputErrors.
class Dataset {
 public:
  Dataset(hid_t file, const std::string& name);

  [[nodiscard]] const ArrayShape& shape() const { return shape_; }

  /// Reads rows, and returns their part of the checksum.
  template <class T>
  std::uint64_t read_numbers(Share rows, T* values) const;
  std::uint64_t read_strings(Share rows, StringList& strings) const;

  /// What the parts should add up to, if the file says so and values read as T keep their bits.
  template <class T>
  [[nodiscard]] std::optional<std::uint64_t> expected_checksum() const {
    const bool is_real = shape_.type == ArrayShape::Type::real;
    const bool keeps_bits =
        std::is_floating_point_v<T> ? is_real && H5Tget_size(type_) == sizeof(T) : !is_real;
    return keeps_bits ? read_attribute(dataset_, kChecksumAttribute) : std::nullopt;
  }

 private:
  void read_piece(Share rows, hid_t memory_type, void* values) const;
  void cache_chunks(hid_t file, const std::string& name);

  Handle dataset_;
  Handle type_;
  ArrayShape shape_;
  int dimensions_ = 0;
};

}  // namespace residua::hdf5

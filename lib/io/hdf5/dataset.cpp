#include "io/hdf5/dataset.hpp"

#include <algorithm>
#include <array>
#include <vector>

#include "core/error.hpp"

namespace residua::hdf5 {
namespace {

ArrayShape::Type kind_of(hid_t type) {
  switch (H5Tget_class(type)) {
    case H5T_INTEGER:
      if (H5Tget_size(type) > sizeof(std::uint64_t)) return ArrayShape::Type::other;
      return H5Tget_sign(type) == H5T_SGN_NONE ? ArrayShape::Type::unsigned_integer
                                               : ArrayShape::Type::signed_integer;
    case H5T_ENUM:  // h5py's booleans
      return ArrayShape::Type::signed_integer;
    case H5T_FLOAT:
      return ArrayShape::Type::real;
    case H5T_STRING:
      return ArrayShape::Type::string;
    default:
      return ArrayShape::Type::other;
  }
}

/// Calls `read` for consecutive parts of the rows.
template <class Read>
void in_pieces(Share rows, std::size_t row_bytes, const Read& read) {
  const std::size_t step = rows_per_piece(row_bytes);
  for (std::uint64_t row = rows.first; row < rows.last; row += step)
    read(Share{row, std::min(row + step, rows.last)});
}

}  // namespace

std::optional<std::uint64_t> read_attribute(hid_t object, const char* name) {
  if (check(H5Aexists(object, name)) == 0) return std::nullopt;
  const Handle attribute(H5Aopen(object, name, H5P_DEFAULT));
  if (H5Sget_simple_extent_npoints(Handle(H5Aget_space(attribute))) != 1) return std::nullopt;
  std::uint64_t value = 0;
  check(H5Aread(attribute, H5T_NATIVE_UINT64, &value));
  return value;
}

Dataset::Dataset(hid_t file, const std::string& name)
    : dataset_(H5Dopen2(file, name.c_str(), H5P_DEFAULT)), type_(H5Dget_type(dataset_)) {
  const Handle space(H5Dget_space(dataset_));
  dimensions_ = check(H5Sget_simple_extent_ndims(space));
  if (dimensions_ > 2) throw InputError("has more than two dimensions");
  std::array<hsize_t, 2> extent = {1, 1};
  check(H5Sget_simple_extent_dims(space, extent.data(), nullptr));
  shape_ = {kind_of(type_), extent[0], extent[1]};

  const Handle layout(H5Dget_create_plist(dataset_));
  if (check(H5Pall_filters_avail(layout)) == 0) {
    throw InputError("is compressed by a filter that is not installed, such as LZF; write it with gzip");
  }
  const H5D_layout_t storage = H5Pget_layout(layout);
  const bool stored_here = storage != H5D_VIRTUAL && H5Pget_external_count(layout) == 0;
  if (stored_here && shape_.rows * shape_.width > 0 && H5Dget_storage_size(dataset_) == 0) {
    throw InputError("was created but never written; write the file again");
  }
  if (storage == H5D_CHUNKED) cache_chunks(file, name);
}

// Unless the cache holds one row of chunks, each is decompressed again for every piece that touches it.
void Dataset::cache_chunks(hid_t file, const std::string& name) {
  std::array<hsize_t, 2> chunk = {1, 1};
  check(H5Pget_chunk(Handle(H5Dget_create_plist(dataset_)), dimensions_, chunk.data()));
  const std::size_t element_bytes = std::max<std::size_t>(H5Tget_size(type_), 16);
  const Handle access(H5Pcreate(H5P_DATASET_ACCESS));
  check(H5Pset_chunk_cache(access, H5D_CHUNK_CACHE_NSLOTS_DEFAULT,
                           chunk[0] * (shape_.width + chunk[1]) * element_bytes, H5D_CHUNK_CACHE_W0_DEFAULT));
  dataset_ = Handle();
  dataset_ = Handle(H5Dopen2(file, name.c_str(), access));
}

void Dataset::read_piece(Share rows, hid_t memory_type, void* values) const {
  const std::array<hsize_t, 2> start = {rows.first, 0};
  const std::array<hsize_t, 2> count = {rows.size(), shape_.width};
  const Handle in_file(H5Dget_space(dataset_));
  if (dimensions_ > 0)
    check(H5Sselect_hyperslab(in_file, H5S_SELECT_SET, start.data(), nullptr, count.data(), nullptr));
  const Handle in_memory(H5Screate_simple(std::max(dimensions_, 1), count.data(), nullptr));
  check(H5Dread(dataset_, memory_type, in_memory, in_file, H5P_DEFAULT, values));
}

template <class T>
std::uint64_t Dataset::read_numbers(Share rows, T* values) const {
  if (shape_.type == ArrayShape::Type::string || shape_.type == ArrayShape::Type::other) {
    throw InputError("does not hold numbers");
  }
  // The library would clamp negative values to 0 on the way to an unsigned type.
  const bool keeps_sign = std::is_same_v<T, std::uint64_t> && shape_.type == ArrayShape::Type::signed_integer;
  std::uint64_t sum = 0;
  in_pieces(rows, shape_.width * sizeof(T), [&](Share piece) {
    T* place = values + (piece.first - rows.first) * shape_.width;
    read_piece(piece, keeps_sign ? H5T_NATIVE_INT64 : native_type<T>(), place);
    sum += checksum<T>({place, piece.size() * shape_.width}, piece.first * shape_.width);
  });
  return sum;
}

template std::uint64_t Dataset::read_numbers(Share, char*) const;
template std::uint64_t Dataset::read_numbers(Share, float*) const;
template std::uint64_t Dataset::read_numbers(Share, double*) const;
template std::uint64_t Dataset::read_numbers(Share, std::uint32_t*) const;
template std::uint64_t Dataset::read_numbers(Share, std::uint64_t*) const;

std::uint64_t Dataset::read_strings(Share rows, StringList& strings) const {
  if (shape_.type != ArrayShape::Type::string || shape_.width != 1)
    throw InputError("is not a list of strings");
  const std::size_t bytes = H5Tget_size(type_);
  const bool is_variable = check(H5Tis_variable_str(type_)) > 0;
  const Handle memory_type = string_type(is_variable ? H5T_VARIABLE : bytes);
  check(H5Tset_cset(memory_type, H5Tget_cset(type_)));
  std::uint64_t sum = 0;
  in_pieces(rows, bytes, [&](Share piece) {
    if (is_variable) {
      std::vector<char*> texts(piece.size());
      read_piece(piece, memory_type, texts.data());
      for (char* text : texts) {
        strings.push_back(text != nullptr ? text : "");
        H5free_memory(text);
      }
      return;
    }
    std::string padded(piece.size() * bytes, '\0');
    read_piece(piece, memory_type, padded.data());
    sum += checksum<char>(padded, piece.first * bytes);
    for (std::size_t start = 0; start < padded.size(); start += bytes) {
      strings.push_back({&padded[start], strnlen(&padded[start], bytes)});
    }
  });
  return sum;
}

}  // namespace residua::hdf5

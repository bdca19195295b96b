#include <fmt/format.h>
#include <sys/mman.h>

#include <algorithm>
#include <array>
#include <filesystem>
#include <functional>
#include <limits>
#include <memory>
#include <numeric>

#include "core/error.hpp"
#include "io/hdf5/library.hpp"
#include "io/output_file.hpp"
#include "io/store.hpp"

namespace residua {

using hdf5::check;
using hdf5::Handle;

namespace {

constexpr std::size_t kHugePageBytes = std::size_t{2} << 20;

void write_attribute(hid_t object, const char* name, std::uint64_t value) {
  const Handle space(H5Screate(H5S_SCALAR));
  const Handle attribute(H5Acreate2(object, name, H5T_NATIVE_UINT64, space, H5P_DEFAULT, H5P_DEFAULT));
  check(H5Awrite(attribute, H5T_NATIVE_UINT64, &value));
}

/// Gives back the whole huge pages between two addresses, and returns where the next of them starts.
char* discard_pages(char* first, const char* last) {
  void* start = first;
  auto bytes = static_cast<std::size_t>(last - first);
  if (std::align(kHugePageBytes, kHugePageBytes, start, bytes) == nullptr) return first;
  bytes -= bytes % kHugePageBytes;
  madvise(start, bytes, MADV_DONTNEED);
  return static_cast<char*>(start) + bytes;
}

}  // namespace

// Only rank 0 calls the library. It sets aside a contiguous range for each array, and every rank writes its
// slab there directly, so a failure on one rank never leaves the others inside a collective HDF5 call.
struct StoreWriter::State {
  Communicator comm;
  std::string path;
  SharedPendingPath pending;
  Handle file;

  template <class Work>
  void on_root(const Work& work) {
    agree(comm, [&] {
      try {
        if (!comm.is_root()) return;
        const hdf5::QuietErrors quiet;
        work();
      } catch (const hdf5::Error& error) {
        throw std::runtime_error(
            fmt::format("{}: writing failed: {}; make room or write elsewhere", path, error.what()));
      }
    });
  }

  [[nodiscard]] hsize_t size() const {
    hsize_t bytes = 0;
    if (file >= 0) check(H5Fget_filesize(file, &bytes));
    return bytes;
  }

  /// HDF5 1.10 crashes at exit if it has failed to close a file, so it must never be the one to find the disk
  /// full.
  void make_room(std::uint64_t bytes) const {
    constexpr std::uint64_t kRecordBytes = std::uint64_t{64} << 10;
    reserve_space(pending.temporary(), size() + bytes + kRecordBytes, path);
  }

  void close() {
    on_root([&] {
      check(H5Fflush(file, H5F_SCOPE_LOCAL));
      std::filesystem::resize_file(pending.temporary(), size());
      file = Handle();
    });
  }

  [[nodiscard]] Handle create(const std::string& name, hid_t type, hid_t space) const {
    make_room(static_cast<std::uint64_t>(H5Sget_simple_extent_npoints(space)) * H5Tget_size(type));
    const Handle link(H5Pcreate(H5P_LINK_CREATE));
    check(H5Pset_create_intermediate_group(link, 1));
    check(H5Pset_char_encoding(link, H5T_CSET_UTF8));
    const Handle layout(H5Pcreate(H5P_DATASET_CREATE));
    check(H5Pset_alloc_time(layout, H5D_ALLOC_TIME_EARLY));
    check(H5Pset_fill_time(layout, H5D_FILL_TIME_NEVER));
    check(H5Pset_obj_track_times(layout, false));
    return Handle(H5Dcreate2(file, name.c_str(), type, space, link, layout, H5P_DEFAULT));
  }

  /// Writes this rank's `rows` of `row_values` values each, which `piece(first, count)` supplies. The dataset
  /// has `width` elements of `type` to a row.
  template <class T, class Piece>
  void write_rows(const std::string& name, hid_t type, std::size_t rows, std::size_t width,
                  std::size_t row_values, const Piece& piece) {
    const std::array<hsize_t, 2> extent = {comm.sum<std::uint64_t>(rows), width};
    const std::uint64_t before = comm.sum_before(rows);
    Handle dataset;
    haddr_t address = 0;
    on_root([&] {
      dataset = create(name, type, Handle(H5Screate_simple(width == 1 ? 1 : 2, extent.data(), nullptr)));
      address = H5Dget_offset(dataset);
    });
    comm.broadcast(address);
    std::uint64_t checksum = 0;
    agree(comm, [&] {
      SharedFile shared(pending.temporary(), path);
      const std::size_t row_bytes = row_values * sizeof(T);
      for (std::size_t row = 0, count = 0; row < rows; row += count) {
        // Pieces that end with the file's huge pages let its cache use those.
        const std::uint64_t offset = address + (before + row) * row_bytes;
        const std::size_t to_boundary = divide_up(kHugePageBytes - offset % kHugePageBytes, row_bytes);
        count = std::min({hdf5::rows_per_piece(row_bytes), to_boundary, rows - row});
        const Span<const T> values = piece(row, count);
        checksum += hdf5::checksum(values, (before + row) * row_values);
        const std::string_view bytes(reinterpret_cast<const char*>(values.data()), count * row_bytes);
        const bool would_take_turns = comm.size() > 1 && bytes.size() > kHugePageBytes / 2;
        would_take_turns ? shared.fill(offset, bytes) : shared.write(offset, bytes);
      }
      shared.close();
    });
    checksum = comm.sum(checksum);
    on_root([&] { write_attribute(dataset, hdf5::kChecksumAttribute, checksum); });
  }
};

StoreWriter::StoreWriter(const Communicator& comm, const std::string& path, std::string_view content)
    : state_(new State{comm, path, {comm, path}, {}}) {
  state_->on_root([&] {
    state_->make_room(0);
    const Handle access = hdf5::file_access();
    // From this version of the format on, HDF5 checksums its own records.
    check(H5Pset_libver_bounds(access, H5F_LIBVER_V18, H5F_LIBVER_V18));
    // Without spare room between the records, every byte of the file is under a checksum.
    check(H5Pset_meta_block_size(access, 0));
    check(H5Pset_small_data_block_size(access, 0));
    // But no value of a long array should straddle two pages.
    check(H5Pset_alignment(access, 2 * kHugePageBytes, sizeof(std::uint64_t)));
    const Handle creation(H5Pcreate(H5P_FILE_CREATE));
    check(H5Pset_link_creation_order(creation, H5P_CRT_ORDER_TRACKED | H5P_CRT_ORDER_INDEXED));
    state_->file = Handle(H5Fcreate(state_->pending.temporary().c_str(), H5F_ACC_TRUNC, creation, access));
    write_attribute(state_->file, hdf5::kVersionAttribute, hdf5::kFormatVersion);
  });
  write_text(hdf5::kContentName, content);
}

StoreWriter::~StoreWriter() = default;

template <class T>
void StoreWriter::write_array(const std::string& name, Span<const T> values, std::size_t width) {
  const std::size_t rows = width == 0 ? 0 : values.size() / width;
  if constexpr (std::is_same_v<T, std::uint64_t>) {
    const std::uint64_t bits =
        std::accumulate(values.begin(), values.end(), std::uint64_t{0}, std::bit_or<>());
    if (!state_->comm.any(bits > std::numeric_limits<std::uint32_t>::max())) {
      Buffer<std::uint32_t> narrowed;
      const auto piece = [&](std::size_t first, std::size_t count) -> Span<const std::uint32_t> {
        narrowed.resize(count * width);
        std::copy_n(values.data() + first * width, narrowed.size(), narrowed.data());
        return narrowed;
      };
      return state_->write_rows<std::uint32_t>(name, H5T_NATIVE_UINT32, rows, width, width, piece);
    }
  }
  state_->write_rows<T>(
      name, hdf5::native_type<T>(), rows, width, width,
      [&](std::size_t first, std::size_t count) { return values.subspan(first * width, count * width); });
}

template void StoreWriter::write_array(const std::string&, Span<const float>, std::size_t);
template void StoreWriter::write_array(const std::string&, Span<const double>, std::size_t);
template void StoreWriter::write_array(const std::string&, Span<const std::uint32_t>, std::size_t);
template void StoreWriter::write_array(const std::string&, Span<const std::uint64_t>, std::size_t);

void StoreWriter::drain_array(const std::string& name, Span<std::uint32_t> values) {
  char* kept = reinterpret_cast<char*>(values.data());
  const auto piece = [&](std::size_t first, std::size_t count) -> Span<const std::uint32_t> {
    kept = discard_pages(kept, reinterpret_cast<char*>(&values[first]));
    return {&values[first], count};
  };
  state_->write_rows<std::uint32_t>(name, H5T_NATIVE_UINT32, values.size(), 1, 1, piece);
}

void StoreWriter::write_strings(const std::string& name, const StringList& strings) {
  const std::uint64_t before = state_->comm.sum_before(strings.bytes.size());
  Buffer<std::uint64_t> ends = strings.ends;
  for (std::uint64_t& end : ends) end += before;
  write_array<char>(name + "/text", strings.bytes);
  write_array<std::uint64_t>(name + "/end", ends);
}

void StoreWriter::write_padded_strings(const std::string& name, const StringList& strings) {
  std::uint64_t longest = 1;
  for (std::size_t row = 0; row < strings.size(); ++row) longest = std::max(longest, strings[row].size());
  longest = state_->comm.max(longest);
  std::string padded;
  const auto piece = [&](std::size_t first, std::size_t count) -> Span<const char> {
    padded.assign(count * longest, '\0');
    for (std::size_t row = 0; row < count; ++row) strings[first + row].copy(&padded[row * longest], longest);
    return padded;
  };
  state_->write_rows<char>(name, hdf5::string_type(longest), strings.size(), 1, longest, piece);
}

void StoreWriter::write_vertices(const std::string& group, Span<const VertexId> ids,
                                 const VertexNames& names) {
  write_array(group + "/id", ids);
  if (state_->comm.any(std::any_of(ids.begin(), ids.end(), is_named))) {
    write_strings(group + "/name", names.spell_packed(state_->comm, ids));
  }
}

void StoreWriter::write_text(const std::string& name, std::string_view text) {
  state_->on_root([&] {
    const std::string terminated(text);
    const Handle type = hdf5::string_type(std::max<std::size_t>(text.size(), 1));
    const Handle dataset = state_->create(name, type, Handle(H5Screate(H5S_SCALAR)));
    check(H5Dwrite(dataset, type, H5S_ALL, H5S_ALL, H5P_DEFAULT, terminated.c_str()));
    write_attribute(dataset, hdf5::kChecksumAttribute, hdf5::checksum<char>(text, 0));
  });
}

void StoreWriter::commit() {
  state_->close();
  state_->pending.commit();
}

void StoreWriter::commit_to_disk() {
  state_->close();
  agree(state_->comm, [&] { flush_to_disk(state_->pending.temporary(), state_->path); });
  state_->pending.commit();
}

}  // namespace residua

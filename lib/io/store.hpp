#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "core/buffer.hpp"
#include "core/communicator.hpp"
#include "graph/vertex_names.hpp"

namespace residua {

/// Writes an HDF5 file of results: arrays spread over ranks, vertex names and text. A name such as
/// "vertices/id" makes its groups. Every call is collective and fails with a SharedError. The file appears
/// at `commit`; without that, nothing is left behind.
class StoreWriter {
 public:
  /// `content` says what the file is, such as "graph" or "eigenvectors".
  StoreWriter(const Communicator& comm, const std::string& path, std::string_view content);
  ~StoreWriter();
  StoreWriter(const StoreWriter&) = delete;
  StoreWriter& operator=(const StoreWriter&) = delete;

  /// The ranks' rows of `width` values, in rank order, with a checksum. T is float, double, std::uint32_t or
  /// std::uint64_t; the last is stored in 32 bits if all values fit.
  template <class T>
  void write_array(const std::string& name, Span<const T> values, std::size_t width = 1);

  /// The same for a list that is needed no more. Its memory goes back to the system piece by piece, so that
  /// the file's cache can take its place; the values are then undefined.
  void drain_array(const std::string& name, Span<std::uint32_t> values);

  /// The ranks' strings, in rank order, as the group `name` with the arrays `text` and `end`.
  void write_strings(const std::string& name, const StringList& strings);

  /// The ranks' strings as one dataset, each padded to the longest.
  void write_padded_strings(const std::string& name, const StringList& strings);

  /// Writes `group`/id and, unless all ids are integers, their spellings as the strings `group`/name.
  void write_vertices(const std::string& group, Span<const VertexId> ids, const VertexNames& names);

  /// Rank 0's text, such as a JSON summary.
  void write_text(const std::string& name, std::string_view text);

  void commit();
  /// The same, once every rank's rows have reached the disk, so that losing a node cannot spoil the file.
  void commit_to_disk();

 private:
  struct State;
  std::unique_ptr<State> state_;
};

/// What a dataset holds.
struct ArrayShape {
  enum class Type { signed_integer, unsigned_integer, real, string, other };
  Type type = Type::other;
  std::uint64_t rows = 0;
  std::size_t width = 1;
};

/// Reads an HDF5 file, from StoreWriter or from elsewhere. Every call is collective and fails with a
/// SharedError. Each rank reads only the rows it asks for.
class StoreReader {
 public:
  /// `remedy` ends the message about a damaged file.
  StoreReader(const Communicator& comm, const std::string& path,
              std::string remedy = "write or copy the file again");
  ~StoreReader();
  StoreReader(const StoreReader&) = delete;
  StoreReader& operator=(const StoreReader&) = delete;

  /// What StoreWriter was told the file is; empty for a file from elsewhere.
  [[nodiscard]] const std::string& content() const;

  [[nodiscard]] bool has(const std::string& name) const;
  /// The names in a group, in the order they were written if the file records it.
  [[nodiscard]] std::vector<std::string> list(const std::string& group) const;
  [[nodiscard]] ArrayShape shape(const std::string& name) const;

  /// Reads `rows` into `values`, converted to a T that `write_array` takes; negative integers wrap around.
  /// The checksum is verified if the ranks' rows follow one another and cover the array.
  template <class T>
  void read_rows(const std::string& name, Share rows, T* values) const;

  /// This rank's `even_share` of the rows.
  template <class T>
  [[nodiscard]] Buffer<T> read_array(const std::string& name) const {
    const ArrayShape array = shape(name);
    const Share rows = my_share(array.rows);
    Buffer<T> values(rows.size() * array.width);
    read_rows(name, rows, values.data());
    return values;
  }

  /// Reads a list in slices: each call of the result fills `values` with the next rows of this rank's
  /// `even_share`, and the one that ends the list verifies the checksum. T is double or std::uint64_t. The
  /// result must not outlive the reader.
  template <class T>
  [[nodiscard]] std::function<void(Span<T> values)> slices_of(const std::string& name) const;

  /// This rank's `even_share` of strings, written either way, or by h5py.
  [[nodiscard]] StringList read_strings(const std::string& name) const;

  /// Some rows of a dataset of strings.
  [[nodiscard]] StringList read_strings(const std::string& name, Share rows) const;

  /// The whole text, on every rank.
  [[nodiscard]] std::string read_text(const std::string& name) const;

 private:
  [[nodiscard]] Share my_share(std::uint64_t rows) const;

  struct State;
  std::unique_ptr<State> state_;
};

/// Whether a path is a file in HDF5's format. Not collective.
bool is_hdf5_file(const std::string& path);

}  // namespace residua

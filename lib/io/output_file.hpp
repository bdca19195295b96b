#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <string>
#include <string_view>

#include "core/communicator.hpp"
#include "io/shared_file.hpp"

namespace residua {

/// Writes a whole file under a temporary name, then renames it. Not collective: call it on one rank, inside
/// `agree`. A path that cannot be created is an InputError.
void write_text_file(const std::string& path, std::string_view text);

/// Collective. Writes a file from text that is spread over ranks, in rounds, as atomically. `next_piece` is
/// called on all ranks alike, so it may communicate; each round's pieces follow one another in rank order,
/// and the file ends when all are empty.
void write_text_file(const Communicator& comm, const std::string& path,
                     const std::function<std::string()>& next_piece);

/// Throws the InputError that writing to `path` would, so that a long job can fail first. Not collective.
void check_writable(const std::string& path);

/// A file or folder under a temporary name beside its destination, removed unless it is committed.
class PendingPath {
 public:
  enum class Kind { file, folder };

  explicit PendingPath(std::string destination, Kind kind = Kind::file);
  ~PendingPath();
  PendingPath(const PendingPath&) = delete;
  PendingPath& operator=(const PendingPath&) = delete;

  [[nodiscard]] const std::string& temporary() const { return temporary_; }

  /// Replaces whatever of the same kind is at the destination.
  void commit();

 private:
  std::string destination_;
  std::string temporary_;
};

/// A PendingPath that rank 0 keeps and all ranks write to. Making and committing it are collective.
class SharedPendingPath {
 public:
  SharedPendingPath(const Communicator& comm, const std::string& destination,
                    PendingPath::Kind kind = PendingPath::Kind::file);

  [[nodiscard]] const std::string& temporary() const { return temporary_; }
  void commit();

 private:
  Communicator comm_;
  std::optional<PendingPath> pending_;
  std::string temporary_;
};

/// A file of text that is spread over ranks, which appears when it is committed. Every call is collective.
class SharedTextFile {
 public:
  SharedTextFile(const Communicator& comm, const std::string& path);

  /// Adds the ranks' pieces, in rank order, and says whether any had text.
  bool append(std::string_view piece);
  void commit();

 private:
  Communicator comm_;
  SharedPendingPath pending_;
  SharedFile file_;
  std::uint64_t written_ = 0;
};

/// Makes sure that an existing file can grow to `bytes`, and takes the space if the file system can do that.
void reserve_space(const std::string& path, std::uint64_t bytes, const std::string& shown_path);

/// Waits until what this node has written to a file is on the disk.
void flush_to_disk(const std::string& path, const std::string& shown_path);

/// Removes what killed runs have left in a folder of their PendingPaths for the file `name`, or for all files
/// of a kind if that is just an extension.
void remove_abandoned_parts(const std::string& folder, std::string_view name);

}  // namespace residua

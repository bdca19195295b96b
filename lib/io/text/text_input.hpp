#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <memory>
#include <string>
#include <string_view>

#include "core/buffer.hpp"
#include "core/communicator.hpp"
#include "io/text/byte_stream.hpp"
#include "io/text/records.hpp"

namespace residua {

/// A place in the text, after any byte-order mark.
struct TextPlace {
  std::size_t offset = 0;
  std::uint64_t line = 1;
};

/// A text file that the ranks read together, in rounds of one block of whole records each. A plain file is
/// read by byte range; anything else is read by rank 0 and dealt out. Failures are SharedErrors.
class TextInput {
 public:
  /// Collective.
  TextInput(const Communicator& comm, const std::string& path, const std::string& encoding);

  [[nodiscard]] const Communicator& comm() const { return comm_; }
  /// For messages.
  [[nodiscard]] const std::string& name() const { return name_; }
  /// In lower case, without the ending of any compression; for an archive, the member's.
  [[nodiscard]] const std::string& content_name() const { return content_name_; }
  /// The length of a plain file; 0 if the text's length is not known.
  [[nodiscard]] std::uint64_t plain_bytes() const { return plain_bytes_; }

  /// The first lines, on every rank, so that all draw the same conclusions about the layout.
  [[nodiscard]] std::string_view head() const { return head_; }
  [[nodiscard]] bool head_is_all() const { return head_is_all_; }

  /// For formats that rank 0 must parse alone, in place of the rounds below.
  [[nodiscard]] ByteStream& stream() { return *stream_; }

  /// Call once, with a place in the head.
  void start_at(TextPlace place, const Dialect& dialect);

  /// Collective. Takes this rank's next block, which may be empty. False on all ranks when none is left.
  bool next_block();

  /// Runs `parse` over the block's records, and puts the file and the line before any InputError's message.
  void parse_block(const std::function<void(RecordReader&)>& parse) const;

  /// Throws a SharedError for bad input, so all ranks must call it. Line 0 is the file as a whole.
  [[noreturn]] void refuse(std::uint64_t line, std::string_view cause) const;

 private:
  void open_on_root(const std::string& path, const std::string& encoding);
  void read_head();
  Share read_range(Share wanted);
  bool take_range();
  bool take_dealt();

  Communicator comm_;
  std::string name_;
  std::string content_name_;
  std::unique_ptr<ByteStream> stream_;
  std::unique_ptr<FileStream> file_;
  std::uint64_t plain_bytes_ = 0;
  std::string head_;
  bool head_is_all_ = false;

  Dialect dialect_;
  std::uint64_t offset_ = 0;
  std::uint64_t next_line_ = 1;
  std::uint64_t block_line_ = 1;
  Buffer<char> buffer_;
  std::string_view block_;
};

/// "file:line: cause", or "file: cause" for line 0.
std::string at_line(std::string_view file, std::uint64_t line, std::string_view cause);

}  // namespace residua

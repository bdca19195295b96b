#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <string>
#include <string_view>

namespace residua {

/// Bytes that are read once, in order. Failures are InputErrors that name the file.
class ByteStream {
 public:
  explicit ByteStream(std::string name) : name_(std::move(name)) {}
  virtual ~ByteStream() = default;
  ByteStream(const ByteStream&) = delete;
  ByteStream& operator=(const ByteStream&) = delete;

  /// For messages.
  [[nodiscard]] const std::string& name() const { return name_; }
  /// The name that tells the format: the member of an archive, or a path without ".gz".
  [[nodiscard]] virtual std::string content_name() const { return name_; }

  /// The next `count` bytes or more, which stay unread; fewer only at the end.
  std::string_view peek(std::size_t count);
  void skip(std::size_t count) { position_ += count; }

 protected:
  /// Gives up to `count` bytes, and none only at the end.
  virtual std::size_t produce(char* bytes, std::size_t count) = 0;
  [[noreturn]] void fail(std::string_view cause) const;

 private:
  std::string name_;
  std::string buffer_;
  std::size_t position_ = 0;
  bool ended_ = false;
};

/// A file, or standard input for "-".
class FileStream : public ByteStream {
 public:
  explicit FileStream(const std::string& path);
  ~FileStream() override;

  /// The size of a regular file that was opened by name; 0 for anything that cannot be read at an offset.
  [[nodiscard]] std::uint64_t size() const { return size_; }
  void read_at(std::uint64_t offset, char* bytes, std::size_t count) const;

 private:
  std::size_t produce(char* bytes, std::size_t count) override;

  int descriptor_;
  std::uint64_t size_ = 0;
};

/// Wraps a stream in whatever decompression its first bytes call for, and returns plain data as it is.
std::unique_ptr<ByteStream> decompressed(std::unique_ptr<ByteStream> stream);

/// Converts from an encoding that iconv knows to UTF-8.
std::unique_ptr<ByteStream> decoded(std::unique_ptr<ByteStream> stream, const std::string& encoding);

/// Whether a file in a folder or an archive is one of those that come with the data, such as a README.
bool is_companion_file(const std::string& path);

}  // namespace residua

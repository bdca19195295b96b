#pragma once

#include <cstdint>
#include <string>
#include <string_view>

namespace residua {

[[noreturn]] void fail_to_write(const std::string& path, int error);

/// An existing file, of which other ranks may be writing other ranges. It is opened when there is first
/// something to write. Nothing here is collective; failures throw.
class SharedFile {
 public:
  /// Messages say `shown_path`.
  SharedFile(std::string path, std::string shown_path)
      : path_(std::move(path)), shown_path_(std::move(shown_path)) {}
  ~SharedFile();
  SharedFile(const SharedFile&) = delete;
  SharedFile& operator=(const SharedFile&) = delete;

  void write(std::uint64_t offset, std::string_view bytes);

  /// The same for a range that has its space, while other ranks write theirs. Local file systems let one
  /// process at a time write to a file, but any number fill its pages, so this maps them where it can.
  void fill(std::uint64_t offset, std::string_view bytes);

  /// Some file systems report a failure only here.
  void close();

 private:
  int descriptor();

  std::string path_;
  std::string shown_path_;
  int descriptor_ = -1;
};

}  // namespace residua

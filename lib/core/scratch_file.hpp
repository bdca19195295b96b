#pragma once

#include <cstddef>
#include <cstdint>
#include <cstdio>
#include <memory>
#include <string>

#include "core/buffer.hpp"

namespace residua {

/// Bytes that one rank puts aside. The first few megabytes stay in memory. The rest go to a file under TMPDIR
/// that has no name, so it is gone however the process ends. Nothing here is collective; failures throw.
class ScratchFile {
 public:
  /// Returns the offset at which the bytes start.
  std::uint64_t append(const void* bytes, std::size_t count);

  /// Reads within what one call appended.
  void read(std::uint64_t offset, void* bytes, std::size_t count) const;

 private:
  struct Closer {
    void operator()(std::FILE* file) const { static_cast<void>(std::fclose(file)); }
  };

  void open();
  [[noreturn]] void fail() const;

  Buffer<char> head_;
  std::string folder_;
  std::unique_ptr<std::FILE, Closer> file_;
  std::uint64_t size_ = 0;
};

}  // namespace residua

#include "core/scratch_file.hpp"

#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <cstdlib>
#include <stdexcept>
#include <system_error>

#include "core/exchange.hpp"

namespace residua {
namespace {

constexpr std::size_t kHeadBytes = std::size_t{4} << 20;

}  // namespace

void ScratchFile::fail() const {
  throw std::runtime_error("a scratch file in " + folder_ + ": " + std::generic_category().message(errno) +
                           "; set TMPDIR to a folder that has room");
}

void ScratchFile::open() {
  const char* folder = std::getenv("TMPDIR");  // NOLINT(concurrency-mt-unsafe)
  folder_ = folder != nullptr && *folder != '\0' ? folder : "/tmp";
  std::string path = folder_ + "/residua-XXXXXX";
  const int descriptor = mkstemp(path.data());
  if (descriptor < 0) fail();
  unlink(path.c_str());
  file_.reset(fdopen(descriptor, "w+"));
  if (!file_ || std::setvbuf(file_.get(), nullptr, _IONBF, 0) != 0) fail();
}

std::uint64_t ScratchFile::append(const void* bytes, std::size_t count) {
  if (!file_ && size_ + count > std::min(kHeadBytes, round_bytes())) open();
  if (file_) {
    if (fseeko(file_.get(), 0, SEEK_END) != 0 || std::fwrite(bytes, 1, count, file_.get()) != count) fail();
  } else {
    head_.insert(head_.end(), static_cast<const char*>(bytes), static_cast<const char*>(bytes) + count);
  }
  size_ += count;
  return size_ - count;
}

void ScratchFile::read(std::uint64_t offset, void* bytes, std::size_t count) const {
  if (offset + count <= head_.size()) {
    std::copy_n(head_.data() + offset, count, static_cast<char*>(bytes));
  } else if (fseeko(file_.get(), static_cast<off_t>(offset - head_.size()), SEEK_SET) != 0 ||
             std::fread(bytes, 1, count, file_.get()) != count) {
    fail();
  }
}

}  // namespace residua

#include "io/shared_file.hpp"

#include <fcntl.h>
#include <fmt/core.h>
#include <linux/magic.h>
#include <sys/mman.h>
#include <sys/vfs.h>
#include <unistd.h>

#include <cerrno>
#include <cstring>
#include <stdexcept>
#include <utility>

namespace residua {
namespace {

/// MADV_POPULATE_WRITE, which older headers lack. It fails where touching the pages would raise a signal.
constexpr int kPopulateForWriting = 23;

/// Elsewhere, nodes that map the same page could undo each other's bytes.
bool is_local(int descriptor) {
  struct statfs about {};
  return fstatfs(descriptor, &about) == 0 &&
         (about.f_type == EXT4_SUPER_MAGIC || about.f_type == XFS_SUPER_MAGIC || about.f_type == TMPFS_MAGIC);
}

/// False, with nothing written, on other file systems, on kernels before 5.14 and on any failure.
bool write_mapped(int descriptor, std::uint64_t offset, std::string_view bytes) {
  const std::size_t lead = offset % static_cast<std::uint64_t>(sysconf(_SC_PAGESIZE));
  const std::size_t length = lead + bytes.size();
  void* const pages = is_local(descriptor) ? mmap(nullptr, length, PROT_READ | PROT_WRITE, MAP_SHARED,
                                                  descriptor, static_cast<off_t>(offset - lead))
                                           : MAP_FAILED;
  if (pages == MAP_FAILED) return false;
  // Large pages, and none beyond these.
  madvise(pages, length, MADV_HUGEPAGE);
  madvise(pages, length, MADV_RANDOM);
  const bool has_pages = madvise(pages, length, kPopulateForWriting) == 0;
  if (has_pages) bytes.copy(static_cast<char*>(pages) + lead, bytes.size());
  munmap(pages, length);
  return has_pages;
}

}  // namespace

void fail_to_write(const std::string& path, int error) {
  throw std::runtime_error(
      fmt::format("{}: writing failed: {}; make room or write elsewhere", path, std::strerror(error)));
}

SharedFile::~SharedFile() {
  if (descriptor_ >= 0) ::close(descriptor_);
}

int SharedFile::descriptor() {
  if (descriptor_ < 0) descriptor_ = open(path_.c_str(), O_RDWR | O_CLOEXEC);
  if (descriptor_ >= 0) return descriptor_;
  throw std::runtime_error(fmt::format("{}: cannot be written: {}; choose a folder that all ranks share",
                                       shown_path_, std::strerror(errno)));
}

void SharedFile::write(std::uint64_t offset, std::string_view bytes) {
  while (!bytes.empty()) {
    const ssize_t done =
        TEMP_FAILURE_RETRY(pwrite(descriptor(), bytes.data(), bytes.size(), static_cast<off_t>(offset)));
    if (done < 0) fail_to_write(shown_path_, errno);
    bytes.remove_prefix(static_cast<std::size_t>(done));
    offset += static_cast<std::uint64_t>(done);
  }
}

void SharedFile::fill(std::uint64_t offset, std::string_view bytes) {
  if (!write_mapped(descriptor(), offset, bytes)) write(offset, bytes);
}

void SharedFile::close() {
  if (descriptor_ >= 0 && ::close(std::exchange(descriptor_, -1)) != 0) fail_to_write(shown_path_, errno);
}

}  // namespace residua

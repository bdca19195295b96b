#include "io/mapped_write.hpp"

#include <fcntl.h>
#include <linux/magic.h>
#include <sys/mman.h>
#include <sys/vfs.h>
#include <unistd.h>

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

}  // namespace

bool write_mapped(const std::string& path, std::uint64_t offset, std::string_view bytes) {
  const int descriptor = open(path.c_str(), O_RDWR | O_CLOEXEC);
  if (descriptor < 0) return false;
  const std::size_t lead = offset % static_cast<std::uint64_t>(sysconf(_SC_PAGESIZE));
  const std::size_t length = lead + bytes.size();
  void* const pages = is_local(descriptor) ? mmap(nullptr, length, PROT_READ | PROT_WRITE, MAP_SHARED,
                                                  descriptor, static_cast<off_t>(offset - lead))
                                           : MAP_FAILED;
  close(descriptor);
  if (pages == MAP_FAILED) return false;
  // Large pages, and none beyond these.
  madvise(pages, length, MADV_HUGEPAGE);
  madvise(pages, length, MADV_RANDOM);
  const bool has_pages = madvise(pages, length, kPopulateForWriting) == 0;
  if (has_pages) bytes.copy(static_cast<char*>(pages) + lead, bytes.size());
  munmap(pages, length);
  return has_pages;
}

}  // namespace residua

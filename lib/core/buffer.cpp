#include "core/buffer.hpp"

#include <sys/mman.h>

#include <cstdint>

namespace residua {
namespace {

constexpr std::size_t kHugePageBytes = std::size_t{2} << 20;
constexpr std::align_val_t kCacheLine{64};

constexpr std::size_t whole_huge_pages(std::size_t bytes) {
  return (bytes + kHugePageBytes - 1) / kHugePageBytes * kHugePageBytes;
}

}  // namespace

void* allocate_pages(std::size_t bytes) {
  if (bytes < kHugePageBytes) return ::operator new(bytes, kCacheLine);
  // The kernel backs only aligned ranges with huge pages: map one page more, and trim both ends.
  const std::size_t length = whole_huge_pages(bytes);
  void* mapped =
      mmap(nullptr, length + kHugePageBytes, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  if (mapped == MAP_FAILED) throw std::bad_alloc();  // NOLINT(performance-no-int-to-ptr)
  const auto address = reinterpret_cast<std::uintptr_t>(mapped);
  const std::size_t head = whole_huge_pages(address) - address;
  char* aligned = static_cast<char*>(mapped) + head;
  if (head > 0) munmap(mapped, head);
  munmap(aligned + length, kHugePageBytes - head);
  madvise(aligned, length, MADV_HUGEPAGE);
  return aligned;
}

void free_pages(void* memory, std::size_t bytes) noexcept {
  if (bytes < kHugePageBytes) {
    ::operator delete(memory, kCacheLine);
  } else {
    munmap(memory, whole_huge_pages(bytes));
  }
}

}  // namespace residua

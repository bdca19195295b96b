#include "core/buffer.hpp"

#include <sys/mman.h>

#include <algorithm>
#include <array>
#include <cstdint>
#include <limits>
#include <mutex>

#include "core/page_reuse.hpp"

namespace residua {
namespace {

constexpr std::size_t kHugePageBytes = std::size_t{2} << 20;
constexpr std::align_val_t kCacheLine{64};

constexpr std::size_t whole_huge_pages(std::size_t bytes) {
  return (bytes + kHugePageBytes - 1) / kHugePageBytes * kHugePageBytes;
}

// The kernel backs only aligned ranges with huge pages: map one page more, and trim both ends.
char* map_pages(std::size_t length) {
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

/// Freed ranges of pages, of which no two touch.
class KeptPages {
 public:
  /// The end of the shortest range that is long enough. If there is none, as many pages as are asked for are
  /// given back first.
  char* take(std::size_t length) {
    const std::lock_guard lock(mutex_);
    const auto fit = first_as_long_as(length);
    if (fit == ranges_.begin() + count_) {
      unmap(length);
      return map_pages(length);
    }
    const Range range = remove(fit);
    if (range.length > length) insert({range.start, range.length - length});
    return range.start + range.length - length;
  }

  void keep(char* start, std::size_t length) noexcept {
    const std::lock_guard lock(mutex_);
    for (std::size_t index = count_; index-- > 0;) {
      const Range other = ranges_[index];
      if (other.start + other.length != start && start + length != other.start) continue;
      remove(ranges_.begin() + index);
      start = std::min(start, other.start);
      length += other.length;
    }
    if (count_ == ranges_.size()) unmap(ranges_[0].length);
    insert({start, length});
    if (users_ == 0) unmap(length);
  }

  /// Gives everything back unless `keeping` and some users remain.
  void count_users(int change, bool keeping) noexcept {
    const std::lock_guard lock(mutex_);
    users_ += change;
    if (users_ == 0 || !keeping) unmap(std::numeric_limits<std::size_t>::max());
  }

 private:
  struct Range {
    char* start;
    std::size_t length;
  };
  using Ranges = std::array<Range, 64>;

  Ranges::iterator first_as_long_as(std::size_t length) {
    return std::partition_point(ranges_.begin(), ranges_.begin() + count_,
                                [&](Range range) { return range.length < length; });
  }

  void insert(Range range) {
    const auto place = first_as_long_as(range.length);
    std::copy_backward(place, ranges_.begin() + count_, ranges_.begin() + count_ + 1);
    *place = range;
    ++count_;
  }

  Range remove(Ranges::iterator place) {
    const Range range = *place;
    std::copy(place + 1, ranges_.begin() + count_--, place);
    return range;
  }

  /// Gives back at least this many bytes, or all there are, shortest range first.
  void unmap(std::size_t bytes) {
    for (std::size_t done = 0; done < bytes && count_ > 0;) {
      const Range range = remove(ranges_.begin());
      munmap(range.start, range.length);
      done += range.length;
    }
  }

  std::mutex mutex_;
  Ranges ranges_{};  ///< Shortest first.
  std::size_t count_ = 0;
  int users_ = 0;
};

KeptPages kept_pages;

}  // namespace

void* allocate_pages(std::size_t bytes) {
  return bytes < kHugePageBytes ? ::operator new(bytes, kCacheLine)
                                : kept_pages.take(whole_huge_pages(bytes));
}

void free_pages(void* memory, std::size_t bytes) noexcept {
  if (bytes < kHugePageBytes) {
    ::operator delete(memory, kCacheLine);
  } else {
    kept_pages.keep(static_cast<char*>(memory), whole_huge_pages(bytes));
  }
}

PageReuse::PageReuse() noexcept { kept_pages.count_users(1, true); }
PageReuse::~PageReuse() { kept_pages.count_users(-1, true); }
void PageReuse::release_kept() { kept_pages.count_users(0, false); }

}  // namespace residua

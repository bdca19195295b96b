#include "core/buffer.hpp"

#include <gtest/gtest.h>

#include "core/page_reuse.hpp"
#include "core/random.hpp"

namespace residua::test {
namespace {

constexpr std::size_t kMegabyte = std::size_t{1} << 20;

/// New pages from the kernel are zero, and kept ones still hold what was written.
bool next_buffer_has_the_last_ones_pages() {
  Buffer<char> buffer(4 * kMegabyte, 'x');
  release(buffer);
  void* pages = allocate_pages(4 * kMegabyte);
  const bool reused = *static_cast<const char*>(pages) == 'x';
  free_pages(pages, 4 * kMegabyte);
  return reused;
}

TEST(PageReuse, KeepsPagesOnlyWhileItLives) {
  {
    const PageReuse reuse;
    EXPECT_TRUE(next_buffer_has_the_last_ones_pages());
  }
  EXPECT_FALSE(next_buffer_has_the_last_ones_pages());
}

TEST(PageReuse, NeverHandsOutAPageTwice) {
  const PageReuse reuse;
  RandomStream random = RandomKey(1, "buffers").stream(0);
  std::vector<Buffer<std::size_t>> buffers(8);
  constexpr std::size_t kStride = kMegabyte / sizeof(std::size_t);
  for (std::size_t turn = 0; turn < 100; ++turn) {
    const std::size_t which = random() % buffers.size();
    Buffer<std::size_t>& buffer = buffers[which];
    for (std::size_t item = 0; item < buffer.size(); item += kStride) ASSERT_EQ(buffer[item], which);
    release(buffer);
    if (turn % 40 == 39) PageReuse::release_kept();
    buffer.resize(kStride + random() % (8 * kStride));
    for (std::size_t item = 0; item < buffer.size(); item += kStride) buffer[item] = which;
  }
}

}  // namespace
}  // namespace residua::test

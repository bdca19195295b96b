// Moves more than 2 GiB between two ranks, and between one rank and an HDF5 file. It needs 5 GB of memory,
// and 5 GB in $TMPDIR:
//
//     ninja -C build acceptance_large_transfers && mpirun -n 2 build/tests/sizing/acceptance_large_transfers

#include <gtest/gtest.h>

#include <algorithm>

#include "core/ids.hpp"
#include "io/files.hpp"
#include "io/store.hpp"
#include "support/world.hpp"

namespace residua::test {
namespace {

/// 2.25 GiB of words.
constexpr std::size_t kWords = std::size_t{9} << 25;

Buffer<std::uint64_t> pattern(std::size_t words, std::uint64_t first) {
  Buffer<std::uint64_t> values(words);
  for (std::size_t word = 0; word < words; ++word) values[word] = mix_bits(first + word);
  return values;
}

std::size_t wrong_words(const Buffer<std::uint64_t>& values, std::uint64_t first) {
  std::size_t wrong = 0;
  for (std::size_t word = 0; word < values.size(); ++word)
    wrong += values[word] != mix_bits(first + word) ? 1 : 0;
  return wrong;
}

TEST(LargeTransfers, AnExchangeCarriesThemOutAndBack) {
  ASSERT_EQ(world().size(), 2);
  const Exchange exchange(world(), {0, world().is_root() ? kWords : 0});
  Buffer<std::uint64_t> sent = pattern(exchange.sent(), 0);
  Buffer<std::uint64_t> received(exchange.received());
  exchange.forward(sent.data(), received.data());
  EXPECT_EQ(world().sum(received.size()), kWords);
  EXPECT_EQ(wrong_words(received, 0), 0U);

  const SmallRounds largest(~std::size_t{0});
  std::fill(sent.begin(), sent.end(), 0);
  exchange.backward(received.data(), sent.data());
  EXPECT_EQ(wrong_words(sent, 0), 0U);
}

// The second rank's slab ends past 4 GiB in the file, and each rank reads the other's.
TEST(LargeTransfers, EachRankWritesAndReadsThemInOneCall) {
  ASSERT_EQ(world().size(), 2);
  const Folder folder;
  const std::uint64_t mine = world().is_root() ? 0 : kWords;
  Buffer<std::uint64_t> values = pattern(kWords, mine);
  StoreWriter writer(world(), folder.path("large.h5"), "test");
  writer.write_array<std::uint64_t>("words", values);
  writer.commit();

  const StoreReader reader(world(), folder.path("large.h5"));
  const std::uint64_t other = kWords - mine;
  reader.read_rows("words", {other, other + kWords}, values.data());
  EXPECT_EQ(wrong_words(values, other), 0U);
  reader.read_rows("words", {mine, mine + kWords}, values.data());  // In this order the checksum is verified.
  EXPECT_EQ(wrong_words(values, mine), 0U);
}

}  // namespace
}  // namespace residua::test

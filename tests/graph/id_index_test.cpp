#include "graph/id_index.hpp"

#include <gtest/gtest.h>

#include <algorithm>
#include <set>
#include <vector>

namespace residua::test {
namespace {

void expect_numbers_like_a_set(const std::vector<VertexId>& ids) {
  const std::set<VertexId> expected(ids.begin(), ids.end());
  IdIndex index({{ids.data(), ids.size() / 3}, {ids.data() + ids.size() / 3, ids.size() - ids.size() / 3}});
  Buffer<VertexId> distinct = index.distinct();
  ASSERT_TRUE(std::equal(distinct.begin(), distinct.end(), expected.begin(), expected.end()));
  std::reverse(distinct.begin(), distinct.end());
  index.number(distinct);
  for (const VertexId id : ids) ASSERT_EQ(distinct[index[id]], id);
}

TEST(IdIndex, NumbersIdsOfAnyDensity) {
  expect_numbers_like_a_set({});
  for (const VertexId range : {VertexId{2000}, VertexId{40'000}, VertexId{1} << 20, ~VertexId{0}}) {
    RandomStream random = RandomKey(1, "ids").stream(range);
    std::vector<VertexId> ids(6000);
    for (VertexId& id : ids) id = random.below(range);
    std::copy_n(ids.begin(), 1000, ids.end() - 1000);
    expect_numbers_like_a_set(ids);
  }
}

TEST(IdIndex, OutgrowsAnEstimateThatIsFarTooLow) {
  std::vector<VertexId> ids;
  for (VertexId id = kNamedBit; ids.size() < 6000; ++id) {
    if (mix_bits(~id) % 16 == 0) ids.push_back(id);
  }
  expect_numbers_like_a_set(ids);
}

}  // namespace
}  // namespace residua::test

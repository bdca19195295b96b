#include <gtest/gtest.h>

#include <algorithm>
#include <array>

#include "graph/generate/generate_thanksgiving.hpp"
#include "support/world.hpp"

namespace residua::test {
namespace {

GeneratorOptions thanksgiving(unsigned scale, const ThanksgivingOptions& shape) {
  GeneratorOptions options;
  options.family = GraphFamily::thanksgiving;
  options.scale = scale;
  options.thanksgiving = shape;
  return options;
}

TEST(Thanksgiving, EdgesCrossAsOftenAsAsked) {
  for (const double cross : {0.0, 0.25, 1.0}) {
    const EdgeList edges = generate_graph(world(), thanksgiving(11, {1, 2, cross, 0.05})).edges;
    std::array<double, 2> counts{};
    for (std::size_t row = 0; row < edges.size(); ++row)
      ++counts[(edges.source[row] + edges.target[row]) % 2];
    world().sum_each(counts);
    EXPECT_NEAR(counts[1] / counts[0], cross, 0.08 * cross);
  }
}

TEST(Thanksgiving, SwapsAnExactShareOfOneCommunity) {
  for (const auto& [share, count] : {std::pair(0.0, 0U), {0.05, 13}, {0.37, 95}, {0.5, 128}}) {
    const SwappedVertices swapped(thanksgiving(8, {1, 2, 0, share}));
    std::vector<VertexId> found;
    for (VertexId vertex = 0; vertex < 256; ++vertex) {
      if (swapped.contains(vertex)) found.push_back(vertex);
    }
    ASSERT_EQ(found.size(), count);
    ASSERT_EQ(swapped.size(), count);
    for (std::size_t index = 0; index < count; ++index) {
      EXPECT_EQ(swapped[index], found[index]);
      EXPECT_EQ(found[index] % 2, 0U);
    }
  }
}

TEST(Thanksgiving, SwappedVerticesHaveTheOtherCommunitysFeatures) {
  const GeneratorOptions options = thanksgiving(12, {4, 3, 0, 0.25});
  const VertexAttributes features = thanksgiving_features(world(), options);
  const VertexAttributes labels = thanksgiving_labels(world(), options);
  const VertexAttributes whole = thanksgiving_features(alone(), options);
  std::array<double, 2> moments{};
  for (std::size_t row = 0; row < features.ids.size(); ++row) {
    const double mean = features.ids[row] % 2 == 1 || labels.columns[0].numbers[row] == 1 ? 1.5 : -1.5;
    for (std::size_t column = 0; column < 4; ++column) {
      const double value = features.columns[column].numbers[row];
      EXPECT_EQ(value, whole.columns[column].numbers[features.ids[row]]);
      moments[0] += (value - mean) / (4 * 4096);
      moments[1] += (value - mean) * (value - mean) / (4 * 4096);
    }
  }
  world().sum_each(moments);
  EXPECT_NEAR(moments[0], 0, 0.03);
  EXPECT_NEAR(moments[1], 1, 0.04);
}

}  // namespace
}  // namespace residua::test

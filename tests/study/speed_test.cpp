#include <gtest/gtest.h>

#include "study/amortization.hpp"

namespace residua::test {
namespace {

TEST(Interval, IsStudents) {
  // The variance is 2.5, and the quantile for 4 degrees of freedom 2.7764.
  const Interval interval = mean_of({1, 2, 3, 4, 5});
  EXPECT_DOUBLE_EQ(interval.value, 3);
  EXPECT_NEAR(interval.high, 3 + 2.7764 * std::sqrt(0.5), 1e-4);
  EXPECT_TRUE(std::isnan(mean_of({1}).low));
  EXPECT_LT(mean_of({1, 3}).low, 0);
  EXPECT_EQ(mean_duration_of({1, 3}).low, 0);
}

TEST(BreakEven, IsTheExtraTimeOverTheGain) {
  const BreakEven pays = break_even({8, 6, 10}, {0.5, 0.25, 1});
  EXPECT_EQ(pays.verdict, Verdict::pays);
  EXPECT_EQ(std::vector({pays.products.low, pays.products.value, pays.products.high}),
            std::vector({6.0, 16.0, 40.0}));
  EXPECT_EQ(break_even({-1}, {0.5}).products.value, 0);
  EXPECT_EQ(break_even({8, 6, 10}, {0.5, -0.1, 1.1}).verdict, Verdict::unclear);
  EXPECT_EQ(break_even({8}, {-0.5}).verdict, Verdict::never_pays);
}

}  // namespace
}  // namespace residua::test

#include <gtest/gtest.h>
#include <unistd.h>

#include <cstdlib>
#include <filesystem>
#include <fstream>

#include "core/error.hpp"
#include "core/memory_limits.hpp"
#include "support/world.hpp"

namespace residua::test {
namespace {

namespace fs = std::filesystem;

constexpr std::uint64_t kGibibyte = std::uint64_t{1} << 30;

/// The /proc and /sys of a machine with 64 GiB.
class Limits : public testing::Test {
 protected:
  void SetUp() override { add_swap(0); }
  void TearDown() override { fs::remove_all(root_); }

  void write(const std::string& file, const std::string& text) const {
    fs::create_directories((root_ / file).parent_path());
    std::ofstream(root_ / file) << text << '\n';
  }
  void limit(const std::string& file, std::uint64_t gibibytes) const {
    write("sys/fs/cgroup/" + file, std::to_string(gibibytes * kGibibyte));
  }
  void add_swap(std::uint64_t gibibytes) const {
    write("proc/meminfo",
          "MemTotal: 67108864 kB\nMemFree: 5 kB\nSwapTotal: " + std::to_string(gibibytes << 20) + " kB");
  }
  [[nodiscard]] MemoryShare tightest() const {
    return tightest_share(alone(), find_memory_limits(root_)).value_or(MemoryShare());
  }

 private:
  fs::path root_ = fs::temp_directory_path() / ("residua-limits-" + std::to_string(getpid()));
};

TEST_F(Limits, TheMachineHasItsMemoryAndSwap) {
  add_swap(2);
  EXPECT_EQ(tightest().bytes, 66 * kGibibyte);
}

TEST_F(Limits, AnAncestorBindsInVersion2AndSwapAddsToIt) {
  write("proc/self/mountinfo",
        "30 23 0:26 / /sys/fs/cgroup rw,nosuid shared:4 - cgroup2 cgroup2 rw,nsdelegate");
  write("proc/self/cgroup", "0::/slurm/job_7/step_0");
  write("sys/fs/cgroup/slurm/job_7/step_0/memory.max", "max");
  limit("slurm/job_7/memory.max", 8);
  limit("slurm/job_8/memory.max", 1);
  EXPECT_EQ(tightest().bytes, 8 * kGibibyte);
  EXPECT_EQ(tightest().source, "the control group");
  add_swap(4);
  EXPECT_EQ(tightest().bytes, 12 * kGibibyte);
  limit("slurm/job_7/memory.swap.max", 1);
  EXPECT_EQ(tightest().bytes, 9 * kGibibyte);
}

TEST_F(Limits, AContainerSeesPartOfVersion1) {
  write("proc/self/mountinfo",
        "37 36 0:33 / /sys/fs/cgroup/cpu rw - cgroup cgroup rw,cpu\n"
        "40 36 0:36 /docker/abc /sys/fs/cgroup/memory rw - cgroup cgroup rw,memory");
  write("proc/self/cgroup", "5:cpu:/other\n4:memory:/docker/abc/job\n0::/");
  write("sys/fs/cgroup/memory/memory.limit_in_bytes", "9223372036854771712");
  EXPECT_EQ(tightest().source, "the machine");
  limit("memory/job/memory.limit_in_bytes", 3);
  EXPECT_EQ(tightest().bytes, 3 * kGibibyte);
  add_swap(4);
  limit("memory/job/memory.memsw.limit_in_bytes", 5);
  EXPECT_EQ(tightest().bytes, 5 * kGibibyte);
}

TEST(Share, RanksDivideAPoolButNotALimitOfTheirOwn) {
  const auto ranks = static_cast<std::uint64_t>(world().size());
  const std::string own = std::to_string(world().rank());
  const MemoryShare pooled =
      tightest_share(world(), {{1000 * ranks, "job", "job"}, {1001, "task", own}, {1002, "space", ""}})
          .value_or(MemoryShare());
  EXPECT_EQ(pooled.source, "job");
  EXPECT_EQ(pooled.ranks, world().size());

  std::vector<MemoryLimit> of_last;
  if (world().rank() == world().size() - 1) of_last.push_back({7, "last", "job"});
  const MemoryShare last = tightest_share(world(), of_last).value_or(MemoryShare());
  EXPECT_EQ(last.source, "last");
  EXPECT_EQ(last.bytes_per_rank(), 7);
  EXPECT_FALSE(tightest_share(world(), {}).has_value());
}

TEST(Sizes, AreReadAndSpelledInPowersOf1024) {
  for (const char* text : {"1536M", "1.5G", "1.5gb", "1.5 GiB"})
    EXPECT_EQ(read_bytes(text), 3 * kGibibyte / 2);
  for (const char* text : {"", "64", "G", "-1G", "0M", "1X", "1GG", "1G 2G", "1e30T", "nanG"})
    EXPECT_THROW(read_bytes(text), InputError) << text;
  EXPECT_EQ(spell_bytes(1.5 * kGibibyte), "1.5 GiB");
  EXPECT_EQ(spell_bytes(1000 << 20), "0.977 GiB");
}

}  // namespace
}  // namespace residua::test

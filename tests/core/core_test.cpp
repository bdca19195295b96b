#include <gtest/gtest.h>

#include <sstream>

#include "core/error.hpp"
#include "core/exchange.hpp"
#include "core/ids.hpp"
#include "core/progress.hpp"
#include "core/stop_signal.hpp"
#include "support/world.hpp"

namespace residua::test {
namespace {

TEST(Narrow, RefusesValuesThatDoNotFit) {
  EXPECT_EQ(narrow<LocalId>(std::uint64_t{7}), 7U);
  EXPECT_THROW(narrow<LocalId>(std::uint64_t{1} << 32), std::overflow_error);
  EXPECT_THROW(narrow<std::uint64_t>(-1), std::overflow_error);
}

TEST(HomeRank, SpreadsConsecutiveIdsEvenlyAndIgnoresTheRole) {
  std::vector<int> counts(7);
  for (VertexId id = 0; id < 70000; ++id) {
    ++counts[static_cast<std::size_t>(home_rank(id, 7))];
    ASSERT_EQ(home_rank(id, 7), home_rank(id | kTargetBit, 7));
  }
  for (const int count : counts) EXPECT_NEAR(count, 10000, 400);
}

TEST(Agree, EveryRankGetsTheErrorOfTheLastRank) {
  try {
    static_cast<void>(agree(world(), [] {
      if (world().rank() == world().size() - 1) throw InputError("edges.txt:3: bad row");
      return 1;
    }));
    ADD_FAILURE() << "no error arrived";
  } catch (const SharedError& error) {
    EXPECT_EQ(error.code(), ExitCode::bad_input);
    EXPECT_STREQ(error.what(), "edges.txt:3: bad row");
  }
  EXPECT_EQ(agree(world(), [] { return 5; }), 5);
}

TEST(Router, DeliversAndAnswersThroughManyRounds) {
  const SmallRounds rounds(20);
  RandomStream random = RandomKey(1, "router").stream(static_cast<std::uint64_t>(world().rank()));
  std::vector<VertexId> items(world().rank() == 1 ? 0 : 500);
  for (VertexId& item : items) item = random();
  const Router router(world(), items.size(),
                      [&](std::size_t i) { return home_rank(items[i], world().size()); });
  Buffer<VertexId> arrivals = router.send(items);
  EXPECT_EQ(world().sum(arrivals.size()), world().sum(items.size()));
  for (VertexId& item : arrivals) {
    EXPECT_EQ(home_rank(item, world().size()), world().rank());
    item = mix_bits(item);
  }
  const Buffer<VertexId> answers = router.reply(arrivals);
  for (std::size_t i = 0; i < items.size(); ++i) EXPECT_EQ(answers[i], mix_bits(items[i]));
}

TEST(Communicator, SharesCoverASequenceInRankOrder) {
  const Share mine = even_share(10, world());
  EXPECT_EQ(world().sum_before(mine.size()), mine.first);
  std::vector<std::uint64_t> items;
  for (std::uint64_t item = mine.first; item < mine.last; ++item) items.push_back(item);
  EXPECT_EQ(world().gather_all(items), (std::vector<std::uint64_t>{0, 1, 2, 3, 4, 5, 6, 7, 8, 9}));
}

TEST(Progress, AQuickJobLogsOnlyItsNotes) {
  std::ostringstream out;
  const Progress progress(out, Progress::Style::log);
  progress.status("solving", "1 of 10");
  progress.note("read 3 edges");
  EXPECT_EQ(out.str(), "read 3 edges\n");
}

TEST(StopSignal, NotesItsSignalAndGivesTheHandlerBack) {
  const auto before = std::signal(SIGUSR2, SIG_IGN);
  {
    const StopSignal caught(SIGUSR2);
    EXPECT_EQ(std::raise(SIGUSR2), 0);
    EXPECT_EQ(take_stop_signal(), SIGUSR2);
  }
  EXPECT_EQ(std::signal(SIGUSR2, before), SIG_IGN);
}

}  // namespace
}  // namespace residua::test

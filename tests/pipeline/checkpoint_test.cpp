#include "pipeline/checkpoints/checkpoint.hpp"

#include <gmock/gmock.h>
#include <unistd.h>

#include <csignal>
#include <filesystem>
#include <fstream>
#include <limits>
#include <sstream>

#include "io/store.hpp"
#include "pipeline/detect.hpp"
#include "pipeline/eigs.hpp"
#include "support/small_graphs.hpp"

namespace residua::test {
namespace {

constexpr double kNever = std::numeric_limits<double>::infinity();

TEST(CheckpointSchedule, SavesOnItsTimerAndAfterLongWork) {
  CheckpointSchedule schedule(600, kNever);
  EXPECT_FALSE(schedule.save_is_due(599));
  EXPECT_TRUE(schedule.save_is_due(600));
  schedule.record_save(600, 610);
  EXPECT_FALSE(schedule.save_is_due(1200));
  EXPECT_FALSE(schedule.worth_saving(30));
  EXPECT_TRUE(schedule.worth_saving(300));
  EXPECT_FALSE(schedule.out_of_time(1e9));
}

TEST(CheckpointSchedule, StopsLateButInTimeWhateverTheLengthOfAStep) {
  constexpr int kLimit = 3600;
  constexpr int kSave = 20;
  for (const int step : {1, 7, 60, 400, 1000}) {
    CheckpointSchedule schedule(kNever, kLimit);
    int now = 900;  // A long load foretells nothing.
    schedule.end_stage();
    schedule.record_save(now - kSave, now);
    for (schedule.pause_at(now); !schedule.out_of_time(now); schedule.pause_at(now)) now += step;
    EXPECT_LT(now + kSave, kLimit) << step;
    EXPECT_GT(now + 2 * step + 300, kLimit) << step;
  }
}

class CheckpointFolder : public testing::Test {
 protected:
  void TearDown() override {
    world().barrier();
    if (world().is_root()) std::filesystem::remove_all(folder_);
    world().barrier();
  }

  [[nodiscard]] Job job_on(const Communicator& comm) const {
    Job job(comm);
    job.checkpoints =
        std::make_shared<Checkpoints>(job, CheckpointSettings{folder_}, std::vector<std::string>{"test"});
    return job;
  }

  std::string folder_ = std::filesystem::temp_directory_path() /
                        ("residua-checkpoint-" + std::to_string(world().max(getpid())));
};

EigsResult solve(Job& job, const EigsSettings& settings) {
  return run_eigs(job, rows_in_memory(job, deal(random_rows(3000, 9000, 3), true, job.comm)), settings);
}

TEST_F(CheckpointFolder, ASignalOnOneRankStopsASolveThatOtherRanksResume) {
  EigsSettings settings;
  settings.solver.count = 3;
  settings.solver.tolerance = 1e-9;
  int pauses = 0;
  EigsSettings watched = settings;
  watched.solver.on_pause = [&](const auto& /*estimates*/) { ++pauses; };
  Job plain(world());
  const Eigenpairs unbroken = solve(plain, watched).pairs;

  int left = pauses * 3 / 4;
  watched.solver.on_pause = [&](const auto& /*estimates*/) {
    if (--left == 0 && world().rank() == world().size() - 1) static_cast<void>(std::raise(SIGUSR1));
  };
  Job stopped = job_on(world());
  EXPECT_THAT([&] { solve(stopped, watched); },
              testing::Throws<SharedError>(testing::Property(&SharedError::code, ExitCode::checkpointed)));
  if (!world().is_root()) return;
  Job job = job_on(alone());
  const Eigenpairs resumed = solve(job, settings).pairs;
  EXPECT_THAT(resumed.values, testing::Pointwise(testing::DoubleNear(1e-8), unbroken.values));
  EXPECT_LT(resumed.products, unbroken.products);
}

/// Raises a signal as soon as the job says that it has taken its model from the checkpoint.
class SignalAfterModel : public std::stringbuf {
 protected:
  int sync() override {
    if (str().find("the fitted model") != std::string::npos) static_cast<void>(std::raise(SIGUSR1));
    str("");
    return 0;
  }
};

TEST_F(CheckpointFolder, DetectStopsBetweenItsSolveAndItsSearch) {
  const auto detect = [](Job& job) {
    return run_detect(job, rows_in_memory(job, deal(random_rows(500, 2000, 3), false, job.comm)), {});
  };
  Job first = job_on(world());
  const double p_value = detect(first).detection.p_value;
  first.checkpoints->remove(first, "solve");

  SignalAfterModel buffer;
  std::ostream log(&buffer);
  log << std::unitbuf;
  Job stopped = job_on(world());
  stopped.progress = Progress(log, Progress::Style::log);
  EXPECT_THAT([&] { detect(stopped); },
              testing::Throws<SharedError>(testing::Property(&SharedError::code, ExitCode::checkpointed)));
  EXPECT_GT(stopped.products, 0U);

  Job resumed = job_on(world());
  EXPECT_EQ(detect(resumed).detection.p_value, p_value);
  EXPECT_EQ(resumed.products, 0U);
}

TEST_F(CheckpointFolder, ASignalWaitsWhileUnsavedWorkIsTheGreaterLoss) {
  Job job = job_on(world());
  int saves = 0;
  job.checkpoints->defer(job, 1e6);
  static_cast<void>(std::raise(SIGTERM));
  job.checkpoints->pause(job, [&] { ++saves; });
  EXPECT_EQ(saves, 0);
  job.checkpoints->defer(job, 0);
  EXPECT_THROW(job.checkpoints->pause(job, [&] { ++saves; }), SharedError);
  EXPECT_EQ(saves, 1);
}

TEST_F(CheckpointFolder, AFlipOfAnyByteIsRefused) {
  Job earlier = job_on(world());
  const std::vector<double> values = {1.5, 0, static_cast<double>(world().rank())};
  earlier.checkpoints->save(earlier, "piece", [&](WordWriter& record, StoreWriter& store) {
    record(std::string("text"));
    store.write_array<double>("values", values);
  });
  EXPECT_FALSE(earlier.checkpoints->has(earlier, "piece"));
  Job job = job_on(world());
  const auto read = [&](WordReader& /*record*/, const StoreReader& store) {
    EXPECT_THAT(store.read_array<double>("values"), testing::ElementsAreArray(values));
  };
  const std::string path = job.checkpoints->path_of(job, "piece");
  const auto flip = [&](std::streamoff place) {
    if (world().is_root()) {
      std::fstream file(path, std::ios::in | std::ios::out | std::ios::binary);
      const auto byte = static_cast<char>(file.seekg(place).get() ^ (1 << place % 8));
      file.seekp(place).put(byte);
    }
    world().barrier();
  };
  const auto bytes = static_cast<std::streamoff>(std::filesystem::file_size(path));
  for (std::streamoff place = 0; place < bytes; place += world().size() == 1 ? 1 : 37) {
    flip(place);
    EXPECT_THROW(job.checkpoints->load(job, "piece", read), SharedError)
        << "byte " << place << " of " << bytes;
    flip(place);
  }
  EXPECT_TRUE(job.checkpoints->load(job, "piece", read));
}

}  // namespace
}  // namespace residua::test

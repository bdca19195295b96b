#include <gtest/gtest.h>

#include <iostream>

#include "support/world.hpp"

namespace residua::test {
namespace {

/// Prints only failures, each with its rank.
class RankFailurePrinter : public testing::EmptyTestEventListener {
  void OnTestPartResult(const testing::TestPartResult& result) override {
    if (!result.failed()) return;
    std::cerr << "rank " << world().rank() << ": "
              << (result.file_name() != nullptr ? result.file_name() : "") << ":" << result.line_number()
              << ": " << result.summary() << "\n";
  }
};

}  // namespace

const Communicator& world() {
  static const Communicator kWorld(MPI_COMM_WORLD);
  return kWorld;
}

const Communicator& alone() {
  static const Communicator kAlone(MPI_COMM_SELF);
  return kAlone;
}

}  // namespace residua::test

int main(int argc, char** argv) {
  MPI_Init(&argc, &argv);
  testing::InitGoogleTest(&argc, argv);
  if (!residua::test::world().is_root()) {
    testing::TestEventListeners& listeners = testing::UnitTest::GetInstance()->listeners();
    delete listeners.Release(listeners.default_result_printer());
    listeners.Append(new residua::test::RankFailurePrinter);
  }
  const int status = residua::test::world().max(RUN_ALL_TESTS());
  MPI_Finalize();
  return status;
}

#include "core/team.hpp"

#include <algorithm>
#include <chrono>
#include <thread>

#include "core/error.hpp"
#include "core/resources.hpp"

namespace residua {
namespace {

MPI_Comm split(const Communicator& all, int number) {
  MPI_Comm team = MPI_COMM_NULL;
  MPI_Comm_split(all.handle(), number, all.rank(), &team);
  return team;
}

/// Collective. MPI's own waiting would keep a core busy. This wakes late by a small share of the wait at
/// most.
void sleep_until_all_are_here(const Communicator& comm) {
  constexpr double kShareOfWait = 1.0 / 32;
  constexpr double kLongestSleep = 0.005;
  const Stopwatch waited;
  MPI_Request request = MPI_REQUEST_NULL;
  MPI_Ibarrier(comm.handle(), &request);
  for (int done = 0; MPI_Test(&request, &done, MPI_STATUS_IGNORE), done == 0;)
    std::this_thread::sleep_for(
        std::chrono::duration<double>(std::min(kShareOfWait * waited.seconds(), kLongestSleep)));
}

}  // namespace

Team::Team(const Communicator& all, int number) : all_(all), own_(split(all, number)) {}

Team::~Team() {
  MPI_Comm handle = own_.handle();
  MPI_Comm_free(&handle);
}

void Team::run(const std::function<void()>& work) const {
  std::exception_ptr error;
  try {
    work();
  } catch (const SharedError&) {
    error = std::current_exception();
  }
  sleep_until_all_are_here(all_);
  share_error(all_, error);
}

}  // namespace residua

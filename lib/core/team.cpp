#include "core/team.hpp"

#include "core/error.hpp"

namespace residua {
namespace {

MPI_Comm split(const Communicator& all, int number) {
  MPI_Comm team = MPI_COMM_NULL;
  MPI_Comm_split(all.handle(), number, all.rank(), &team);
  return team;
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
  share_error(all_, error);
}

}  // namespace residua

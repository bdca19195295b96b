#include <mpi.h>

#include <algorithm>
#include <array>
#include <csignal>
#include <cstdio>
#include <cstdlib>

#include "apps/frame/program.hpp"
#include "core/stop_signal.hpp"

/// Null unless the BLAS is OpenBLAS, which has read its environment before `main` starts.
extern "C" [[gnu::weak]] void openblas_set_num_threads(int threads);

namespace {

bool has_launcher() {
  const std::array variables = {"OMPI_COMM_WORLD_SIZE", "PMIX_RANK", "PMI_RANK", "SLURM_STEP_ID"};
  return std::any_of(variables.begin(), variables.end(), std::getenv);
}

/// Without a launcher, Open MPI starts a daemon and probes the networks, which takes longer than a small job.
void skip_network_start() {
  setenv("OMPI_MCA_ess_singleton_isolated", "1", 0);
  // Isolated processes would all share one session folder, which the first to end removes under the others.
  setenv("OMPI_MCA_orte_create_session_dirs", "0", 0);
  setenv("OMPI_MCA_pml", "ob1", 0);
  setenv("OMPI_MCA_btl", "self", 0);
}

}  // namespace

int main(int argc, char** argv) {
  // A scheduler's warning may come before the job can heed it, or after it has ended.
  static_cast<void>(std::signal(SIGUSR1, SIG_IGN));
  const residua::StopSignal warning(SIGUSR1);
  // A file past its size limit is then a failed write, with a message.
  static_cast<void>(std::signal(SIGXFSZ, SIG_IGN));
  // A launcher makes standard output a terminal, which would otherwise get each line by a call of its own.
  static std::array<char, 1 << 16> output;
  static_cast<void>(std::setvbuf(stdout, output.data(), _IOFBF, output.size()));
  residua::Program program({argv + 1, argv + argc});
  if (!has_launcher()) {
    // A cluster's login node may not let MPI start at all.
    if (program.only_informs()) return static_cast<int>(program.inform());
    skip_network_start();
  }
  // The ranks already fill the cores.
  if (openblas_set_num_threads != nullptr) openblas_set_num_threads(1);
  MPI_Init(&argc, &argv);
  const residua::ExitCode code = program.run(residua::Communicator(MPI_COMM_WORLD));
  MPI_Finalize();
  return static_cast<int>(code);
}

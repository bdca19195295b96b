#pragma once

#include <optional>
#include <string>
#include <vector>

#include "apps/frame/command.hpp"
#include "apps/frame/common_settings.hpp"

namespace residua {

/// What the arguments after the program's name ask. It can be made before MPI starts.
class Program {
 public:
  explicit Program(Words arguments);
  // The commands' settings are bound to its members.
  Program(const Program&) = delete;
  Program& operator=(const Program&) = delete;

  /// Whether they only ask about the program, as --help does. `inform` then prints the answer, without MPI.
  [[nodiscard]] bool only_informs() const { return information_.has_value(); }
  [[nodiscard]] ExitCode inform() const;

  /// Collective. An error that all ranks share is printed once. Any other aborts the job, since the other
  /// ranks may be waiting for this one.
  ExitCode run(const Communicator& comm);

 private:
  Words arguments_;
  CommonSettings common_;
  std::vector<Command> commands_;
  std::optional<std::string> information_;
  std::optional<Job> job_;  ///< Its checkpoints must go on catching signals while MPI ends.
};

}  // namespace residua

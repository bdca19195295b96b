#pragma once

#include <functional>

#include "core/communicator.hpp"

namespace residua {

/// Some of a job's ranks, with a communicator of their own. Making and destroying it are collective on the
/// job.
class Team {
 public:
  /// The ranks that give the same number, which is not negative, are one team, in the order they had.
  Team(const Communicator& all, int number);
  ~Team();
  Team(const Team&) = delete;
  Team& operator=(const Team&) = delete;

  [[nodiscard]] const Communicator& comm() const { return own_; }

  /// Collective on the job. Each team does its own `work`, and then waits without using its cores. If that
  /// throws a SharedError on any, all ranks do.
  void run(const std::function<void()>& work) const;

 private:
  Communicator all_;
  Communicator own_;
};

}  // namespace residua

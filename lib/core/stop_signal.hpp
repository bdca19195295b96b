#pragma once

#include <csignal>

namespace residua {

/// While one lives, its signal does not end the process, and is only noted for `take_stop_signal`. The
/// process's own handler then comes back.
class StopSignal {
 public:
  explicit StopSignal(int signal);
  ~StopSignal() { sigaction(signal_, &before_, nullptr); }
  StopSignal(const StopSignal&) = delete;
  StopSignal& operator=(const StopSignal&) = delete;

 private:
  int signal_;
  struct sigaction before_ = {};
};

/// The last such signal that this process has had since the call before, or 0.
int take_stop_signal();

}  // namespace residua

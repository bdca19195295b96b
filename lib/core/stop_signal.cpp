#include "core/stop_signal.hpp"

#include <atomic>

namespace residua {
namespace {

// Any of MPI's threads may run the handler.
std::atomic<int> last_signal{0};  // NOLINT(cppcoreguidelines-avoid-non-const-global-variables)
static_assert(std::atomic<int>::is_always_lock_free);

}  // namespace

StopSignal::StopSignal(int signal) : signal_(signal) {
  struct sigaction action = {};
  action.sa_handler = [](int number) { last_signal = number; };
  action.sa_flags = SA_RESTART;
  sigaction(signal, &action, &before_);
}

int take_stop_signal() { return last_signal.exchange(0); }

}  // namespace residua

#pragma once

#include <exception>
#include <stdexcept>
#include <string>
#include <type_traits>
#include <utility>

#include "core/communicator.hpp"

namespace residua {

enum class ExitCode { done = 0, failed = 1, bad_input = 2, not_converged = 3, checkpointed = 75 };

/// Bad input or usage that this rank has seen. The message gives place, cause and remedy.
/// Any other exception counts as a failure.
class InputError : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

/// An error that every rank throws at the same point, so the job can print it once and stop in good order.
/// `agree` makes one from a local error. Throw it directly for a condition that all ranks see alike.
class SharedError : public std::runtime_error {
 public:
  SharedError(ExitCode code, const std::string& message) : std::runtime_error(message), code_(code) {}
  [[nodiscard]] ExitCode code() const { return code_; }

 private:
  ExitCode code_;
};

/// Refuses input or usage, for a condition that all ranks see alike.
inline void require_input(bool condition, const std::string& message) {
  if (!condition) throw SharedError(ExitCode::bad_input, message);
}

/// The exit code and the message for any exception.
SharedError describe(const std::exception_ptr& error);

/// Collective. If any rank passes an error, all throw the SharedError of the first that did.
void share_error(const Communicator& comm, const std::exception_ptr& error);

/// Collective. Runs `work`, which must not communicate, and returns its result if it succeeded on all ranks.
template <class Work>
auto agree(const Communicator& comm, Work&& work) {
  std::exception_ptr error;
  try {
    if constexpr (std::is_void_v<decltype(work())>) {
      work();
    } else {
      auto result = work();
      share_error(comm, nullptr);
      return result;
    }
  } catch (const SharedError&) {
    throw;
  } catch (...) {
    error = std::current_exception();
  }
  share_error(comm, error);
  if constexpr (!std::is_void_v<decltype(work())>) std::rethrow_exception(error);
}

}  // namespace residua

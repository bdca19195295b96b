#include "core/error.hpp"

#include <new>

namespace residua {

SharedError describe(const std::exception_ptr& error) {
  try {
    std::rethrow_exception(error);
  } catch (const SharedError& shared) {
    return shared;
  } catch (const InputError& input) {
    return {ExitCode::bad_input, input.what()};
  } catch (const std::bad_alloc&) {
    return {ExitCode::failed, "out of memory; run on more nodes, or ask for fewer vectors"};
  } catch (const std::exception& other) {
    return {ExitCode::failed, other.what()};
  } catch (...) {
    return {ExitCode::failed, "an unknown error occurred"};
  }
}

void share_error(const Communicator& comm, const std::exception_ptr& error) {
  const int first = comm.min(error ? comm.rank() : comm.size());
  if (first == comm.size()) return;
  ExitCode code = ExitCode::failed;
  std::string message;
  if (comm.rank() == first) {
    const SharedError described = describe(error);
    code = described.code();
    message = described.what();
  }
  comm.broadcast(code, first);
  comm.broadcast(message, first);
  throw SharedError(code, message);
}

}  // namespace residua

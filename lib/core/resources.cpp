#include "core/resources.hpp"

#include "core/memory_limits.hpp"

namespace residua {

// getrusage would be simpler, but its figure is inherited from the parent process across exec.
std::uint64_t peak_memory_bytes() { return bytes_listed("/proc/self/status", "VmHWM:"); }

}  // namespace residua

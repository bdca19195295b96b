#include "core/resources.hpp"

#include <fstream>
#include <string>

namespace residua {

// getrusage would be simpler, but its figure is inherited from the parent process across exec.
std::uint64_t peak_memory_bytes() {
  std::ifstream status("/proc/self/status");
  std::uint64_t kibibytes = 0;
  for (std::string word; status >> word;) {
    if (word == "VmHWM:") status >> kibibytes;
  }
  return kibibytes * 1024;
}

}  // namespace residua

#include "io/result_file.hpp"

#include <fmt/core.h>

#include <filesystem>
#include <fstream>
#include <sstream>

#include "core/error.hpp"
#include "io/store.hpp"

namespace residua {

void read_result_file(const Communicator& comm, const std::string& path, const std::string& remedy,
                      const std::function<void(std::istream& json)>& parse) {
  const bool is_hdf5 = comm.any(comm.is_root() && is_hdf5_file(path));
  std::istringstream stored;
  if (is_hdf5) {
    const StoreReader store(comm, path);
    require_input(store.has(kResultName), fmt::format("{}: it holds no result; {}", path, remedy));
    stored.str(store.read_text(kResultName));
  }
  agree(comm, [&] {
    if (!comm.is_root()) return;
    try {
      if (is_hdf5) return parse(stored);
      std::ifstream file(path, std::ios::binary);
      std::error_code unknown;
      if (!file || std::filesystem::is_directory(path, unknown)) throw InputError("cannot be read as a file");
      parse(file);
    } catch (const InputError& error) {
      throw InputError(fmt::format("{}: {}; {}", path, error.what(), remedy));
    }
  });
}

}  // namespace residua

#include "io/input_files.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <filesystem>
#include <set>

#include "core/error.hpp"
#include "io/store.hpp"
#include "io/text/byte_stream.hpp"

namespace residua {
namespace {

namespace fs = std::filesystem;

std::vector<std::string> files_in(const std::string& folder, std::set<std::string>& companions) {
  std::vector<std::string> files;
  std::error_code error;
  for (const fs::directory_entry& entry : fs::directory_iterator(folder, error)) {
    if (const std::string name = entry.path().filename(); is_companion_file(name)) {
      if (name[0] != '.') companions.insert(name);
      continue;
    }
    const std::vector<std::string> inner = entry.is_directory() && !entry.is_symlink()
                                               ? files_in(entry.path(), companions)
                                               : std::vector<std::string>{entry.path()};
    files.insert(files.end(), inner.begin(), inner.end());
  }
  if (error) throw InputError(fmt::format("{}: cannot be listed: {}", folder, error.message()));
  std::sort(files.begin(), files.end());
  return files;
}

}  // namespace

InputFiles list_inputs(const Communicator& comm, const std::vector<std::string>& paths,
                       const std::string& attributes) {
  StringList hdf5;
  StringList text;
  std::set<std::string> companions;
  std::uint64_t bytes = 0;
  agree(comm, [&] {
    if (!comm.is_root()) return;
    if (paths.empty()) throw InputError("no input is given; name a file, a folder, or - for standard input");
    for (const std::string& path : paths) {
      std::error_code error;
      const std::vector<std::string> files =
          path != "-" && fs::is_directory(path, error) ? files_in(path, companions) : std::vector{path};
      if (files.empty()) throw InputError(path + ": the folder holds no data file");
      for (const std::string& file : files) {
        if (file != path && fs::equivalent(file, attributes, error)) continue;
        (is_hdf5_file(file) ? hdf5 : text).push_back(file);
        const std::uintmax_t size = fs::file_size(file, error);
        bytes += error ? 0 : size;
      }
    }
  });
  return {gather_strings(comm, hdf5).strings(), gather_strings(comm, text).strings(), comm.sum(bytes),
          gather_strings(comm, StringList::of({companions.begin(), companions.end()})).strings()};
}

}  // namespace residua

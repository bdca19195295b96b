#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "core/communicator.hpp"

namespace residua {

struct InputFiles {
  std::vector<std::string> hdf5;
  std::vector<std::string> text;
  std::uint64_t bytes = 0;
  std::vector<std::string> companions;  ///< Passed over in folders. Hidden files are not listed.
};

/// Collective. The files that the paths name: a folder stands for its data files, in the order of their
/// names, except a table of `attributes` among them.
InputFiles list_inputs(const Communicator& comm, const std::vector<std::string>& paths,
                       const std::string& attributes = {});

}  // namespace residua

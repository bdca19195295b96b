#pragma once

#include <functional>
#include <iosfwd>
#include <string>

#include "core/communicator.hpp"

namespace residua {

/// Where an HDF5 file holds the JSON of a command's result.
inline constexpr const char* kResultName = "result";

/// Collective. Calls `parse` on rank 0 with the JSON that a command's `-o` wrote, by itself or within HDF5.
/// An InputError from it, like any other, gets the path before it and `remedy` after it.
void read_result_file(const Communicator& comm, const std::string& path, const std::string& remedy,
                      const std::function<void(std::istream& json)>& parse);

}  // namespace residua

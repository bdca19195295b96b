#pragma once

#include <string>

#include "apps/frame/settings.hpp"

namespace residua {

/// Stores what the arguments after a command's name give. Throws an InputError for anything unknown or
/// invalid.
void read_flags(const Words& arguments, const std::string& command_name, Settings& settings);

}  // namespace residua

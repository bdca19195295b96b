#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "apps/frame/command.hpp"

namespace residua {

/// The roff of residua(1).
std::string manual_page(const std::vector<Command>& commands, std::string_view version);

}  // namespace residua

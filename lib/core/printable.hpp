#pragma once

#include <string>
#include <string_view>

namespace residua {

/// The text with escapes in place of control characters and invalid UTF-8, so that it cannot steer a
/// terminal.
std::string printable(std::string_view text);

}  // namespace residua

#include "core/printable.hpp"

#include <fmt/format.h>

#include <algorithm>

namespace residua {

std::string printable(std::string_view text) {
  if (std::all_of(text.begin(), text.end(), [](char byte) { return byte >= ' ' && byte <= '~'; }))
    return std::string(text);
  const std::string literal = fmt::format("{:?}", text);
  std::string shown;
  for (std::size_t place = 1; place + 1 < literal.size(); ++place) {
    if (literal[place] == '\\' && (literal[place + 1] == '"' || literal[place + 1] == '\\')) ++place;
    shown += literal[place];
  }
  return shown;
}

}  // namespace residua

#include "io/hdf5/graph_layout.hpp"

#include "io/text/strings.hpp"

namespace residua::hdf5 {

std::string escape_name(std::string_view name) {
  if (name == ".") return "%2E";
  std::string escaped;
  for (const char letter : name)
    escaped += letter == '/' ? "%2F" : letter == '%' ? "%25" : std::string(1, letter);
  return escaped;
}

std::string unescape_name(std::string_view name) {
  if (name == "%2E") return ".";
  std::string plain;
  while (!name.empty()) {
    if (take_prefix(name, "%2F")) {
      plain += '/';
    } else {
      plain += name[0];
      name.remove_prefix(starts_with(name, "%25") ? 3 : 1);
    }
  }
  return plain;
}

}  // namespace residua::hdf5

#include "io/hdf5/library.hpp"

#include <algorithm>
#include <string>

#include "core/exchange.hpp"

namespace residua::hdf5 {
namespace {

/// The innermost entry of the library's error stack, up to where it starts to list addresses.
std::string last_reason() {
  std::string reason = "no reason given";
  const auto keep = [](unsigned depth, const H5E_error2_t* entry, void* text) -> herr_t {
    if (depth == 0 && entry->desc != nullptr) *static_cast<std::string*>(text) = entry->desc;
    return 0;
  };
  H5Ewalk2(H5E_DEFAULT, H5E_WALK_UPWARD, keep, &reason);
  return reason.substr(0, reason.find_first_of(":,\n"));
}

}  // namespace

Error::Error() : std::runtime_error(last_reason()) {}

Handle file_access() {
  Handle properties(H5Pcreate(H5P_FILE_ACCESS));
#if H5_VERSION_GE(1, 10, 7) && !(H5_VERS_MINOR == 12 && H5_VERS_RELEASE == 0)
  check(H5Pset_file_locking(properties, false, true));
#endif
  return properties;
}

Handle string_type(std::size_t bytes) {
  Handle type(H5Tcopy(H5T_C_S1));
  check(H5Tset_size(type, bytes));
  check(H5Tset_strpad(type, H5T_STR_NULLPAD));
  check(H5Tset_cset(type, H5T_CSET_UTF8));
  return type;
}

std::size_t rows_per_piece(std::size_t row_bytes) {
  constexpr std::size_t kPieceBytes = std::size_t{2} << 20;
  return std::max<std::size_t>(std::min(kPieceBytes, round_bytes()) / std::max<std::size_t>(row_bytes, 1), 1);
}

}  // namespace residua::hdf5

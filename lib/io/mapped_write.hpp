#pragma once

#include <cstdint>
#include <string>
#include <string_view>

namespace residua {

/// Writes into a range of a file that has its space, through a mapping. Local file systems let one process at
/// a time write to a file, but any number fill its pages. False, with nothing written, on other file systems,
/// on kernels before 5.14 and on any failure; `write_at` then does it, or says why not.
bool write_mapped(const std::string& path, std::uint64_t offset, std::string_view bytes);

}  // namespace residua

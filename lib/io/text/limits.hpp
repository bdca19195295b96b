#pragma once

#include <cstddef>

namespace residua {

// Input beyond these limits is refused. docs/formats.md states them.

inline constexpr std::size_t kMostLineBytes = std::size_t{16} << 20;  ///< Also a token of GML or XML.
inline constexpr std::size_t kMostFields = 100'000;
inline constexpr std::size_t kMostNameBytes = 4096;
inline constexpr std::size_t kMostNesting = 64;
inline constexpr std::size_t kMostElementKeys = 4096;  ///< Distinct attributes in GML or GraphML.
inline constexpr std::size_t kMostTitleLines = 20;
inline constexpr std::size_t kMostEdgesPerRow = std::size_t{1} << 20;  ///< From cells that are split.

/// A declared size may have this many vertices, and so many more for each entry in the file.
inline constexpr std::size_t kMostBareVertices = std::size_t{1} << 24;
inline constexpr std::size_t kMostVerticesPerEntry = 1000;

}  // namespace residua

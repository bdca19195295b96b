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
inline constexpr double kMostTotalWeight = 1e307;
inline constexpr std::size_t kMostVerticesPerEntry = 1000;  ///< A declared size, beyond `kMostBareVertices`.

#ifdef FUZZING_BUILD_MODE_UNSAFE_FOR_PRODUCTION
// So that short inputs reach past both, and none of them takes long.
inline constexpr std::size_t kMostBareVertices = 1024;
inline constexpr std::size_t kHeadBytes = 256;
#else
inline constexpr std::size_t kMostBareVertices = std::size_t{1} << 24;
inline constexpr std::size_t kHeadBytes = std::size_t{128} << 10;  ///< What a layout is judged from.
#endif

}  // namespace residua

#pragma once

#include <array>
#include <string>
#include <string_view>

/// The names in a graph's file that its reader and writer share. docs/formats.md describes the layout.
namespace residua::hdf5 {

inline constexpr const char* kGraphContent = "graph";
inline constexpr const char* kSource = "edges/source";
inline constexpr const char* kTarget = "edges/target";
inline constexpr const char* kWeight = "edges/weight";
inline constexpr const char* kTime = "edges/time";
inline constexpr const char* kVertexIds = "vertices/id";
inline constexpr const char* kTargetIds = "vertices/target_id";
inline constexpr const char* kAttributes = "vertices/attributes";
inline constexpr const char* kNameIds = "names/id";
inline constexpr const char* kNames = "names/name";
inline constexpr const char* kKind = "meta/kind";
inline constexpr const char* kTimeFormat = "meta/time_format";
inline constexpr const char* kWeightColumn = "meta/weight_column";
inline constexpr const char* kTimeColumn = "meta/time_column";
inline constexpr const char* kIdColumn = "meta/id_column";
inline constexpr const char* kShard = "meta/shard";

/// By KindHint.
inline constexpr std::array<std::string_view, 4> kKindNames = {"", "undirected", "directed", "bipartite"};

/// An attribute's name as a dataset's, which cannot hold a slash or be a point, and back.
std::string escape_name(std::string_view name);
std::string unescape_name(std::string_view name);

}  // namespace residua::hdf5

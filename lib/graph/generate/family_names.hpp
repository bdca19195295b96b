#pragma once

#include <array>
#include <string_view>

#include "graph/generate/generate.hpp"

namespace residua {

struct FamilyName {
  GraphFamily family;
  std::string_view word;   ///< As it is typed.
  std::string_view title;  ///< As results give it.
};

inline constexpr std::array<FamilyName, 5> kFamilyNames = {{
    {GraphFamily::rmat, "rmat", "R-MAT"},
    {GraphFamily::chung_lu, "chung-lu", "Chung-Lu"},
    {GraphFamily::erdos_renyi, "er", "Erdos-Renyi"},
    {GraphFamily::block_model, "sbm", "block model"},
    {GraphFamily::thanksgiving, "thanksgiving", "Thanksgiving"},
}};

constexpr std::string_view title_of(GraphFamily family) {
  for (const FamilyName& name : kFamilyNames) {
    if (name.family == family) return name.title;
  }
  return {};
}

}  // namespace residua

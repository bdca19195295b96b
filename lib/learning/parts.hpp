#pragma once

#include <map>
#include <string>
#include <vector>

namespace residua::learning {

/// What a saved model holds for one of its stages. It comes back exactly as it was stored.
struct ModelPart {
  std::vector<std::string> words;
  std::vector<double> numbers;  ///< Finite.
};

/// By the name of the stage, which alone knows what its part means.
using ModelParts = std::map<std::string, ModelPart>;

inline constexpr const char* kDamagedModel = "the model is damaged; restore it or learn it again";

}  // namespace residua::learning

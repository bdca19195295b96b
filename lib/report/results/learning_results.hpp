#pragma once

#include <string>

#include "pipeline/links/link_learning.hpp"
#include "report/document.hpp"

namespace residua {

/// What the model saved at `path` was learned from, how it fares, and its features. CSV has the features.
Document describe_learning(const LinkLearningResult& result, const std::string& path);

}  // namespace residua

#pragma once

#include "pipeline/noise.hpp"
#include "report/document.hpp"

namespace residua {

/// What `info` says of the observation, and the errors that were made.
Document describe_corruption(const CorruptResult& result);

/// What `info` says of the fused graph, and how far the observations agree.
Document describe_fusion(const FuseResult& result);

}  // namespace residua

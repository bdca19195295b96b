#pragma once

#include <functional>

#include "core/span.hpp"
#include "graph/generate/generate.hpp"

namespace residua {

struct VertexPair {
  VertexId source;
  VertexId target;
};

/// Fills `pairs` with the model's independent draws number `first`, `first + 1`, ..., loops and repeats
/// among them.
using PairSampler = std::function<void(RandomKey key, std::uint64_t first, Span<VertexPair> pairs)>;

/// The sampler of the options' family, with both endpoints below 2^scale.
PairSampler pair_sampler(const GeneratorOptions& options, unsigned scale);

}  // namespace residua

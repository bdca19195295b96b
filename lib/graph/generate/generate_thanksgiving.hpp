#pragma once

#include <cstdint>

#include "graph/attributes.hpp"
#include "graph/generate/generate.hpp"

// The vertices of the family `thanksgiving`. The even ones are one community and the odd ones the other, and
// each community has its own distribution of features. Some even vertices draw from that of the odd ones.
namespace residua {

/// The vertices that have the other community's features. They are the same on any number of ranks.
class SwappedVertices {
 public:
  explicit SwappedVertices(const GeneratorOptions& options);

  [[nodiscard]] std::uint64_t size() const { return count_; }
  /// They ascend.
  [[nodiscard]] VertexId operator[](std::uint64_t index) const;
  [[nodiscard]] bool contains(VertexId vertex) const;

 private:
  RandomKey key_;
  std::uint64_t community_;
  std::uint64_t count_;
};

/// Collective. The columns f1, f2 and so on.
VertexAttributes thanksgiving_features(const Communicator& comm, const GeneratorOptions& options);

/// Collective. The one column "anomaly": 1 for a swapped vertex, and otherwise 0.
VertexAttributes thanksgiving_labels(const Communicator& comm, const GeneratorOptions& options);

}  // namespace residua

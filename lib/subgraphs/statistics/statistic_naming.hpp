#pragma once

#include <cstddef>
#include <vector>

#include "subgraphs/statistics/statistic.hpp"

namespace residua {

/// What each statistic is computed from.
struct Spectrum {
  const Graph& graph;
  const Expectation& expectation;
  const StatisticOptions& options;
  Eigenpairs pairs;

  /// One eigenvector, by owned vertex.
  [[nodiscard]] Buffer<double> vector(std::size_t index) const;
};

/// An entry of a sparse vector.
struct VertexValue {
  VertexId id;
  double value;
};

/// Keeps the `most` largest, largest first. Values that agree to single precision go by id.
void keep_largest(std::vector<VertexValue>& entries, std::size_t most);

/// Collective. The `most` largest of all ranks' entries, on every rank.
std::vector<VertexValue> largest_of_all(const Communicator& comm, std::vector<VertexValue> mine,
                                        std::size_t most);

/// Collective. The `most` largest positive entries of `sign` times a vector by owned vertex.
std::vector<VertexValue> largest_entries(const Graph& graph, const Buffer<double>& vector, double sign,
                                         std::size_t most);

std::vector<VertexId> ascending_ids(const std::vector<VertexValue>& entries);

/// Collective. With the sign that makes the peak positive, the vertices above 0.3 of the peak of their role.
std::vector<VertexId> near_the_peak(const Graph& graph, const Buffer<double>& vector, std::size_t most);

}  // namespace residua

#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <vector>

#include "subgraphs/detect.hpp"

namespace residua {

/// The eigenpairs of a search, at a size that does not grow with the graph. The same on every rank.
struct SpectralSketch {
  /// The vertices in one cell of a grid, at their mean.
  struct Crowd {
    double x = 0;
    double y = 0;
    std::uint64_t count = 0;
  };
  struct Member {
    std::size_t set = 0;
    std::size_t place = 0;  ///< Among the set's `vertices`.
    double x = 0;
    double y = 0;
  };

  std::vector<double> values;  ///< Empty if nothing was solved.
  std::vector<double> residuals;

  // A scatter in the two vectors that hold most of the best sets. It is empty if there is only one vector.
  std::array<std::size_t, 2> vectors = {};
  std::vector<Crowd> crowds;    ///< All the vertices that have edges.
  std::vector<Member> members;  ///< Of the best few sets; of a large one, an even sample.
};

/// Keeps a byte for each entry of the leading eigenvectors until the sets are known, for the search frees the
/// vectors long before.
class SpectrumKeeper {
 public:
  /// `solve`, with its result kept here. This must outlive it.
  [[nodiscard]] EigenSolver watch(EigenSolver solve);

  /// Collective. `graph` has the vertices of the one that was solved.
  [[nodiscard]] SpectralSketch sketch(const Graph& graph, Span<const AnomalousSet> sets) const;

 private:
  template <class Scalar>
  void keep(const Communicator& comm, const Panel<Scalar>& vectors);
  [[nodiscard]] double entry_of(std::size_t column, double level) const {
    return low_[column] + level * step_[column];
  }
  [[nodiscard]] std::array<std::size_t, 2> telling_pair(const Graph& graph,
                                                        Span<const AnomalousSet> sets) const;
  [[nodiscard]] std::vector<SpectralSketch::Crowd> crowds(const Graph& graph,
                                                          std::array<std::size_t, 2> pair) const;

  std::vector<double> values_;
  std::vector<double> residuals_;
  Panel<std::uint8_t> levels_;
  std::vector<double> low_;  ///< By column.
  std::vector<double> step_;
};

}  // namespace residua

#pragma once

#include <cstddef>
#include <cstdint>
#include <limits>
#include <string>
#include <vector>

#include "graph/attributes.hpp"
#include "model/groups.hpp"

namespace residua {

/// A term's column holds (value - centre) / scale.
struct Term {
  std::string name;
  double centre = 0;
  double scale = 1;
  double guess = 0;  ///< A start for its coefficient.
};

/// The GLM's regressors for this rank's vertices of one role, a row for each. The numeric terms come first.
/// The rest are indicators, of which a row has at most one for each attribute.
struct Design {
  static constexpr std::uint32_t kNoTerm = std::numeric_limits<std::uint32_t>::max();

  /// Every rank holds a dense matrix of terms by terms, and one of terms by categories.
  static constexpr std::size_t kMostTerms = 4096;
  static constexpr std::size_t kMostCells = std::size_t{1} << 25;

  std::vector<Term> terms;
  std::vector<std::string> edgeless;  ///< Values whose vertices have no edge, and so have no term and no row.
  std::uint32_t groups = 0;

  Buffer<LocalId> vertices;
  Buffer<double> strength;                        ///< In units of the mean edge weight.
  Buffer<std::uint32_t> group;                    ///< From 0 in either role.
  std::vector<Buffer<double>> numbers;            ///< `numbers[term][row]`.
  std::vector<Buffer<std::uint32_t>> indicators;  ///< For each attribute and row, a term or `kNoTerm`.
};

/// Collective. A missing number is replaced by the mean and gets an indicator. A column of text has an
/// indicator for each value but the first, and for being missing.
Design build_design(const Graph& graph, const VertexAttributes& attributes,
                    const std::vector<std::size_t>& columns, const Groups& groups, bool targets);

}  // namespace residua

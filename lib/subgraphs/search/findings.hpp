#pragma once

#include <cstddef>
#include <limits>
#include <unordered_map>
#include <vector>

#include "graph/graph.hpp"
#include "subgraphs/search/candidate.hpp"

namespace residua {

/// The sets that the searches have reached so far. The same on every rank.
class Findings {
 public:
  explicit Findings(GraphKind kind) : kind_(kind) {}

  /// Returns how many of the sets are notable and not repeats.
  std::size_t add(std::vector<Candidate> candidates);

  /// Whether a notable set holds the lead's vertex and its partner.
  [[nodiscard]] bool explains(const Lead& lead) const;

  /// Whether the vertices mostly repeat notable sets of at least this merit.
  [[nodiscard]] bool outdoes(const std::vector<VertexId>& vertices, double merit) const {
    return notable_.repeats(vertices, merit);
  }

  /// By merit, without those that mostly repeat better ones.
  [[nodiscard]] std::vector<Candidate> ranked() const;

 private:
  /// Sets, and which of them each vertex is in.
  struct Cover {
    std::unordered_map<VertexId, std::vector<std::size_t>> sets_of;
    std::vector<std::size_t> sizes;
    std::vector<double> merits;

    void add(const Candidate& set);
    [[nodiscard]] const std::vector<std::size_t>& operator[](VertexId vertex) const;
    [[nodiscard]] bool repeats(const std::vector<VertexId>& vertices,
                               double least_merit = -std::numeric_limits<double>::infinity()) const;
  };

  GraphKind kind_;
  std::vector<Candidate> candidates_;
  Cover notable_;
};

}  // namespace residua

#include "pipeline/spectral_sketch.hpp"

#include <algorithm>
#include <cmath>
#include <tuple>

namespace residua {
namespace {

constexpr std::size_t kMostVectors = 16;
constexpr std::size_t kMostSets = 6;
constexpr std::size_t kMostMembers = 48;
constexpr std::size_t kLevels = 256;
constexpr std::size_t kCellsPerSide = 64;

std::size_t place_of_largest(const std::vector<double>& values) {
  return static_cast<std::size_t>(std::max_element(values.begin(), values.end()) - values.begin());
}

}  // namespace

EigenSolver SpectrumKeeper::watch(EigenSolver solve) {
  return [this, solve = std::move(solve)](const Graph& searched, const OperatorTerms& terms,
                                          const EigenOptions& options) {
    Eigenpairs pairs = solve(searched, terms, options);
    values_ = pairs.values;
    residuals_ = pairs.residuals;
    std::visit([&](const auto& vectors) { keep(searched.comm, vectors); }, pairs.vectors);
    return pairs;
  };
}

template <class Scalar>
void SpectrumKeeper::keep(const Communicator& comm, const Panel<Scalar>& vectors) {
  const std::size_t width = std::min(values_.size(), kMostVectors);
  std::vector<double> high(width);
  low_.assign(width, 0);
  for (std::size_t row = 0; row < vectors.rows; ++row) {
    for (std::size_t column = 0; column < width; ++column) {
      low_[column] = std::min<double>(low_[column], vectors.row(row)[column]);
      high[column] = std::max<double>(high[column], vectors.row(row)[column]);
    }
  }
  step_.clear();
  for (std::size_t column = 0; column < width; ++column) {
    low_[column] = comm.min(low_[column]);
    const double range = comm.max(high[column]) - low_[column];
    step_.push_back(range > 0 ? range / (kLevels - 1) : 1);
  }
  levels_ = {vectors.rows, width};
  for (std::size_t row = 0; row < vectors.rows; ++row) {
    for (std::size_t column = 0; column < width; ++column) {
      levels_.row(row)[column] =
          static_cast<std::uint8_t>(std::rint((vectors.row(row)[column] - low_[column]) / step_[column]));
    }
  }
}

// The first is the vector with most of its length on the best set, and the second that with most on all the
// sets. Without sets they are the leading two.
std::array<std::size_t, 2> SpectrumKeeper::telling_pair(const Graph& graph,
                                                        Span<const AnomalousSet> sets) const {
  std::vector<double> on_best(levels_.width);
  std::vector<double> on_all(levels_.width);
  for (const AnomalousSet& set : sets) {
    for (const VertexId id : set.vertices) {
      const std::optional<LocalId> vertex = graph.find_owned(id);
      for (std::size_t column = 0; vertex && column < levels_.width; ++column) {
        const double entry = entry_of(column, levels_.row(*vertex)[column]);
        on_all[column] += entry * entry;
        if (&set == sets.data()) on_best[column] += entry * entry;
      }
    }
  }
  graph.comm.sum_each(on_best);
  graph.comm.sum_each(on_all);
  const std::size_t first = place_of_largest(on_best);
  on_all[first] = -1;
  return {first, place_of_largest(on_all)};
}

std::vector<SpectralSketch::Crowd> SpectrumKeeper::crowds(const Graph& graph,
                                                          std::array<std::size_t, 2> pair) const {
  constexpr std::size_t kLevelsPerCell = kLevels / kCellsPerSide;
  std::vector<std::uint64_t> sums(3 * kCellsPerSide * kCellsPerSide);  // The count, and the levels of each.
  for (LocalId vertex = 0; vertex < graph.owned(); ++vertex) {
    if (graph.degree(vertex) == 0) continue;
    const std::size_t x = levels_.row(vertex)[pair[0]];
    const std::size_t y = levels_.row(vertex)[pair[1]];
    std::uint64_t* cell = &sums[3 * (x / kLevelsPerCell * kCellsPerSide + y / kLevelsPerCell)];
    cell[0] += 1;
    cell[1] += x;
    cell[2] += y;
  }
  graph.comm.sum_each(sums);
  std::vector<SpectralSketch::Crowd> crowds;
  for (std::size_t cell = 0; cell < sums.size(); cell += 3) {
    const auto mean = [&](std::size_t axis) {
      return entry_of(pair[axis],
                      static_cast<double>(sums[cell + 1 + axis]) / static_cast<double>(sums[cell]));
    };
    if (sums[cell] > 0) crowds.push_back({mean(0), mean(1), sums[cell]});
  }
  return crowds;
}

SpectralSketch SpectrumKeeper::sketch(const Graph& graph, Span<const AnomalousSet> sets) const {
  if (levels_.width < 2) return {values_, residuals_, {}, {}, {}};
  sets = sets.subspan(0, std::min(sets.size(), kMostSets));
  const std::array<std::size_t, 2> pair = telling_pair(graph, sets);
  std::vector<SpectralSketch::Member> members;
  for (std::size_t set = 0; set < sets.size(); ++set) {
    const std::vector<VertexId>& vertices = sets[set].vertices;
    for (std::size_t place = 0; place < vertices.size(); place += divide_up(vertices.size(), kMostMembers)) {
      if (const std::optional<LocalId> vertex = graph.find_owned(vertices[place])) {
        const std::uint8_t* row = levels_.row(*vertex);
        members.push_back({set, place, entry_of(pair[0], row[pair[0]]), entry_of(pair[1], row[pair[1]])});
      }
    }
  }
  members = graph.comm.gather_all(members);
  std::sort(members.begin(), members.end(),
            [](const auto& a, const auto& b) { return std::tie(a.set, a.place) < std::tie(b.set, b.place); });
  return {values_, residuals_, pair, crowds(graph, pair), members};
}

}  // namespace residua

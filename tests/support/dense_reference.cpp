#include "support/dense_reference.hpp"

#include <gtest/gtest.h>

#include <algorithm>
#include <cmath>
#include <numeric>

// LAPACK, which the product's own small eigensolves do not use.
// NOLINTNEXTLINE(readability-identifier-naming)
extern "C" void dsyev_(const char* job, const char* triangle, const int* size, double* matrix,
                       const int* stride, double* values, double* work, const int* work_size, int* status,
                       std::size_t job_length, std::size_t triangle_length);

namespace residua::test {
namespace {

double dot(const double* first, const double* second, std::size_t size) {
  return std::inner_product(first, first + size, second, 0.0);
}

}  // namespace

DenseMatrix::DenseMatrix(const Graph& graph) : ids_(graph.comm.gather_all(graph.owned_ids())) {
  std::sort(ids_.begin(), ids_.end());
  entries_.resize(size() * size());
  for (LocalId vertex = 0; vertex < graph.owned(); ++vertex) {
    std::uint64_t entry = graph.adjacency->offsets[vertex];
    for (const LocalId neighbour : graph.neighbours(vertex)) {
      at(row_of(graph.ids[vertex]), row_of(graph.ids[neighbour])) = graph.adjacency->weight(entry++);
    }
  }
  graph.comm.sum_each(entries_);
}

std::size_t DenseMatrix::row_of(VertexId id) const {
  return static_cast<std::size_t>(std::lower_bound(ids_.begin(), ids_.end(), id) - ids_.begin());
}

std::vector<double> DenseMatrix::row_sums() const {
  std::vector<double> sums(size());
  for (std::size_t entry = 0; entry < entries_.size(); ++entry) sums[entry / size()] += entries_[entry];
  return sums;
}

DenseMatrix& DenseMatrix::subtract_degree_model() {
  const std::vector<double> degrees = row_sums();
  const double volume = std::accumulate(degrees.begin(), degrees.end(), 0.0);
  for (std::size_t entry = 0; entry < entries_.size() && volume > 0; ++entry) {
    entries_[entry] -= degrees[entry / size()] * degrees[entry % size()] / volume;
  }
  return *this;
}

std::vector<double> DenseMatrix::eigenvalues() const {
  if (size() == 0) return {};
  const int rows = narrow<int>(size());
  const int work_size = 64 * rows;
  std::vector<double> matrix = entries_;
  std::vector<double> values(size());
  std::vector<double> work(64 * size());
  int status = 0;
  dsyev_("N", "U", &rows, matrix.data(), &rows, values.data(), work.data(), &work_size, &status, 1, 1);
  EXPECT_EQ(status, 0);
  return {values.rbegin(), values.rend()};
}

void DenseMatrix::expect_eigenpairs(const Graph& graph, const Eigenpairs& pairs,
                                    const std::vector<double>& expected, const EigenOptions& options) const {
  const std::size_t count = std::min(options.count, size());
  EXPECT_TRUE(pairs.converged);
  ASSERT_EQ(pairs.values.size(), count);
  std::vector<double> vectors(count * size());
  std::visit(
      [&](const auto& panel) {
        for (std::size_t entry = 0; entry < panel.values.size(); ++entry) {
          vectors[entry % count * size() + row_of(graph.ids[entry / count])] = panel.values[entry];
        }
      },
      pairs.vectors);
  graph.comm.sum_each(vectors);

  const double rounding = pairs.vectors.index() == 0 ? 3e-6 : 1e-13;
  for (std::size_t pair = 0; pair < count; ++pair) {
    const double norm = std::max({expected.front(), -expected.back(), 1e-300});
    const double value = pairs.values[pair];
    const double divisor = value == 0 ? norm : std::abs(value);
    EXPECT_NEAR(value, expected[pair], options.tolerance * divisor + rounding * norm) << "pair " << pair;
    const double* vector = &vectors[pair * size()];
    double squares = 0;
    for (std::size_t row = 0; row < size(); ++row) {
      squares += std::pow(dot(&entries_[row * size()], vector, size()) - value * vector[row], 2);
    }
    EXPECT_LE(std::sqrt(squares), options.tolerance * divisor + rounding * norm) << "pair " << pair;
    if (value != 0) {
      EXPECT_NEAR(std::sqrt(squares), pairs.residuals[pair] * divisor, rounding * norm) << "pair " << pair;
    }
    for (std::size_t other = 0; other <= pair; ++other) {
      EXPECT_NEAR(dot(&vectors[other * size()], vector, size()), other == pair ? 1 : 0, 2 * rounding);
    }
  }
}

}  // namespace residua::test

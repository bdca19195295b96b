#include "subgraphs/search/spectral_pools.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <tuple>

#include "core/exchange.hpp"
#include "subgraphs/search/shortlist.hpp"

namespace residua {
namespace {

/// A row that has less than this left, once the pivots are projected out, adds no direction.
constexpr double kSpent = 1e-12;

/// A large set is spread too thinly to supply a pivot, but has one of the first vectors to itself.
constexpr std::size_t kPlainVectors = 3;

constexpr std::size_t kRowsPerMember = 16;

/// The rows that take part.
struct Rows {
  std::vector<VertexId> ids;
  Panel<double> values;

  [[nodiscard]] double dot(std::size_t row, const std::vector<double>& other) const {
    return std::inner_product(other.begin(), other.end(), values.row(row), 0.0);
  }
};

Rows largest_rows(const Graph& graph, const Vectors& vectors, Span<const float> squared_norms,
                  std::size_t pool_size) {
  const auto copy = [&](const auto& panel) {
    const std::vector<LocalId> chosen = shortlist(
        graph.comm, graph.owned(), kRowsPerMember * pool_size,
        [&](LocalId vertex) { return squared_norms[vertex]; }, [](LocalId /*vertex*/) { return 1U; },
        [&](LocalId vertex) { return mix_bits(graph.ids[vertex]); });
    Rows rows{{}, {chosen.size(), panel.width}};
    for (const LocalId vertex : chosen) {
      std::copy_n(panel.row(vertex), panel.width, rows.values.row(rows.ids.size()));
      rows.ids.push_back(graph.ids[vertex]);
    }
    return rows;
  };
  return std::visit(copy, vectors);
}

/// Collective. The row with the most left on any rank, or nothing if all are spent.
std::vector<double> next_pivot(const Communicator& comm, const Rows& rows, const std::vector<double>& left) {
  const auto row = static_cast<std::size_t>(std::max_element(left.begin(), left.end()) - left.begin());
  const double mine = left.empty() ? 0 : left[row];
  const double most = comm.max(mine);
  if (most < kSpent) return {};
  const VertexId id = comm.min(mine == most ? rows.ids[row] : ~VertexId{0});
  const int owner = home_rank(id, comm.size());
  std::vector<double> pivot;
  if (comm.rank() == owner) pivot.assign(rows.values.row(row), rows.values.row(row) + rows.values.width);
  comm.broadcast(pivot, owner);
  return pivot;
}

std::vector<double> orthonormalised(std::vector<double> vector,
                                    const std::vector<std::vector<double>>& basis) {
  for (const std::vector<double>& other : basis) {
    const double along = std::inner_product(vector.begin(), vector.end(), other.begin(), 0.0);
    for (std::size_t index = 0; index < vector.size(); ++index) vector[index] -= along * other[index];
  }
  const double norm = std::sqrt(std::inner_product(vector.begin(), vector.end(), vector.begin(), 0.0));
  for (double& value : vector) value /= norm;
  return vector;
}

/// Collective. The direction of one vector, towards its heavier tail.
std::vector<double> axis(const Communicator& comm, const Rows& rows, std::size_t column) {
  double skew = 0;
  for (std::size_t row = 0; row < rows.ids.size(); ++row) {
    const double value = rows.values.row(row)[column];
    skew += value * value * value;
  }
  std::vector<double> direction(rows.values.width);
  direction[column] = comm.sum(skew) < 0 ? -1 : 1;
  return direction;
}

struct Nominee {
  std::uint32_t pool;
  float affinity;
  VertexId id;

  bool operator<(const Nominee& other) const {
    return std::tie(pool, other.affinity, id) < std::tie(other.pool, affinity, other.id);
  }
};

void nominate(const Rows& rows, const std::vector<double>& pivot, std::uint32_t pool, std::size_t pool_size,
              std::vector<Nominee>& nominees) {
  const std::size_t start = nominees.size();
  for (std::size_t row = 0; row < rows.ids.size(); ++row) {
    const auto affinity = static_cast<float>(rows.dot(row, pivot));
    if (affinity > 0) nominees.push_back({pool, affinity, rows.ids[row]});
  }
  if (nominees.size() <= start + pool_size) return;
  Nominee* first = nominees.data() + start;
  std::nth_element(first, first + pool_size, nominees.data() + nominees.size());
  nominees.resize(start + pool_size);
}

/// Collective. Brings each pool's nominees to one rank.
std::vector<Pool> assemble(const Communicator& comm, const std::vector<Nominee>& nominees,
                           std::size_t pool_size) {
  const Router router(comm, nominees.size(), [&](std::size_t item) {
    return nominees[item].pool % static_cast<std::uint32_t>(comm.size());
  });
  Buffer<Nominee> mine = router.send(nominees);
  std::sort(mine.begin(), mine.end());
  std::vector<Pool> pools;
  for (std::size_t index = 0; index < mine.size(); ++index) {
    if (index == 0 || mine[index].pool != mine[index - 1].pool) pools.emplace_back();
    if (pools.back().vertices.size() < pool_size) pools.back().vertices.push_back(mine[index].id);
  }
  return pools;
}

}  // namespace

Buffer<float> squared_row_norms(const Vectors& vectors) {
  const auto measure = [](const auto& panel) {
    Buffer<float> norms(panel.rows);
    for (std::size_t row = 0; row < panel.rows; ++row) {
      const auto* values = panel.row(row);
      norms[row] = static_cast<float>(std::transform_reduce(values, values + panel.width, values, 0.0));
    }
    return norms;
  };
  return std::visit(measure, vectors);
}

std::vector<Pool> spectral_pools(const Graph& graph, const Vectors& vectors, Span<const float> squared_norms,
                                 std::size_t pool_size) {
  const Rows rows = largest_rows(graph, vectors, squared_norms, pool_size);
  const std::size_t width = rows.values.width;
  std::vector<double> left(rows.ids.size());
  for (std::size_t row = 0; row < left.size(); ++row) {
    left[row] =
        std::inner_product(rows.values.row(row), rows.values.row(row) + width, rows.values.row(row), 0.0);
  }
  std::vector<std::vector<double>> basis;
  std::vector<Nominee> nominees;
  for (std::uint32_t pool = 0; pool < width; ++pool) {
    const std::vector<double> pivot = next_pivot(graph.comm, rows, left);
    if (pivot.empty()) break;
    nominate(rows, pivot, pool, pool_size, nominees);
    basis.push_back(orthonormalised(pivot, basis));
    for (std::size_t row = 0; row < left.size(); ++row) {
      const double along = rows.dot(row, basis.back());
      left[row] -= along * along;
    }
  }
  for (std::size_t column = 0; column < std::min(width, kPlainVectors); ++column) {
    nominate(rows, axis(graph.comm, rows, column), static_cast<std::uint32_t>(width + column), pool_size,
             nominees);
  }
  return assemble(graph.comm, nominees, pool_size);
}

}  // namespace residua

#include "linalg/sparse_matrix.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <numeric>

namespace residua {
namespace {

constexpr std::size_t kDegreeClasses = 65;

/// Two classes to a doubling of the degree. The busiest come first, and degree 0 is alone in the last.
std::size_t degree_class(LocalId degree) {
  if (degree == 0) return kDegreeClasses - 1;
  const int zeros = __builtin_clz(degree);
  return 2 * static_cast<std::size_t>(zeros) + ((degree << zeros & 0x40000000) != 0 ? 0 : 1);
}

/// The panel row of each held vertex. Coarse classes keep much of the order that the ids came in.
Buffer<LocalId> rows_by_degree(const Buffer<LocalId>& degrees) {
  std::array<LocalId, kDegreeClasses> next{};
  for (const LocalId degree : degrees) ++next[degree_class(degree)];
  std::exclusive_scan(next.begin(), next.end(), next.begin(), LocalId{0});
  Buffer<LocalId> row_of(degrees.size());
  for (std::size_t vertex = 0; vertex < degrees.size(); ++vertex)
    row_of[vertex] = next[degree_class(degrees[vertex])]++;
  return row_of;
}

/// The items in the order of their numbers, counted from `first`.
Buffer<LocalId> in_order(const Buffer<LocalId>& numbers, LocalId first) {
  Buffer<LocalId> items(numbers.size());
  for (LocalId item = 0; item < numbers.size(); ++item) items[numbers[item]] = first + item;
  return items;
}

double largest_weight(const Block& block) {
  double largest = 0;
  for (const double weight : block.entries->weights) largest = std::max(largest, std::abs(weight));
  largest = block.comm.max(largest);
  return largest > 0 ? largest : 1;
}

}  // namespace

SparseMatrix::SparseMatrix(const Block& block, Banding banding)
    : comm_(block.comm),
      relocation_(block.relocation),
      connected_(narrow<LocalId>(block.degree.size() - static_cast<std::size_t>(std::count(
                                                           block.degree.begin(), block.degree.end(), 0)))),
      nonzeros_(comm_.sum<std::uint64_t>(block.entries->columns.size())),
      unit_(largest_weight(block)) {
  const auto order = static_cast<double>(std::max<std::uint64_t>(1, comm_.sum<std::uint64_t>(connected_)));
  band_rows_ = band_rows_for(banding, order, static_cast<double>(nonzeros_) / order, comm_.size());
  const Buffer<LocalId> row_of = rows_by_degree(block.degree);
  order_ = in_order(row_of, 0);
  expand_.emplace(block, block.remote_rows, row_of, ~LocalId{0});
  // A graph that has lost edges may still name a vertex that has none. A panel need not have a row for it,
  // and its sums are 0, so they go to another.
  Buffer<LocalId> summed_row = block.comm.size() > 1 ? row_of : Buffer<LocalId>();
  for (LocalId& row : summed_row) row = row < connected_ ? row : 0;
  fold_.emplace(block, block.remote_columns, summed_row, band_rows_);
  build_tiles(block, row_of);
  describe_vertices(block);
}

void SparseMatrix::build_tiles(const Block& block, const Buffer<LocalId>& row_of) {
  std::vector<LocalId> band_sizes;
  for (LocalId first = 0; first < held(); first += band_rows_)
    band_sizes.push_back(std::min(band_rows_, held() - first));
  Buffer<LocalId> places(std::size_t{held()} + fold_->remote_count());
  for (LocalId vertex = 0; vertex < held(); ++vertex) {
    places[vertex] = band_place(row_of[vertex] / band_rows_, row_of[vertex] % band_rows_);
  }
  const Buffer<LocalId> remote_sums = in_order(fold_->take_numbers(), held());
  for (std::size_t stage = 0; stage < fold_->stages(); ++stage) {
    const LocalId first = fold_->first_remote(stage * fold_->rounds_per_stage());
    const LocalId rows = fold_->first_remote((stage + 1) * fold_->rounds_per_stage()) - first;
    for (LocalId row = 0; row < rows; ++row)
      places[remote_sums[first + row]] = band_place(band_sizes.size(), row);
    band_sizes.push_back(rows);
  }
  const Buffer<LocalId> remote_sources = in_order(expand_->take_numbers(), held());
  tiles_ = transposed_tiles(*block.entries, band_sizes, std::move(places),
                            {{order_.data(), connected_}, remote_sources}, unit_);
}

void SparseMatrix::describe_vertices(const Block& block) {
  keys_.resize(held());
  strengths_.resize(held());
  for (LocalId row = 0; row < held(); ++row) {
    const LocalId vertex = order_[row];
    keys_[row] = static_cast<std::uint32_t>(mix_bits(block.held[vertex]));
    strengths_[row] =
        static_cast<float>(block.weighted ? block.strength[vertex] / unit_ : block.degree[vertex]);
  }
  if (!relocation_) return;
  const Buffer<LocalId> arrival_of = in_order(relocation_->position, 0);
  for (LocalId& vertex : order_) vertex = arrival_of[vertex];
}

}  // namespace residua

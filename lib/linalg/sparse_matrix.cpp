#include "linalg/sparse_matrix.hpp"

#include <algorithm>
#include <map>
#include <numeric>

#include "graph/halo.hpp"

namespace residua {
namespace {

// Keeps the held entries aligned to a cache line at every panel width.
constexpr std::size_t kColumnAlignment = 16;

/// Rows sorted by length, and where each one's entries go.
struct Arrangement {
  SparseRows rows;
  Buffer<LocalId> row_of;            ///< For each row as given.
  Buffer<std::uint64_t> next_entry;  ///< For each row as given.
};

/// A stable counting sort, longest first. Rows too long for its table are few, and are counted in a map.
Arrangement arrange(const Buffer<LocalId>& lengths, bool weighted) {
  struct Cursor {
    std::uint64_t entry = 0;
    LocalId row = 0;
  };
  std::vector<Cursor> short_rows(std::min<std::size_t>(lengths.size(), 4096));
  std::map<LocalId, Cursor, std::greater<>> long_rows;
  const auto cursor = [&](LocalId length) -> Cursor& {
    return length < short_rows.size() ? short_rows[length] : long_rows[length];
  };
  for (const LocalId length : lengths) ++cursor(length).row;

  Arrangement result{{}, Buffer<LocalId>(lengths.size()), Buffer<std::uint64_t>(lengths.size())};
  Cursor end;
  const auto open_runs = [&](LocalId length, Cursor& start) {
    LocalId left = start.row;
    start = end;
    while (left > 0) {
      const LocalId rows = std::min(left, RowRun::kMostRows);
      result.rows.runs.push_back({end.entry, end.row, rows, length});
      end = {end.entry + std::uint64_t{rows} * length, end.row + rows};
      left -= rows;
    }
  };
  for (auto& [length, start] : long_rows) open_runs(length, start);
  for (auto length = static_cast<LocalId>(short_rows.size()); length-- > 0;)
    open_runs(length, short_rows[length]);

  for (std::size_t row = 0; row < lengths.size(); ++row) {
    Cursor& next = cursor(lengths[row]);
    result.row_of[row] = next.row++;
    result.next_entry[row] = next.entry;
    next.entry += lengths[row];
  }
  result.rows.columns.resize(end.entry + SparseRows::kLookAhead);
  std::fill_n(result.rows.columns.data() + end.entry, SparseRows::kLookAhead, 0);
  result.rows.weights.resize(weighted ? end.entry : 0);
  return result;
}

Buffer<LocalId> row_lengths(const Adjacency& entries, LocalId first, LocalId last) {
  Buffer<LocalId> lengths(last - first);
  for (LocalId row = first; row < last; ++row) lengths[row - first] = entries.length(row);
  return lengths;
}

/// Copies the block's rows from `first` on into their places, renumbering the columns.
void copy_entries(const Adjacency& entries, LocalId first, const Buffer<LocalId>& column_of, double unit,
                  Arrangement& to) {
  constexpr std::uint64_t kLookAhead = 48;
  const LocalId* from = entries.columns.data();
  const std::uint64_t last = entries.columns.size() - 1;
  for (LocalId row = 0; row < to.row_of.size(); ++row) {
    const std::uint64_t begin = entries.offsets[first + row];
    const std::uint64_t length = entries.length(first + row);
    LocalId* columns = to.rows.columns.data() + to.next_entry[row];
    for (std::uint64_t entry = 0; entry < length; ++entry) {
      __builtin_prefetch(&column_of[from[std::min(begin + entry + kLookAhead, last)]]);
      columns[entry] = column_of[from[begin + entry]];
    }
    for (std::uint64_t entry = 0; entry < length && !entries.weights.empty(); ++entry) {
      to.rows.weights[to.next_entry[row] + entry] = entries.weights[begin + entry] / unit;
    }
    to.next_entry[row] += length;
  }
}

double largest_weight(const Block& block) {
  double largest = 0;
  for (const double weight : block.entries->weights) largest = std::max(largest, weight);
  largest = block.comm.max(largest);
  return largest > 0 ? largest : 1;
}

}  // namespace

SparseMatrix::SparseMatrix(const Block& block)
    : comm_(block.comm),
      relocation_(block.relocation),
      nonzeros_(comm_.sum<std::uint64_t>(block.entries->columns.size())),
      unit_(largest_weight(block)),
      remote_row_count_(block.remote_rows.ids.size()) {
  const Adjacency& entries = *block.entries;
  const auto held_count = narrow<LocalId>(block.held.size());

  const Exchange sums(comm_, block.remote_rows.count_by_rank);
  const Buffer<LocalId> summed_vertices = locate_requests(sums, block.remote_rows.ids, block.held);
  Buffer<LocalId> lengths = row_lengths(entries, 0, held_count);
  for (const LocalId vertex : summed_vertices) ++lengths[vertex];
  connected_ = held_count - static_cast<LocalId>(std::count(lengths.begin(), lengths.end(), 0));
  Arrangement held = arrange(lengths, block.weighted);
  release(lengths);
  Arrangement remote = arrange(row_lengths(entries, held_count, entries.rows()), block.weighted);

  const Exchange requests(comm_, block.remote_columns.count_by_rank);
  Buffer<LocalId> requested = locate_requests(requests, block.remote_columns.ids, block.held);
  for (LocalId& vertex : requested) vertex = held.row_of[vertex];
  Buffer<LocalId> column_landing;
  Buffer<LocalId> sum_landing;
  expand_.emplace(comm_, requests.reversed(), std::move(requested), column_landing);
  fold_.emplace(comm_, sums, remote.row_of, sum_landing);

  const std::size_t landed = expand_->landing_rows() + fold_->landing_rows();
  first_held_column_ = (landed + kColumnAlignment - 1) / kColumnAlignment * kColumnAlignment;
  const LocalId first_held = narrow<LocalId>(first_held_column_ + held_count) - held_count;
  Buffer<LocalId> column_of(held_count + column_landing.size());
  for (LocalId vertex = 0; vertex < held_count; ++vertex)
    column_of[vertex] = first_held + held.row_of[vertex];
  std::copy(column_landing.begin(), column_landing.end(), column_of.data() + held_count);

  copy_entries(entries, 0, column_of, unit_, held);
  copy_entries(entries, held_count, column_of, unit_, remote);
  for (std::size_t sum = 0; sum < summed_vertices.size(); ++sum) {
    const std::uint64_t entry = held.next_entry[summed_vertices[sum]]++;
    held.rows.columns[entry] = static_cast<LocalId>(expand_->landing_rows()) + sum_landing[sum];
    if (block.weighted) held.rows.weights[entry] = 1;
  }
  held_rows_ = std::move(held.rows);
  remote_rows_ = std::move(remote.rows);
  release(held.next_entry);
  release(column_of);
  describe_vertices(block, held.row_of);
}

void SparseMatrix::describe_vertices(const Block& block, const Buffer<LocalId>& row_of) {
  order_.resize(row_of.size());
  keys_.resize(row_of.size());
  strengths_.resize(row_of.size());
  for (LocalId place = 0; place < row_of.size(); ++place) {
    const LocalId vertex = relocation_ ? relocation_->position[place] : place;
    const LocalId row = row_of[vertex];
    order_[row] = place;
    keys_[row] = static_cast<std::uint32_t>(mix_bits(block.held[vertex]));
    strengths_[row] = static_cast<float>(block.strength[vertex] / unit_);
  }
}

}  // namespace residua

#include "graph/row_spool.hpp"

#include <hwy/contrib/sort/vqsort.h>

#include <algorithm>
#include <utility>

#include "core/bits.hpp"
#include "core/exchange.hpp"

namespace residua {
namespace {

constexpr std::size_t kBatchRows = std::size_t{1} << 17;
constexpr std::size_t kValueBytes = 8;
static_assert(sizeof(VertexId) == kValueBytes && sizeof(double) == kValueBytes);

/// Orders as the number does.
std::uint64_t sort_key(double time) {
  constexpr std::uint64_t kSign = std::uint64_t{1} << 63;
  const std::uint64_t bits = bits_of(time);
  return (bits & kSign) != 0 ? ~bits : bits | kSign;
}

/// The low halves are the positions of the times, earliest first. Empty if they are in order already.
Buffer<hwy::uint128_t> order_of(Span<const double> times) {
  if (std::is_sorted(times.begin(), times.end())) return {};
  Buffer<hwy::uint128_t> order(times.size());
  for (std::size_t row = 0; row < order.size(); ++row) order[row] = {row, sort_key(times[row])};
  hwy::Sorter()(order.data(), order.size(), hwy::SortAscending());
  return order;
}

template <class T>
void read_column(const ScratchFile& file, std::uint64_t offset, std::size_t count, Buffer<T>& column) {
  column.resize(column.size() + count);
  file.read(offset, column.data() + column.size() - count, count * kValueBytes);
}

void clear_rows(EdgeList& edges) {
  edges.source.clear();
  edges.target.clear();
  edges.weight.clear();
  edges.time.clear();
}

}  // namespace

std::size_t RowSpool::batch_rows() { return std::min(kBatchRows, divide_up(round_bytes(), kValueBytes)); }

void RowSpool::add_batch(const EdgeList& edges, std::size_t first, std::size_t count) {
  const Buffer<hwy::uint128_t> order = order_of({&edges.time[first], count});
  const auto write = [&](const auto& column) {
    std::decay_t<decltype(column)> sorted(order.size());
    for (std::size_t row = 0; row < order.size(); ++row) sorted[row] = column[first + order[row].lo];
    return file_->append(order.empty() ? &column[first] : sorted.data(), count * kValueBytes);
  };
  const auto time = [&](std::size_t row) {
    return edges.time[first + (order.empty() ? row : order[row].lo)];
  };
  batches_.push_back({write(edges.source), write(edges.target), weighted_ ? write(edges.weight) : 0,
                      write(edges.time), count, time(0), time(count - 1)});
  size_ += count;
}

void RowSpool::take(EdgeList& edges) {
  if (!file_) file_ = std::make_shared<ScratchFile>();
  weighted_ = edges.weighted;
  is_heap_ = false;
  for (std::size_t first = 0; first < edges.size();) {
    // A reader stops a little past a batch, which is not worth one of its own.
    const std::size_t count = edges.size() - first < 2 * batch_rows() ? edges.size() - first : batch_rows();
    add_batch(edges, first, count);
    first += count;
  }
  clear_rows(edges);
}

void RowSpool::read(const Batch& batch, std::size_t count, EdgeList& rows) const {
  rows.timed = true;
  rows.weighted = weighted_;
  read_column(*file_, batch.source, count, rows.source);
  read_column(*file_, batch.target, count, rows.target);
  if (weighted_) read_column(*file_, batch.weight, count, rows.weight);
  read_column(*file_, batch.time, count, rows.time);
}

void RowSpool::for_each_batch(const std::function<void(const EdgeList&)>& visit) const {
  EdgeList rows;
  for (const Batch& batch : batches_) {
    clear_rows(rows);
    read(batch, batch.rows, rows);
    visit(rows);
  }
}

void RowSpool::for_each_times(const std::function<void(Span<const double>)>& visit) const {
  Buffer<double> times;
  for (const Batch& batch : batches_) {
    times.assign(1, batch.earliest);
    if (batch.latest > batch.earliest) read_column(*file_, batch.time + kValueBytes, batch.rows - 1, times);
    visit(times);
  }
}

void RowSpool::amend(std::uint64_t mark, const std::function<void(EdgeList&)>& edit) {
  std::vector<Batch> later;
  while (size_ > mark) {
    size_ -= later.emplace_back(batches_.back()).rows;
    batches_.pop_back();
  }
  EdgeList rows;
  for (const Batch& batch : later) {
    read(batch, batch.rows, rows);
    edit(rows);
    take(rows);
  }
}

double RowSpool::time_at(const Batch& batch, std::size_t row) const {
  double time = 0;
  file_->read(batch.time + row * kValueBytes, &time, kValueBytes);
  return time;
}

/// The batch's first row is due.
std::size_t RowSpool::count_due(const Batch& batch, const std::function<bool(double)>& is_due) const {
  if (is_due(batch.latest)) return batch.rows;
  std::size_t due = 0;
  std::size_t not_due = batch.rows - 1;
  while (not_due - due > 1) {
    const std::size_t middle = (due + not_due) / 2;
    (is_due(time_at(batch, middle)) ? due : not_due) = middle;
  }
  return not_due;
}

void RowSpool::take_back(const std::function<bool(double)>& is_due, EdgeList& rows) {
  const auto is_later = [](const Batch& a, const Batch& b) { return a.earliest > b.earliest; };
  if (!std::exchange(is_heap_, true)) std::make_heap(batches_.begin(), batches_.end(), is_later);
  std::vector<std::pair<Batch, std::size_t>> pieces;
  std::size_t total = 0;
  for (; !batches_.empty() && is_due(batches_.front().earliest); batches_.pop_back()) {
    std::pop_heap(batches_.begin(), batches_.end(), is_later);
    total += pieces.emplace_back(batches_.back(), count_due(batches_.back(), is_due)).second;
  }
  size_ -= total;
  rows.weighted = weighted_;
  total += rows.size();
  rows.source.reserve(total);
  rows.target.reserve(total);
  rows.weight.reserve(weighted_ ? total : 0);
  rows.time.reserve(total);
  // Rows that came in order go back in it, which the sort that builds their graph gains from.
  std::sort(pieces.begin(), pieces.end(),
            [](const auto& a, const auto& b) { return a.first.source < b.first.source; });
  for (auto& [batch, count] : pieces) {
    read(batch, count, rows);
    if (count == batch.rows) continue;
    batch.earliest = time_at(batch, count);
    batch.rows -= count;
    for (std::uint64_t* column : {&batch.source, &batch.target, &batch.weight, &batch.time})
      *column += count * kValueBytes;
    batches_.push_back(batch);
    std::push_heap(batches_.begin(), batches_.end(), is_later);
  }
}

}  // namespace residua

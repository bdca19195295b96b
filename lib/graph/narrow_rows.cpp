#include "graph/narrow_rows.hpp"

#include <algorithm>

#include "core/span.hpp"

namespace residua {
namespace {

/// Appends the items converted, and returns the bits that are set in any.
template <class From, class To>
From append_ids(Span<const From> ids, Buffer<To>& column) {
  // Runs of a fixed length are what the compiler vectorises.
  constexpr std::size_t kRun = 64;
  column.resize(column.size() + ids.size());
  To* const added = column.data() + column.size() - ids.size();
  From bits = 0;
  const auto convert = [&](std::size_t first, std::size_t count) {
    for (std::size_t item = 0; item < count; ++item) {
      bits |= ids[first + item];
      added[first + item] = static_cast<To>(ids[first + item]);
    }
  };
  std::size_t done = 0;
  for (; done + kRun <= ids.size(); done += kRun) convert(done, kRun);
  convert(done, ids.size() - done);
  return bits;
}

void append_weights(Span<const double> weights, Buffer<double>& column) {
  column.resize(column.size() + weights.size());
  std::copy_backward(weights.begin(), weights.end(), column.end());
}

void prepend_ids(Buffer<std::uint32_t> ids, Buffer<VertexId>& column, std::size_t capacity) {
  Buffer<VertexId> all;
  all.reserve(std::max(capacity, ids.size() + column.size()));
  append_ids<std::uint32_t>(ids, all);
  append_ids<VertexId>(column, all);
  column.swap(all);
}

}  // namespace

bool NarrowRows::take(EdgeList& edges) {
  const std::size_t before = size();
  const VertexId bits =
      append_ids<VertexId>(edges.source, source) | append_ids<VertexId>(edges.target, target);
  if (bits >> 32 != 0) {
    source.resize(before);
    target.resize(before);
    return false;
  }
  id_bits |= static_cast<std::uint32_t>(bits);
  append_weights(edges.weight, weight);
  edges.source.clear();
  edges.target.clear();
  edges.weight.clear();
  return true;
}

void NarrowRows::give_back(EdgeList& edges, std::size_t capacity) {
  prepend_ids(std::move(source), edges.source, capacity);
  prepend_ids(std::move(target), edges.target, capacity);
  append_weights(edges.weight, weight);
  edges.weight.swap(weight);
  *this = {};
}

void NarrowRows::for_each_batch(const std::function<void(const EdgeList&)>& visit) const {
  constexpr std::size_t kBatchRows = 4096;
  EdgeList rows;
  rows.weighted = !weight.empty();
  for (std::size_t first = 0; first < size(); first += kBatchRows) {
    const std::size_t count = std::min(kBatchRows, size() - first);
    rows.source.clear();
    rows.target.clear();
    append_ids<std::uint32_t>({&source[first], count}, rows.source);
    append_ids<std::uint32_t>({&target[first], count}, rows.target);
    if (rows.weighted) rows.weight.assign(&weight[first], &weight[first] + count);
    visit(rows);
  }
}

}  // namespace residua

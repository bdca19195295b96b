#include "graph/id_index.hpp"

#include <hwy/contrib/sort/vqsort.h>

#include <algorithm>

namespace residua {
namespace {

constexpr std::size_t kLookAhead = 16;

// A direct table costs 4 bytes for each possible id, and the lists hold 8 for each entry. At this ratio it is
// at most a quarter of their size, so it shrinks with them as ranks are added.
constexpr std::size_t kEntriesPerDirectSlot = 2;

}  // namespace

IdIndex::IdIndex(std::initializer_list<Span<const VertexId>> lists) {
  VertexId largest = 0;
  std::size_t entries = 0;
  for (const auto& ids : lists) {
    for (const VertexId id : ids) largest = std::max(largest, id);
    entries += ids.size();
  }
  hashed_ = largest > entries / kEntriesPerDirectSlot + 1024;
  if (hashed_) {
    resize_slots(10);
    for (const auto& ids : lists) insert_hashed(ids);
    return;
  }
  present_.assign(largest / 64 + 1, 0);
  numbers_.resize(largest + 1);
  for (const auto& ids : lists) {
    for (const VertexId id : ids) present_[id / 64] |= std::uint64_t{1} << (id % 64);
  }
  for (const std::uint64_t word : present_) count_ += static_cast<std::size_t>(__builtin_popcountll(word));
}

void IdIndex::insert_hashed(Span<const VertexId> ids) {
  for (std::size_t entry = 0; entry < ids.size(); ++entry) {
    if (entry + kLookAhead < ids.size()) prefetch(ids[entry + kLookAhead]);
    Slot& slot = slots_[find(ids[entry])];
    if (slot.used) continue;
    slot = {ids[entry], 0, true};
    if (++count_ > slots_.size() / 2) resize_slots(64 - shift_ + 1);
  }
}

void IdIndex::resize_slots(int bits) {
  Buffer<Slot> old(std::size_t{1} << bits, Slot{0, 0, false});
  old.swap(slots_);
  shift_ = 64 - bits;
  for (const Slot& slot : old) {
    if (slot.used) slots_[find(slot.id)] = slot;
  }
}

Buffer<VertexId> IdIndex::distinct() const {
  Buffer<VertexId> ids;
  ids.reserve(count_);
  for (std::size_t word = 0; word < present_.size(); ++word) {
    for (std::uint64_t bits = present_[word]; bits != 0; bits &= bits - 1) {
      ids.push_back(word * 64 + static_cast<VertexId>(__builtin_ctzll(bits)));
    }
  }
  for (const Slot& slot : slots_) {
    if (slot.used) ids.push_back(slot.id);
  }
  if (hashed_) hwy::Sorter()(ids.data(), ids.size(), hwy::SortAscending());
  return ids;
}

void IdIndex::number(Span<const VertexId> ids) {
  const auto count = narrow<LocalId>(ids.size());
  for (LocalId position = 0; position < count; ++position) {
    if (hashed_ && position + kLookAhead < count) prefetch(ids[position + kLookAhead]);
    (hashed_ ? slots_[find(ids[position])].number : numbers_[ids[position]]) = position;
  }
}

}  // namespace residua

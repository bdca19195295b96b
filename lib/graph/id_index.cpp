#include "graph/id_index.hpp"

#include <hwy/contrib/sort/vqsort.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <stdexcept>
#include <utility>

namespace residua {
namespace {

constexpr std::size_t kLookAhead = 16;

// The lists hold 8 bytes for each entry. A table with a place for every possible id may take a quarter of
// that, so it gives way to the next form as ranks are added and the lists shrink.
constexpr double kTableBytesPerEntry = 2;
constexpr double kDirectBytesPerId = sizeof(LocalId);
constexpr double kRankedBytesPerId = (sizeof(std::uint64_t) + sizeof(LocalId)) / 64.0;
constexpr double kSlotsPerId = 1.75;

/// HyperLogLog: within a few percent, or some hundreds too many. A table that doubled until it was large
/// enough would need three times the memory at its last step.
double estimate_distinct(std::initializer_list<Span<const VertexId>> lists) {
  constexpr std::size_t kRegisters = 1024;
  std::array<int, kRegisters> most_zeros{};
  for (const auto& ids : lists) {
    for (const VertexId id : ids) {
      // One rank's ids agree in the leading bits of their first hash, which chose their home.
      const std::uint64_t hash = mix_bits(~id);
      int& most = most_zeros[hash % kRegisters];
      most = std::max(most, __builtin_clzll(hash | 1) + 1);
    }
  }
  double sum = 0;
  for (const int zeros : most_zeros) sum += std::ldexp(1, -zeros);
  return 0.72 * kRegisters * kRegisters / sum;
}

}  // namespace

IdIndex::Form IdIndex::form_for(std::size_t entries, VertexId largest) {
  const double room = kTableBytesPerEntry * static_cast<double>(entries) + 4096;
  const auto ids = static_cast<double>(largest);
  if (ids * kDirectBytesPerId <= room) return Form::direct;
  return ids * kRankedBytesPerId <= room ? Form::ranked : Form::hashed;
}

double IdIndex::bytes_for(double entries, double distinct, VertexId largest) {
  const Form form = form_for(static_cast<std::size_t>(entries), largest);
  if (form == Form::hashed) return distinct * kSlotsPerId * (sizeof(VertexId) + sizeof(LocalId));
  const auto ids = static_cast<double>(largest);
  return ids * kRankedBytesPerId + (form == Form::direct ? ids : distinct) * sizeof(LocalId);
}

IdIndex::IdIndex(std::initializer_list<Span<const VertexId>> lists) {
  VertexId largest = 0;
  std::size_t entries = 0;
  for (const auto& ids : lists) {
    for (const VertexId id : ids) largest = std::max(largest, id);
    entries += ids.size();
  }
  if (largest == kFree) throw std::invalid_argument("an id has all its bits set, which no vertex's has");
  form_ = form_for(entries, largest);
  if (form_ == Form::hashed) {
    slots_.assign(static_cast<std::size_t>(kSlotsPerId * estimate_distinct(lists)), kFree);
    for (const auto& ids : lists) insert_hashed(ids);
  } else {
    mark_present(lists, largest);
  }
  numbers_.resize(form_ == Form::direct ? largest + 1 : form_ == Form::ranked ? count_ : slots_.size());
}

void IdIndex::mark_present(std::initializer_list<Span<const VertexId>> lists, VertexId largest) {
  present_.assign(largest / 64 + 1, 0);
  for (const auto& ids : lists) {
    for (const VertexId id : ids) present_[id / 64] |= std::uint64_t{1} << (id % 64);
  }
  present_before_.reserve(present_.size());
  for (const std::uint64_t word : present_) {
    present_before_.push_back(narrow<LocalId>(count_));
    count_ += static_cast<std::size_t>(__builtin_popcountll(word));
  }
}

void IdIndex::insert_hashed(Span<const VertexId> ids) {
  for (std::size_t entry = 0; entry < ids.size(); ++entry) {
    if (entry + kLookAhead < ids.size()) __builtin_prefetch(&slots_[first_slot(ids[entry + kLookAhead])]);
    count_ += std::exchange(slots_[find(ids[entry])], ids[entry]) == kFree ? 1 : 0;
    if (4 * count_ <= 3 * slots_.size()) continue;
    // The estimate was far too low.
    for (const VertexId id : std::exchange(slots_, Buffer<VertexId>(2 * slots_.size(), kFree))) {
      if (id != kFree) slots_[find(id)] = id;
    }
  }
}

Buffer<VertexId> IdIndex::distinct() const {
  Buffer<VertexId> ids;
  ids.reserve(count_ + 1);
  for (std::size_t word = 0; word < present_.size(); ++word) {
    for (std::uint64_t bits = present_[word]; bits != 0; bits &= bits - 1) {
      ids.push_back(word * 64 + static_cast<VertexId>(__builtin_ctzll(bits)));
    }
  }
  if (form_ != Form::hashed) return ids;
  // A free slot is copied too, and then overwritten, which saves a branch.
  ids.resize(count_ + 1);
  std::size_t next = 0;
  for (const VertexId id : slots_) {
    ids[next] = id;
    next += id != kFree ? 1 : 0;
  }
  ids.pop_back();
  hwy::Sorter()(ids.data(), ids.size(), hwy::SortAscending());
  return ids;
}

void IdIndex::number(Span<const VertexId> ids) {
  const auto count = narrow<LocalId>(ids.size());
  for (LocalId position = 0; position < count; ++position) {
    if (form_ == Form::hashed && position + kLookAhead < count) prefetch(ids[position + kLookAhead]);
    numbers_[place(ids[position])] = position;
  }
}

}  // namespace residua

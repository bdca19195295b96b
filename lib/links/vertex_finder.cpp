#include "links/vertex_finder.hpp"

namespace residua::links {

VertexFinder::VertexFinder(Span<const VertexId> ids) {
  const VertexId largest = ids.empty() ? 0 : *std::max_element(ids.begin(), ids.end());
  while ((std::size_t{1} << (64 - shift_)) < 2 * ids.size()) --shift_;
  const std::size_t slots = std::size_t{1} << (64 - shift_);
  if (largest < slots * (sizeof(Slot) / sizeof(LocalId))) {
    positions_.assign(largest + 2, kAbsent);
    for (LocalId position = 0; position < ids.size(); ++position) positions_[ids[position]] = position;
    return;
  }
  slots_.assign(slots, Slot{0, kAbsent});
  for (LocalId position = 0; position < ids.size(); ++position) {
    slots_[slot_of(ids[position])] = {ids[position], position};
  }
}

void VertexFinder::find_all(Span<const VertexId> ids, Buffer<LocalId>& positions) const {
  constexpr std::size_t kLookAhead = 16;
  positions.resize(ids.size());
  for (std::size_t index = 0; index < ids.size(); ++index) {
    if (!slots_.empty() && index + kLookAhead < ids.size()) {
      __builtin_prefetch(&slots_[first_slot(ids[index + kLookAhead])]);
    }
    positions[index] = (*this)(ids[index]);
  }
}

}  // namespace residua::links

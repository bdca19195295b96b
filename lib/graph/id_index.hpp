#pragma once

#include <cstddef>
#include <cstdint>
#include <initializer_list>

#include "core/buffer.hpp"
#include "core/ids.hpp"
#include "core/span.hpp"

namespace residua {

/// Numbers the distinct ids in some lists. Memory follows the lists: dense ids index a table directly,
/// sparser ones by their rank in a bitmap, and the rest are hashed.
class IdIndex {
 public:
  explicit IdIndex(std::initializer_list<Span<const VertexId>> lists);

  /// The bytes of a numbered index of `entries` ids, of which `distinct` differ and none is above `largest`.
  static double bytes_for(double entries, double distinct, VertexId largest);

  /// The distinct ids, ascending.
  [[nodiscard]] Buffer<VertexId> distinct() const;

  /// Gives `ids[i]` the number i. Each must be in the lists.
  void number(Span<const VertexId> ids);

  /// The number given to an id.
  LocalId operator[](VertexId id) const { return numbers_[place(id)]; }

  /// Inlined by force: GCC takes a function that only prefetches for one that does nothing, and drops it.
  [[gnu::always_inline]] void prefetch(VertexId id) const {
    if (form_ == Form::hashed) __builtin_prefetch(&slots_[first_slot(id)]);
    __builtin_prefetch(&numbers_[form_ == Form::direct   ? id
                                 : form_ == Form::ranked ? present_before_[id / 64]
                                                         : first_slot(id)]);
  }

 private:
  enum class Form { direct, ranked, hashed };
  static constexpr VertexId kFree = ~VertexId{0};

  static Form form_for(std::size_t entries, VertexId largest);

  /// Where in `numbers_` an id belongs.
  [[nodiscard]] std::size_t place(VertexId id) const {
    if (form_ == Form::direct) return id;
    if (form_ == Form::hashed) return find(id);
    const std::uint64_t lesser = present_[id / 64] & ((std::uint64_t{1} << (id % 64)) - 1);
    return present_before_[id / 64] + static_cast<std::size_t>(__builtin_popcountll(lesser));
  }

  [[nodiscard]] std::size_t first_slot(VertexId id) const {
    const std::uint64_t hash = mix_bits(id) * 0x9e3779b97f4a7c15;
    return static_cast<std::size_t>(static_cast<__uint128_t>(hash) * slots_.size() >> 64);
  }

  /// The slot that holds the id, or the free one where it belongs.
  [[nodiscard]] std::size_t find(VertexId id) const {
    std::size_t slot = first_slot(id);
    while (slots_[slot] != id && slots_[slot] != kFree) slot = slot + 1 == slots_.size() ? 0 : slot + 1;
    return slot;
  }

  void mark_present(std::initializer_list<Span<const VertexId>> lists, VertexId largest);
  void insert_hashed(Span<const VertexId> ids);

  Form form_ = Form::direct;
  std::size_t count_ = 0;
  Buffer<std::uint64_t> present_;
  Buffer<LocalId> present_before_;  ///< The set bits before each word of `present_`.
  Buffer<VertexId> slots_;
  Buffer<LocalId> numbers_;
};

}  // namespace residua

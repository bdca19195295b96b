#pragma once

#include <algorithm>
#include <cstddef>
#include <optional>

#include "core/buffer.hpp"
#include "core/span.hpp"

namespace residua::links {

/// The first few, by `<`, of the items offered one by one. They are in a heap with the last on top.
template <class Item>
class Shortlist {
 public:
  /// 0 keeps all.
  explicit Shortlist(std::size_t most) : most_(most) {}

  /// What an item must come before to be of use, once that is known.
  [[nodiscard]] const std::optional<Item>& bar() const { return bar_; }
  [[nodiscard]] bool admits(const Item& item) const { return !bar_ || item < *bar_; }

  void raise_bar(const Item& bar) {
    if (admits(bar)) bar_ = bar;
  }

  void add(const Item& item) {
    if (!admits(item)) return;
    kept_.push_back(item);
    if (most_ == 0) return;
    std::push_heap(kept_.begin(), kept_.end());
    if (kept_.size() > most_) {
      std::pop_heap(kept_.begin(), kept_.end());
      kept_.pop_back();
    }
    if (kept_.size() == most_) raise_bar(kept_.front());
  }

  /// In no order.
  [[nodiscard]] Buffer<Item>& kept() { return kept_; }

 private:
  std::size_t most_;
  std::optional<Item> bar_;
  Buffer<Item> kept_;
};

/// All that some lists keep.
template <class Item>
Buffer<Item> kept_by(Span<Shortlist<Item>> lists) {
  Buffer<Item> all;
  for (Shortlist<Item>& list : lists) all.insert(all.end(), list.kept().begin(), list.kept().end());
  return all;
}

}  // namespace residua::links

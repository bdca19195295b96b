#pragma once

#include <cstdint>
#include <deque>
#include <optional>
#include <vector>

#include "graph/overlay.hpp"
#include "model/expectation.hpp"
#include "model/filter.hpp"

namespace residua {

struct Snapshot {
  std::uint32_t index;
  Graph graph;
  double volume;
};

/// The snapshots that one step needs: those that the filter spans, and the last few before them, its past.
/// Snapshots without edges are not kept, so a pause does not erase the past.
class SlidingWindow {
 public:
  SlidingWindow(Taps taps, std::uint32_t past_length);

  /// Moves on until the window ends with snapshot `index`, and frees what it no longer needs.
  void advance_to(std::uint32_t index);

  /// Collective. Sets the snapshot that the window ends with.
  void set_newest(Graph graph);

  /// Oldest first, as are the two parts of it.
  [[nodiscard]] const std::deque<Snapshot>& held() const { return held_; }
  [[nodiscard]] std::vector<const Snapshot*> past() const;
  [[nodiscard]] std::vector<const Snapshot*> spanned() const;

  /// Collective. The edges of the spanned snapshots, of which there must be one, each weighing as many as
  /// have it. A window of one tap does not keep them.
  [[nodiscard]] Graph counted() const { return overlay_->counted(); }

  [[nodiscard]] std::uint32_t newest() const { return newest_; }
  [[nodiscard]] const Taps& taps() const { return taps_; }
  /// Of a snapshot that is spanned.
  [[nodiscard]] double tap(const Snapshot& snapshot) const {
    return taps_[taps_.size() - 1 - (newest_ - snapshot.index)];
  }

 private:
  [[nodiscard]] bool spans(const Snapshot& snapshot) const { return newest_ - snapshot.index < taps_.size(); }

  Taps taps_;
  std::uint32_t past_length_;
  std::uint32_t newest_ = 0;
  std::deque<Snapshot> held_;
  std::optional<Overlay> overlay_;  ///< Of the spanned snapshots.
};

/// The two sums over a window that make its filtered residual, sum of h(t) (A(t) - E[A(t)]). The model is
/// fitted once, to the plain sum, and each snapshot expects its share of that by volume. The graphs have the
/// same vertices and local ids.
struct FilteredWindow {
  Graph sum;       ///< The sum of A(t).
  Graph filtered;  ///< The sum of h(t) A(t). Weights may be negative or zero.
  double gain;     ///< Turns the expectation of `sum` into that of `filtered`.
};

/// Collective. The window must span a snapshot with edges. One snapshot with a tap of 1 is not copied.
/// With equal taps and no weights the cost does not grow with their number; else each snapshot is read once.
FilteredWindow filter_window(const SlidingWindow& window);

/// Multiplies an expectation by a number.
void scale_expectation(Expectation& expectation, double factor);

}  // namespace residua

#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "model/filter.hpp"
#include "study/roc_settings.hpp"

namespace residua {

/// A team's source of graphs without a signal.
class Background {
 public:
  /// Collective. Graphs are drawn anew for each trial, unless `fixed` asks for one.
  Background(Job& team, const RocSettings& settings, bool fixed);

  /// Collective. Every trial has these rows, or a window of them.
  Background(Job& team, const RocSettings& settings, InputRows rows);

  /// Collective. Times, if there are any, number the window's snapshots from 0.
  [[nodiscard]] EdgeList rows(std::uint64_t seed) const;

  /// The signal with the times at which it appears in a window.
  [[nodiscard]] Plant scheduled(Plant signal) const;

  [[nodiscard]] bool is_fixed() const { return fixed_.has_value(); }
  /// Whether every trial has the very same rows.
  [[nodiscard]] bool is_constant() const { return is_fixed() && window_starts_.size() <= 1; }
  [[nodiscard]] GraphKind kind() const { return kind_; }
  [[nodiscard]] const VertexAttributes& attributes() const { return attributes_; }
  /// Empty without times.
  [[nodiscard]] const Taps& taps() const { return taps_; }

 private:
  void choose_taps(std::uint32_t window);
  void number_snapshots(InputRows& rows);

  Communicator comm_;
  const RocSettings& settings_;
  GraphKind kind_;
  VertexAttributes attributes_;
  Taps taps_;
  std::optional<EdgeList> fixed_;
  std::vector<std::uint32_t> window_starts_;  ///< Of the files' windows that end with a row.
};

}  // namespace residua

#pragma once

#include <memory>
#include <ostream>
#include <string_view>

namespace residua {

/// Tells the user what a job is doing. Copies share one display, and no call is collective: give rank 0 a
/// display and the other ranks a silent one, and call it on all of them.
class Progress {
 public:
  enum class Style {
    terminal,  ///< One status line, redrawn in place.
    log,       ///< Plain lines, a few a minute at most.
  };

  /// Silent.
  Progress() = default;
  Progress(std::ostream& out, Style style);

  /// A line that stays.
  void note(std::string_view text) const;

  /// How far a phase has come. Shown only once the phase has lasted long enough to wonder about.
  void status(std::string_view phase, std::string_view detail = {}) const;

  /// Removes the status line, before results are printed.
  void clear() const;

 private:
  struct Display;
  std::shared_ptr<Display> display_;
};

}  // namespace residua

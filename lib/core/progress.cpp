#include "core/progress.hpp"

#include <fmt/core.h>

#include <string>

#include "core/resources.hpp"

namespace residua {
namespace {

constexpr double kTerminalPauseSeconds = 0.25;
constexpr double kLogPauseSeconds = 15;
constexpr std::string_view kEraseLine = "\r\033[K";

}  // namespace

struct Progress::Display {
  std::ostream* out;
  Style style;
  Stopwatch since_start;
  Stopwatch since_output;
  bool status_shown = false;
};

Progress::Progress(std::ostream& out, Style style)
    : display_(std::make_shared<Display>(Display{&out, style, {}, {}})) {}

void Progress::note(std::string_view text) const {
  if (!display_) return;
  clear();
  *display_->out << fmt::format("{}\n", text) << std::flush;
}

void Progress::status(std::string_view phase, std::string_view detail) const {
  if (!display_) return;
  const bool terminal = display_->style == Style::terminal;
  if (display_->since_output.seconds() < (terminal ? kTerminalPauseSeconds : kLogPauseSeconds)) return;
  display_->since_output.lap();
  *display_->out << fmt::format("{}[{:.0f} s] {}{}{}{}", terminal ? kEraseLine : "",
                                display_->since_start.seconds(), phase, detail.empty() ? "" : ": ", detail,
                                terminal ? "" : "\n")
                 << std::flush;
  display_->status_shown = terminal;
}

void Progress::clear() const {
  if (!display_ || !display_->status_shown) return;
  *display_->out << kEraseLine << std::flush;
  display_->status_shown = false;
}

}  // namespace residua

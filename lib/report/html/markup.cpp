#include "report/html/markup.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <vector>

#include "core/printable.hpp"

namespace residua {
namespace {

/// As many as page.css defines.
constexpr std::size_t kColours = 12;

/// UTF-8 leads with this byte or a later one from U+3000 on, where most characters are twice as wide.
constexpr unsigned char kFirstWideLead = 0xe3;

std::size_t width_of(char byte) {
  const auto bits = static_cast<unsigned char>(byte);
  if ((bits & 0xc0) == 0x80) return 0;
  return bits >= kFirstWideLead ? 2 : 1;
}

}  // namespace

std::string html_text(std::string_view text) {
  std::string markup;
  for (const char letter : printable(text)) {
    const bool special = std::string_view("<>&\"'").find(letter) != std::string_view::npos;
    markup += special ? fmt::format("&#{};", static_cast<int>(letter)) : std::string(1, letter);
  }
  return markup;
}

std::string html_element(std::string_view tag, std::string_view style, std::string_view inner) {
  if (inner.empty()) return {};
  if (style.empty()) return fmt::format("<{0}>{1}</{0}>", tag, inner);
  return fmt::format("<{0} class=\"{1}\">{2}</{0}>", tag, style, inner);
}

std::size_t letters_in(std::string_view text) {
  std::size_t letters = 0;
  for (const char byte : printable(text)) letters += width_of(byte);
  return letters;
}

std::string shortened(std::string_view text, std::size_t letters) {
  std::string whole = printable(text);
  const std::size_t width = letters_in(whole);
  if (width <= letters) return whole;
  const std::size_t tail = letters / 3;
  std::string kept;
  bool keeping = true;
  std::size_t before = 0;
  for (const char byte : whole) {
    if (const std::size_t own = width_of(byte); own > 0) {
      const bool keeps = before + own + tail < letters || before + tail >= width;
      if (keeping && !keeps) kept += "…";
      keeping = keeps;
      before += own;
    }
    if (keeping) kept += byte;
  }
  return kept;
}

std::string colour_class(std::size_t colour) { return fmt::format("c{}", colour % kColours); }

std::string readable(double number, int digits) {
  if (!std::isfinite(number)) return "–";
  const double size = std::abs(number);
  if (size >= 1e15 || (size < std::pow(10, digits) - 0.5 && size != std::floor(size))) {
    std::string text = fmt::format("{:.{}g}", number, digits);
    if (const std::size_t zero = text.find("e-0"); zero != std::string::npos) text.erase(zero + 2, 1);
    return text;
  }
  std::string text = fmt::format("{:.0f}", size);
  for (std::size_t place = text.size(); place > 3; place -= 3) text.insert(place - 3, ",");
  return number < 0 ? "-" + text : text;
}

std::string counted(double count, std::string_view noun) {
  return fmt::format("{} {}{}", readable(count), noun, count == 1 ? "" : "s");
}

}  // namespace residua

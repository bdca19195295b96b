#include "io/text/strings.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <boost/locale/utf.hpp>
#include <iterator>

#include "core/error.hpp"

namespace residua {
namespace {

using Utf8 = boost::locale::utf::utf_traits<char>;

bool is_character(char32_t code_point) {
  return code_point != 0 && boost::locale::utf::is_valid_codepoint(code_point);
}

}  // namespace

bool take_prefix(std::string_view& text, std::string_view prefix) {
  const bool found = starts_with(text, prefix);
  if (found) text.remove_prefix(prefix.size());
  return found;
}

bool take_suffix(std::string_view& text, std::string_view suffix) {
  const bool found = ends_with(text, suffix);
  if (found) text.remove_suffix(suffix.size());
  return found;
}

std::string_view trimmed(std::string_view text) {
  while (!text.empty() && (is_blank(text.front()) || is_line_end(text.front()))) text.remove_prefix(1);
  while (!text.empty() && (is_blank(text.back()) || is_line_end(text.back()))) text.remove_suffix(1);
  return text;
}

std::string lower_case(std::string_view text) {
  std::string lower(text);
  for (char& letter : lower) {
    if (letter >= 'A' && letter <= 'Z') letter = static_cast<char>(letter - 'A' + 'a');
  }
  return lower;
}

std::string shown(std::string_view text) {
  constexpr std::size_t kMostShownBytes = 60;
  std::string result = "\"";
  const char* next = text.begin();
  while (next != text.end() && result.size() < kMostShownBytes) {
    const char32_t code_point = Utf8::decode(next, text.end());
    result += is_character(code_point) && code_point >= ' ' ? utf8_of(code_point) : "?";
  }
  return result + (next == text.end() ? "\"" : "...\"");
}

void require_utf8(std::string_view text) {
  // Eight bytes at a time: one that is NUL or beyond ASCII leaves its top bit set.
  std::uint64_t doubts = text.size() < 8 ? ~std::uint64_t{0} : 0;
  for (std::size_t start = 0; start < text.size() && text.size() >= 8; start += 8) {
    const std::uint64_t word = load_word(text.data() + std::min(start, text.size() - 8));
    doubts |= word | (word - kEachByte);
  }
  const auto is_ascii = [](char letter) { return static_cast<signed char>(letter) > 0; };
  if ((doubts & (0x80 * kEachByte)) == 0 || std::all_of(text.begin(), text.end(), is_ascii)) return;
  for (const char* next = text.begin(); next != text.end();) {
    if (!is_character(Utf8::decode(next, text.end()))) {
      throw InputError(fmt::format(
          "{} is not UTF-8 text; name the file's encoding, as in --encoding windows-1252", shown(text)));
    }
  }
}

std::string utf8_of(char32_t code_point) {
  std::string bytes;
  if (is_character(code_point)) Utf8::encode(code_point, std::back_inserter(bytes));
  return bytes;
}

}  // namespace residua

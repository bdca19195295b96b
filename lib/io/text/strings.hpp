#pragma once

#include <cstdint>
#include <cstring>
#include <string>
#include <string_view>

namespace residua {

inline constexpr std::size_t kNone = std::string_view::npos;
inline constexpr std::string_view kByteOrderMark = "\xEF\xBB\xBF";

/// For work on eight bytes at once.
inline constexpr std::uint64_t kEachByte = 0x0101010101010101;
inline std::uint64_t load_word(const char* bytes) {
  std::uint64_t word = 0;
  std::memcpy(&word, bytes, sizeof(word));
  return word;
}

constexpr bool is_blank(char letter) { return letter == ' ' || letter == '\t'; }
constexpr bool is_line_end(char letter) { return letter == '\n' || letter == '\r'; }
constexpr bool is_digit(char letter) { return letter >= '0' && letter <= '9'; }
constexpr bool is_letter(char letter) { return (letter | ' ') >= 'a' && (letter | ' ') <= 'z'; }

constexpr bool starts_with(std::string_view text, std::string_view prefix) {
  return text.substr(0, prefix.size()) == prefix;
}
constexpr bool ends_with(std::string_view text, std::string_view suffix) {
  return text.size() >= suffix.size() && text.substr(text.size() - suffix.size()) == suffix;
}

/// Removes the prefix or suffix if it is there, and says whether it was.
bool take_prefix(std::string_view& text, std::string_view prefix);
bool take_suffix(std::string_view& text, std::string_view suffix);

/// Without blanks and line ends at either end.
std::string_view trimmed(std::string_view text);

/// With ASCII letters in lower case.
std::string lower_case(std::string_view text);

/// A cell as a message shows it: in quotes, on one line, and cut short if it is long.
std::string shown(std::string_view text);

/// Throws InputError unless the text is UTF-8 with no NUL.
void require_utf8(std::string_view text);

/// The UTF-8 of a code point; empty if there is none.
std::string utf8_of(char32_t code_point);

}  // namespace residua

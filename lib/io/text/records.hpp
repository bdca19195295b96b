#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <deque>
#include <string>
#include <string_view>
#include <vector>

#include "core/communicator.hpp"
#include "io/text/limits.hpp"

namespace residua {

/// How text divides into records and fields.
struct Dialect {
  /// Which lines that start with # or % are skipped. Unless none, so are rules and other decoration.
  enum class Comments { none, spaced, all };

  char separator = ' ';                  ///< ' ' is any run of blanks, and '\n' leaves one field to a line.
  Comments comments = Comments::spaced;  ///< `spaced` skips "# text" and "##", but not "#name".
  bool keeps_blank_lines = false;
  std::size_t most_fields = kMostFields;
};

/// Splits text into records of fields. Lines end in LF, CRLF or CR. A field that starts with a double quote
/// runs to the closing one, over separators and line ends; blanks around a field are dropped.
class RecordReader {
 public:
  RecordReader(std::string_view text, const Dialect& dialect, std::uint64_t first_line = 1);

  /// Moves to the next record that has a field that is not empty. Throws InputError if it is malformed.
  bool next();

  /// The quick way through plain rows: short lines of ASCII that start with a letter or a digit, and have
  /// `fields.size()` fields without quotes or padding. Puts each in `fields`, which may be read 16 bytes past
  /// their ends, and calls `take`. Stops before any other row, or one for which that returns false.
  /// plain_rows.hpp defines it.
  template <class Take>
  void take_plain_rows(Span<std::string_view> fields, const Take& take);

  /// The quickest way, through rows of just two integers of up to `kMostPairDigits` digits, each spelled in
  /// the shortest way and inside its range. Stops before any other row, or after `most`. Returns the row
  /// count.
  std::size_t take_integer_pairs(std::array<Share, 2> ranges, std::array<std::uint64_t*, 2> columns,
                                 std::size_t most);
  static constexpr std::size_t kMostPairDigits = 15;

  [[nodiscard]] const std::vector<std::string_view>& fields() const { return fields_; }
  /// Where the record starts.
  [[nodiscard]] std::uint64_t line() const { return line_; }
  [[nodiscard]] std::size_t offset() const { return start_; }
  /// Where reading will go on.
  [[nodiscard]] std::uint64_t next_line() const { return next_line_; }
  [[nodiscard]] std::size_t next_offset() const { return position_; }
  /// Whether the record starts with an unquoted # or %.
  [[nodiscard]] bool marked() const { return marked_; }

  /// The first record boundary at or after `least` in text that starts with a record, or npos if the text
  /// ends before one is certain.
  static std::size_t boundary(std::string_view text, const Dialect& dialect, std::size_t least);

 private:
  enum class Flaw { none, open_quote, text_after_quote, too_many_fields };

  [[nodiscard]] char at(std::size_t position) const {
    return position < text_.size() ? text_[position] : '\n';
  }
  void skip_padding();
  bool skip_comment();
  Flaw scan();
  Flaw scan_quoted();
  void scan_plain();

  std::string_view text_;
  Dialect dialect_;
  std::size_t position_ = 0;
  std::size_t start_ = 0;
  std::uint64_t line_;
  std::uint64_t next_line_;
  bool marked_ = false;
  std::vector<std::string_view> fields_;
  std::deque<std::string> unescaped_;
};

/// Where the line after the one that holds `position` starts, or npos if the text ends before that is
/// certain.
std::size_t next_line_start(std::string_view text, std::size_t position);

std::uint64_t count_line_ends(std::string_view text);

}  // namespace residua

#pragma once

#include <optional>
#include <string_view>

namespace residua {

/// A finite number with this decimal mark. It may have thousands separators, a currency sign or a percent
/// sign, as spreadsheets write them.
std::optional<double> parse_number(std::string_view text, char mark);

/// Whether the text is a number with either decimal mark.
bool is_number(std::string_view text);

/// Whether the text stands for a missing number: nothing, "NA", "null" and the like.
bool is_missing(std::string_view text);

/// Reads a column of numbers whose decimal mark may have to be inferred.
class NumberReader {
 public:
  /// `mark` is 0 if unknown. Semicolons separate fields where commas mark decimals, so in such a file a point
  /// is not taken for the mark without evidence.
  NumberReader(char mark, char separator) : mark_(mark), assumes_point_(separator != ';') {}

  /// Settles the mark, if it is unknown and the text is a number with only one of them.
  void learn(std::string_view text);
  [[nodiscard]] char mark() const { return mark_; }
  [[nodiscard]] NumberReader with_mark(char mark) const { return {mark, assumes_point_ ? ' ' : ';'}; }

  /// Nothing if the text is no number. Throws InputError if its value hangs on a mark that is unknown.
  [[nodiscard]] std::optional<double> read(std::string_view text) const;

 private:
  char mark_;
  bool assumes_point_;
};

}  // namespace residua

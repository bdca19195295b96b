#include "io/text/records.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "core/error.hpp"
#include "io/csv.hpp"
#include "io/text/numbers.hpp"
#include "io/text/plain_rows.hpp"
#include "io/text/stray_rows.hpp"
#include "io/text/strings.hpp"

namespace residua {
namespace {

/// The first byte that is `stop`, a space, a control character or the end, found eight bytes at a time.
std::size_t find_stop(std::string_view text, std::size_t position, char stop) {
  const auto below = [](std::uint64_t word, std::uint64_t bound) {
    return (word - bound * kEachByte) & ~word & (0x80 * kEachByte);
  };
  for (; position + 8 <= text.size(); position += 8) {
    const std::uint64_t word = load_word(text.data() + position);
    const std::uint64_t hits =
        below(word, ' ' + 1) | below(word ^ (static_cast<unsigned char>(stop) * kEachByte), 1);
    if (hits != 0) return position + static_cast<std::size_t>(__builtin_ctzll(hits) / 8);
  }
  while (position < text.size() && text[position] != stop &&
         static_cast<unsigned char>(text[position]) > ' ') {
    ++position;
  }
  return position;
}

/// Whether a line's first field is a spreadsheet's error, such as #N/A, which looks like a comment.
bool starts_with_error(std::string_view line, char separator) {
  return is_missing(line.substr(0, find_stop(line, 0, separator)));
}

}  // namespace

RecordReader::RecordReader(std::string_view text, const Dialect& dialect, std::uint64_t first_line)
    : text_(text), dialect_(dialect), line_(first_line), next_line_(first_line) {}

void RecordReader::skip_padding() {
  while (at(position_) == ' ' || (at(position_) == '\t' && dialect_.separator != '\t')) ++position_;
}

bool RecordReader::skip_comment() {
  const char mark = at(position_);
  marked_ = mark == '%' || (mark == '#' && !starts_with_error(text_.substr(position_), dialect_.separator));
  const bool may_decorate =
      mark == '-' || mark == '=' || mark == '+' || mark == '|' || mark == '(' || mark == '`';
  if (!(marked_ || may_decorate) || dialect_.comments == Dialect::Comments::none) return false;
  const char second = at(position_ + 1);
  const bool spaced = second == ' ' || second == mark || is_line_end(second) ||
                      (second == '\t' && dialect_.separator != '\t');
  if (marked_ && !spaced && dialect_.comments == Dialect::Comments::spaced) return false;
  std::size_t end = position_;
  while (!is_line_end(at(end))) ++end;
  if (!marked_ && !is_decoration(text_.substr(position_, end - position_))) return false;
  position_ = end;
  return true;
}

void RecordReader::scan_plain() {
  const std::size_t first = position_;
  const char separator = dialect_.separator;
  for (;; ++position_) {
    position_ = find_stop(text_, position_, separator);
    const char letter = at(position_);
    if (letter == separator || is_line_end(letter) || (letter == '\t' && separator == ' ')) break;
  }
  std::size_t last = position_;
  while (last > first && is_blank(text_[last - 1])) --last;
  fields_.emplace_back(text_.data() + first, last - first);
}

RecordReader::Flaw RecordReader::scan_quoted() {
  const std::size_t first = position_ + 1;
  std::size_t last = text_.find('"', first);
  bool doubled = false;
  for (; last != kNone && at(last + 1) == '"'; doubled = true) last = text_.find('"', last + 2);
  if (last == kNone) {
    position_ = text_.size();
    return Flaw::open_quote;
  }
  std::string_view field = text_.substr(first, last - first);
  next_line_ += count_line_ends(field);
  if (doubled) {
    std::string& plain = unescaped_.emplace_back();
    for (std::size_t index = 0; index < field.size(); index += field[index] == '"' ? 2 : 1)
      plain += field[index];
    field = plain;
  }
  fields_.push_back(field);
  position_ = last + 1;
  skip_padding();
  const bool separated =
      dialect_.separator == ' ' ? position_ > last + 1 : at(position_) == dialect_.separator;
  return separated || is_line_end(at(position_)) ? Flaw::none : Flaw::text_after_quote;
}

// Reads one line, or more if quotes span them. After a flaw, the rest of the line is passed over.
RecordReader::Flaw RecordReader::scan() {
  start_ = position_;
  line_ = next_line_++;
  fields_.clear();
  if (!unescaped_.empty()) unescaped_.clear();
  skip_padding();
  Flaw flaw = Flaw::none;
  for (bool more = !skip_comment(); more && flaw == Flaw::none;) {
    if (at(position_) == '"') {
      flaw = scan_quoted();
    } else {
      scan_plain();
    }
    if (dialect_.separator == ' ') skip_padding();
    more = !is_line_end(at(position_));
    if (more && dialect_.separator != ' ') {
      ++position_;
      skip_padding();
    }
    if (fields_.size() > dialect_.most_fields) flaw = Flaw::too_many_fields;
  }
  position_ = std::min(next_line_start(text_, position_), text_.size());
  return flaw;
}

bool RecordReader::next() {
  while (position_ < text_.size()) {
    const Flaw flaw = scan();
    if (flaw == Flaw::open_quote)
      throw InputError("a quote opens here and is never closed; close it or remove it");
    if (position_ - start_ > kMostLineBytes) {
      throw InputError(fmt::format("the line is longer than the limit of {} MiB", kMostLineBytes >> 20));
    }
    if (flaw == Flaw::too_many_fields) {
      throw InputError(fmt::format("the row has more than the limit of {} fields", dialect_.most_fields));
    }
    if (flaw == Flaw::text_after_quote) {
      throw InputError(
          "text follows a closing quote; quote the whole field, and double the quotes inside it");
    }
    if (fields_.empty()) continue;
    bool filled = false;
    for (std::string_view& field : fields_) {
      if (field.empty()) continue;
      filled = true;
      if (field[0] == '\'' && dialect_.separator == ',') field = without_formula_guard(field);
    }
    if (!filled) fields_.clear();
    if (filled || dialect_.keeps_blank_lines) return true;
  }
  return false;
}

std::size_t RecordReader::take_integer_pairs(std::array<Share, 2> ranges,
                                             std::array<std::uint64_t*, 2> columns, std::size_t most) {
  const char* const limit = text_.data() + text_.size() - std::min(text_.size(), kMarginBytes);
  const char separator = dialect_.separator;
  const char other_separator = separator == ' ' ? '\t' : separator;
  const char* row = text_.data() + position_;
  std::size_t count = 0;
  for (; count < most && row < limit; ++count) {
    // Two more bits end the fields of a row that has too many digits.
    const std::uint64_t stops = bytes_that(row, [](auto byte) { return (byte < '0') | (byte > '9'); }) |
                                std::uint64_t{3} << kStopBytes;
    const auto middle = static_cast<std::size_t>(__builtin_ctzll(stops));
    const auto end = static_cast<std::size_t>(__builtin_ctzll(stops & (stops - 1)));
    const std::string_view first(row, middle);
    const std::string_view second(row + middle + 1, end - middle - 1);
    const char* const next = after_row(row + end, separator == ' ');
    if (next == nullptr || (row[middle] != separator && row[middle] != other_separator)) break;
    if (!is_short_spelling(first, kMostPairDigits) || !is_short_spelling(second, kMostPairDigits)) break;
    std::uint64_t no_flaws = 0;
    const std::array<std::uint64_t, 2> values = {digits_value(first, no_flaws),
                                                 digits_value(second, no_flaws)};
    if (values[0] - ranges[0].first >= ranges[0].size() || values[1] - ranges[1].first >= ranges[1].size())
      break;
    columns[0][count] = values[0];
    columns[1][count] = values[1];
    row = next;
  }
  position_ = static_cast<std::size_t>(row - text_.data());
  next_line_ += count;
  return count;
}

// Only a quote can carry a record over a line end, so only lines that have one need to be scanned.
std::size_t RecordReader::boundary(std::string_view text, const Dialect& dialect, std::size_t least) {
  if (least == 0) return 0;
  const std::size_t plain = next_line_start(text, least - 1);
  if (plain == kNone) return kNone;
  RecordReader reader(text, dialect);
  while (reader.position_ < plain) {
    std::size_t start = text.substr(0, plain).find('"', reader.position_);
    if (start == kNone) return plain;
    while (start > reader.position_ && !is_line_end(text[start - 1])) --start;
    reader.position_ = start;
    reader.scan();
  }
  return reader.position_ < text.size() ? reader.position_ : kNone;
}

std::size_t next_line_start(std::string_view text, std::size_t position) {
  while (position < text.size() && !is_line_end(text[position])) ++position;
  if (position >= text.size()) return kNone;
  if (text[position] == '\n') return position + 1;
  if (position + 1 == text.size()) return kNone;
  return position + (text[position + 1] == '\n' ? 2 : 1);
}

std::uint64_t count_line_ends(std::string_view text) {
  // Runs of a fixed length, counted in a byte and without branches, are what the compiler vectorises.
  constexpr std::size_t kRun = 128;
  const auto ends_line = [](char letter, char after) {
    return static_cast<int>(letter == '\n') |
           (static_cast<int>(letter == '\r') & static_cast<int>(after != '\n'));
  };
  std::uint64_t count = 0;
  for (; text.size() > kRun; text.remove_prefix(kRun)) {
    std::uint8_t in_run = 0;
    for (std::size_t index = 0; index < kRun; ++index) {
      in_run = static_cast<std::uint8_t>(in_run + ends_line(text[index], text[index + 1]));
    }
    count += in_run;
  }
  for (std::size_t index = 0; index < text.size(); ++index) {
    count +=
        static_cast<std::uint64_t>(ends_line(text[index], index + 1 < text.size() ? text[index + 1] : ' '));
  }
  return count;
}

}  // namespace residua

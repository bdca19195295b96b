#pragma once

#ifdef __SSE2__
#include <emmintrin.h>
#endif

#include <algorithm>
#include <cstdint>
#include <string_view>

#include "graph/vertex_names.hpp"
#include "io/text/records.hpp"
#include "io/text/strings.hpp"

// The quick way through a table, inlined into its one caller.
namespace residua {

inline constexpr std::size_t kStopBytes = 32;

/// A bit for each of `kStopBytes` bytes that is the separator, is below `least` or is not ASCII.
inline std::uint32_t stops_in(const char* bytes, char separator, char least) {
  std::uint32_t stops = 0;
#ifdef __SSE2__
  for (const int half : {0, 16}) {
    const __m128i part = _mm_loadu_si128(reinterpret_cast<const __m128i*>(bytes + half));
    const __m128i hits = _mm_or_si128(_mm_cmplt_epi8(part, _mm_set1_epi8(least)),
                                      _mm_cmpeq_epi8(part, _mm_set1_epi8(separator)));
    stops |= static_cast<std::uint32_t>(_mm_movemask_epi8(hits)) << half;
  }
#else
  for (std::size_t index = 0; index < kStopBytes; ++index) {
    const bool is_stop = static_cast<signed char>(bytes[index]) < least || bytes[index] == separator;
    stops |= static_cast<std::uint32_t>(is_stop) << index;
  }
#endif
  return stops;
}

/// The `integer_id` of a plain field, or `kNoVertex`, from eight digits at a time.
inline VertexId plain_integer(std::string_view field) {
  constexpr std::size_t kMostDigits = 19;
  if (field.size() - 1 >= kMostDigits || (field[0] == '0' && field.size() > 1)) return kNoVertex;
  std::uint64_t flaws = 0;
  const auto value_of = [&](std::uint64_t digits) {
    flaws |= (digits + 0x76 * kEachByte) | digits;
    digits = (digits * (10 << 8 | 1)) >> 8 & 0x00FF00FF00FF00FF;
    digits = (digits * (100 << 16 | 1)) >> 16 & 0x0000FFFF0000FFFF;
    return (digits * (std::uint64_t{10000} << 32 | 1)) >> 32;
  };
  const auto digits_at = [&](std::size_t first) {
    return load_word(field.data() + first) ^ ('0' * kEachByte);
  };
  std::size_t done = (field.size() - 1) % 8 + 1;
  std::uint64_t value = value_of(digits_at(0) << (64 - 8 * done));
  for (; done < field.size(); done += 8) value = value * 100'000'000 + value_of(digits_at(done));
  return (flaws & (0x80 * kEachByte)) == 0 && value < kTargetBit ? value : kNoVertex;
}

/// Splits a plain row into `fields`, and returns where the next starts; null if the row is not plain, or
/// does not end before `limit`.
[[gnu::always_inline]] inline const char* split_plain_row(const char* row, const char* limit, char separator,
                                                          Span<std::string_view> fields) {
  const bool by_blanks = separator == ' ';
  const char other_separator = by_blanks ? '\t' : separator;
  if (row >= limit || !(is_digit(*row) || is_letter(*row))) return nullptr;
  std::uint32_t stops = stops_in(row, separator, ' ');
  const char* start = row;
  for (std::size_t column = 0;; stops &= stops - 1) {
    while (stops == 0) {
      if ((row += kStopBytes) >= limit) return nullptr;
      stops = stops_in(row, separator, ' ');
    }
    const char* stop = row + __builtin_ctz(stops);
    // Blanks and both kinds of quote sort before the bracket.
    if (stop == start ? by_blanks : *start < '(' || stop[-1] == ' ') return nullptr;
    fields[column] = {start, static_cast<std::size_t>(stop - start)};
    if (++column == fields.size()) {
      if (*stop == '\n') return stop + 1;
      if (by_blanks && is_blank(*stop)) ++stop;
      return !is_line_end(*stop) ? nullptr : stop + (*stop == '\r' && stop[1] == '\n' ? 2 : 1);
    }
    if (*stop != separator && *stop != other_separator) return nullptr;
    start = stop + 1;
  }
}

template <class Take>
void RecordReader::take_plain_rows(Span<std::string_view> fields, const Take& take) {
  constexpr std::size_t kMarginBytes = 2 * kStopBytes;
  const char* const first = text_.data();
  const std::size_t last = text_.size() - std::min(text_.size(), kMarginBytes);
  const char separator = dialect_.separator;
  std::size_t position = position_;
  for (line_ = next_line_;; ++line_) {
    const char* limit = first + std::min(last, position + kMostNameBytes - kMarginBytes);
    const char* next = split_plain_row(first + position, limit, separator, fields);
    if (next == nullptr || !take()) break;
    position = static_cast<std::size_t>(next - first);
  }
  position_ = position;
  next_line_ = line_;
}

}  // namespace residua

#pragma once

#ifdef __SSE2__
#include <emmintrin.h>
#endif

#include <algorithm>
#include <array>
#include <cstdint>
#include <cstring>
#include <string_view>

#include "graph/vertex_names.hpp"
#include "io/text/records.hpp"
#include "io/text/strings.hpp"

// The quick ways through a table.
namespace residua {

inline constexpr std::size_t kStopBytes = 32;
/// The quick ways read ahead, so they leave the last bytes of a text alone.
inline constexpr std::size_t kMarginBytes = 2 * kStopBytes;

/// A bit for each of `kStopBytes` bytes that passes a test, which is written as for one signed byte.
template <class Test>
[[gnu::always_inline]] inline std::uint32_t bytes_that(const char* bytes, const Test& test) {
  std::uint32_t hits = 0;
#ifdef __SSE2__
  using Bytes = signed char __attribute__((vector_size(16)));
  std::array<Bytes, 2> halves;
  std::memcpy(halves.data(), bytes, kStopBytes);
  const auto bits_of = [&](Bytes half) {
    return static_cast<std::uint32_t>(_mm_movemask_epi8(reinterpret_cast<__m128i>(test(half))));
  };
  hits = bits_of(halves[0]) | bits_of(halves[1]) << 16;
#else
  for (std::size_t index = 0; index < kStopBytes; ++index)
    hits |= static_cast<std::uint32_t>(test(static_cast<signed char>(bytes[index]))) << index;
#endif
  return hits;
}

/// The bytes that are the separator, control characters or not ASCII.
inline std::uint32_t stops_in(const char* bytes, char separator) {
  return bytes_that(bytes, [stop = static_cast<signed char>(separator)](auto byte) {
    return (byte < ' ') | (byte == stop);
  });
}

/// The value of 1 to 19 digits, eight at a time. Any other byte sets the high bit of one in `flaws`.
[[gnu::always_inline]] inline std::uint64_t digits_value(std::string_view field, std::uint64_t& flaws) {
  const auto value_of = [&](std::uint64_t digits) {
    flaws |= (digits + 0x76 * kEachByte) | digits;
    digits = (digits * (10 << 8 | 1)) >> 8 & 0x00FF00FF00FF00FF;
    digits = (digits * (100 << 16 | 1)) >> 16 & 0x0000FFFF0000FFFF;
    return (digits * (std::uint64_t{10000} << 32 | 1)) >> 32;
  };
  const auto digits_at = [&](std::size_t first) {
    return load_word(field.data() + first) ^ ('0' * kEachByte);
  };
  if (field.size() <= 8) return value_of(digits_at(0) << (64 - 8 * field.size()));
  std::size_t done = (field.size() - 1) % 8 + 1;
  std::uint64_t value = value_of(digits_at(0) << (64 - 8 * done));
  for (; done < field.size(); done += 8) value = value * 100'000'000 + value_of(digits_at(done));
  return value;
}

/// Whether a field has from 1 to `most` bytes, and no needless zero leads them.
inline bool is_short_spelling(std::string_view field, std::size_t most) {
  return field.size() - 1 < most && (field[0] != '0' || field.size() == 1);
}

/// The `integer_id` of a plain field, or `kNoVertex`.
inline VertexId plain_integer(std::string_view field) {
  constexpr std::size_t kMostDigits = 19;
  if (!is_short_spelling(field, kMostDigits)) return kNoVertex;
  std::uint64_t flaws = 0;
  const std::uint64_t value = digits_value(field, flaws);
  return (flaws & (0x80 * kEachByte)) == 0 && value < kTargetBit ? value : kNoVertex;
}

/// Where the next row starts, if this one ends at `stop`; otherwise null.
inline const char* after_row(const char* stop, bool by_blanks) {
  if (*stop == '\n') return stop + 1;
  if (by_blanks && is_blank(*stop)) ++stop;
  return !is_line_end(*stop) ? nullptr : stop + (*stop == '\r' && stop[1] == '\n' ? 2 : 1);
}

/// Splits a plain row into `fields`, and returns where the next starts; null if the row is not plain, or
/// does not end before `limit`.
[[gnu::always_inline]] inline const char* split_plain_row(const char* row, const char* limit, char separator,
                                                          Span<std::string_view> fields) {
  const bool by_blanks = separator == ' ';
  const char other_separator = by_blanks ? '\t' : separator;
  if (row >= limit || !(is_digit(*row) || is_letter(*row))) return nullptr;
  std::uint32_t stops = stops_in(row, separator);
  const char* start = row;
  for (std::size_t column = 0;; stops &= stops - 1) {
    while (stops == 0) {
      if ((row += kStopBytes) >= limit) return nullptr;
      stops = stops_in(row, separator);
    }
    const char* stop = row + __builtin_ctz(stops);
    // Blanks and both kinds of quote sort before the bracket.
    if (stop == start ? by_blanks : *start < '(' || stop[-1] == ' ') return nullptr;
    fields[column] = {start, static_cast<std::size_t>(stop - start)};
    if (++column == fields.size()) return after_row(stop, by_blanks);
    if (*stop != separator && *stop != other_separator) return nullptr;
    start = stop + 1;
  }
}

template <class Take>
void RecordReader::take_plain_rows(Span<std::string_view> fields, const Take& take) {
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

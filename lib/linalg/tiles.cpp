#include "linalg/tiles.hpp"

#include <unistd.h>

#include <algorithm>
#include <array>
#include <cstring>
#include <numeric>
#include <thread>
#include <utility>

namespace residua {
namespace {

constexpr int kSlotBits = 32 - Tiles::kWindowBits;
constexpr LocalId kTermsPerSlot = 256;
constexpr std::size_t kLookAhead = 32;

/// A run of slots, whose count is a power of two and divides the first, in one word: the lowest set bit is
/// the count. Finding an entry's slot then takes one random read and no branch.
constexpr std::uint32_t slot_code(std::size_t band, LocalId first, LocalId count) {
  return static_cast<std::uint32_t>(2 * ((band << kSlotBits) + first) + count);
}

constexpr std::uint32_t pick_slot(std::uint32_t code, LocalId column) {
  const std::uint32_t count = code & -code;
  return (code - count) / 2 + (column & (count - 1));
}

struct LongRow {
  LocalId column;  ///< Of the matrix being transposed.
  LocalId length;
};

/// Gives a band's long rows their slots, longest first so that only the first run needs aligning.
void split_long_rows(std::vector<LongRow>& rows, std::size_t band_index, RowBand& band,
                     Buffer<LocalId>& codes) {
  std::sort(rows.begin(), rows.end(), [](LongRow a, LongRow b) { return a.length > b.length; });
  std::uint64_t terms = 0;
  for (const LongRow row : rows) terms += row.length;
  // Rounding up to powers of two, and aligning the first run, take at most four times the slots.
  const std::uint64_t per_slot = std::max<std::uint64_t>(kTermsPerSlot, 4 * terms / Tiles::kMostBandRows + 1);
  for (const LongRow row : rows) {
    if (row.length <= per_slot) break;
    LocalId count = 2;
    while (count * per_slot < row.length) count *= 2;
    const LocalId first = (band.slots + count - 1) / count * count;
    band.split_rows.push_back({pick_slot(codes[row.column], 0) % (LocalId{1} << kSlotBits), first, count});
    codes[row.column] = slot_code(band_index, first, count);
    band.slots = first + count;
  }
}

/// Turns `places` into slot codes, and returns the number of entries in each band.
std::vector<std::uint64_t> assign_slots(const Adjacency& matrix, std::vector<RowBand>& bands,
                                        Buffer<LocalId>& places) {
  Buffer<LocalId> lengths(places.size(), 0);
  const Span<const LocalId> columns = matrix.columns;
  for (std::size_t entry = 0; entry < columns.size(); ++entry) {
    if (entry + kLookAhead < columns.size()) __builtin_prefetch(&lengths[columns[entry + kLookAhead]], 1);
    ++lengths[columns[entry]];
  }
  std::vector<std::uint64_t> sizes(bands.size());
  std::vector<std::vector<LongRow>> long_rows(bands.size());
  for (LocalId column = 0; column < places.size(); ++column) {
    const std::size_t band = places[column] / Tiles::kMostBandRows;
    sizes[band] += lengths[column];
    places[column] = slot_code(band, places[column] % Tiles::kMostBandRows, 1);
    if (lengths[column] > kTermsPerSlot) long_rows[band].push_back({column, lengths[column]});
  }
  for (std::size_t band = 0; band < bands.size(); ++band)
    split_long_rows(long_rows[band], band, bands[band], places);
  return sizes;
}

/// Deals entries to their bands, a batch at a time, so that the random reads of their slots overlap and no
/// loop but the first depends on where the rows end.
class Dealer {
 public:
  Dealer(const Adjacency& matrix, const Buffer<LocalId>& codes, double unit, std::vector<std::uint64_t> next,
         Tiles& tiles)
      : matrix_(matrix), codes_(codes), unit_(unit), next_(std::move(next)), tiles_(tiles) {}

  void add_window(Span<const LocalId> rows) {
    mark_window();
    const std::uint64_t* offsets = matrix_.offsets.data();
    std::size_t queued = 0;
    for (LocalId column = 0; column < rows.size(); ++column) {
      if (column + 16 < rows.size()) {
        __builtin_prefetch(&offsets[rows[column + 16]]);
        __builtin_prefetch(matrix_.columns.data() + offsets[rows[column + 8]]);
      }
      const std::uint64_t end = offsets[rows[column] + 1];
      for (std::uint64_t entry = offsets[rows[column]]; entry < end; entry += kRun) {
        queued += enqueue(entry, end, column, queued);
        if (queued >= kBatch) deal(std::exchange(queued, 0));
      }
    }
    deal(queued);
  }

  void mark_window() {
    for (std::size_t band = 0; band < next_.size(); ++band)
      tiles_.bands[band].window_starts.push_back(next_[band]);
  }

 private:
  static constexpr std::size_t kBatch = 1024;
  static constexpr std::size_t kRun = 16;

  /// Copies a whole run where the matrix has one, and returns how much of it belongs to the row.
  std::size_t enqueue(std::uint64_t entry, std::uint64_t end, LocalId column, std::size_t place) {
    const std::size_t count = std::min<std::uint64_t>(kRun, end - entry);
    if (entry + kRun <= matrix_.columns.size()) {
      std::memcpy(&slots_[place], &matrix_.columns[entry], kRun * sizeof(LocalId));
    } else {
      std::copy_n(&matrix_.columns[entry], count, &slots_[place]);
    }
    std::fill_n(&columns_[place], kRun, static_cast<std::uint16_t>(column));
    if (!matrix_.weights.empty()) std::copy_n(&matrix_.weights[entry], count, &weights_[place]);
    return count;
  }

  void deal(std::size_t count) {
    const LocalId* codes = codes_.data();
    for (std::size_t item = 0; item < count; ++item) slots_[item] = codes[slots_[item]];
    std::uint64_t* next = next_.data();
    std::uint32_t* entries = tiles_.entries.data();
    double* weights = tiles_.weights.empty() ? nullptr : tiles_.weights.data();
    for (std::size_t item = 0; item < count; ++item) {
      const std::uint32_t slot = pick_slot(slots_[item], columns_[item]);
      const std::uint64_t place = next[slot >> kSlotBits]++;
      entries[place] = slot << Tiles::kWindowBits | columns_[item];
      if (weights != nullptr) weights[place] = weights_[item] / unit_;
    }
  }

  const Adjacency& matrix_;
  const Buffer<LocalId>& codes_;
  double unit_;
  std::vector<std::uint64_t> next_;
  Tiles& tiles_;
  std::array<std::uint32_t, kBatch + kRun> slots_{};  ///< The matrix's columns, and then their slot codes.
  std::array<std::uint16_t, kBatch + kRun> columns_{};
  std::array<double, kBatch + kRun> weights_{};
};

}  // namespace

Tiles transposed_tiles(const Adjacency& matrix, const std::vector<LocalId>& band_rows, Buffer<LocalId> places,
                       const std::vector<Span<const LocalId>>& column_groups, double unit) {
  static_cast<void>(narrow<std::int32_t>(band_rows.size() << kSlotBits));
  Tiles tiles{{},
              Buffer<std::uint32_t>(matrix.columns.size() + Tiles::kSpareEntries),
              Buffer<double>(matrix.weights.size())};
  std::fill_n(tiles.entries.rbegin(), Tiles::kSpareEntries, 0);
  for (const LocalId rows : band_rows) tiles.bands.push_back({rows, rows, {}, {}});
  std::vector<std::uint64_t> starts = assign_slots(matrix, tiles.bands, places);
  std::exclusive_scan(starts.begin(), starts.end(), starts.begin(), std::uint64_t{0});
  Dealer dealer(matrix, places, unit, std::move(starts), tiles);
  for (const Span<const LocalId> rows : column_groups) {
    for (std::size_t first = 0; first < rows.size(); first += Tiles::kWindowColumns) {
      dealer.add_window(
          rows.subspan(first, std::min<std::size_t>(Tiles::kWindowColumns, rows.size() - first)));
    }
  }
  dealer.mark_window();
  return tiles;
}

// Each band streams the whole vector, so it should be long enough to use each cache line of it several times.
LocalId band_rows_for(Banding banding, double order, double mean_degree, int ranks) {
  if (banding.rows > 0) return banding.rows;
  constexpr double kLineBytes = 64;
  const auto row_bytes = static_cast<double>(banding.row_bytes);
  const double bytes_per_use = order * row_bytes * row_bytes / (kLineBytes * std::max(mean_degree, 1.0));
  const auto cache_bytes = [](int level) {
    return std::max(static_cast<double>(sysconf(level)), 512.0 * 1024);
  };
  // The sums get part of a cache, and the vector streams through the rest. Other programs have a claim on the
  // shared one too, and sums that spill from it halve the speed.
  const double sharing = std::clamp(std::thread::hardware_concurrency(), 1U, static_cast<unsigned>(ranks));
  const double near = cache_bytes(_SC_LEVEL2_CACHE_SIZE) / 2;
  const double far =
      std::clamp(cache_bytes(_SC_LEVEL3_CACHE_SIZE) / sharing / 3, 1.0 * (1 << 20), 8.0 * (1 << 20));
  const double bytes = 2 * bytes_per_use <= near ? near : std::min(8 * bytes_per_use, far);
  return static_cast<LocalId>(std::min<double>(bytes / row_bytes, Tiles::kMostBandRows));
}

}  // namespace residua

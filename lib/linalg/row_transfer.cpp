#include "linalg/row_transfer.hpp"

#include <hwy/contrib/sort/vqsort.h>

#include <Teuchos_DefaultMpiComm.hpp>
#include <Tpetra_Distributor.hpp>
#include <algorithm>
#include <cstring>

namespace residua {
namespace {

// Half a megabyte at the usual row size: long enough to hide a network's latency.
constexpr std::size_t kRowsPerMessage = 16384;

template <std::size_t kRowBytes>
void pack(const char* panel, Span<const LocalId> rows, std::size_t row_bytes, char* packed) {
  if constexpr (kRowBytes > 4) {
    if (row_bytes < kRowBytes) return pack<kRowBytes / 2>(panel, rows, row_bytes, packed);
  }
  for (const LocalId row : rows) {
    __builtin_prefetch(panel + row * kRowBytes + 2048);
    std::memcpy(packed, panel + row * kRowBytes, kRowBytes);
    packed += kRowBytes;
  }
}

/// Sorts each destination's rows, and returns where in its group each item went.
Buffer<LocalId> sort_groups(Buffer<LocalId>& rows, const std::vector<std::uint64_t>& starts) {
  Buffer<LocalId> places(rows.size());
  Buffer<std::uint64_t> keys;
  const hwy::Sorter sorter;
  for (std::size_t rank = 0; rank + 1 < starts.size(); ++rank) {
    const std::size_t first = starts[rank];
    keys.resize(starts[rank + 1] - first);
    for (std::size_t item = 0; item < keys.size(); ++item)
      keys[item] = std::uint64_t{rows[first + item]} << 32 | item;
    sorter(keys.data(), keys.size(), hwy::SortAscending());
    for (std::size_t place = 0; place < keys.size(); ++place) {
      rows[first + place] = static_cast<LocalId>(keys[place] >> 32);
      places[first + static_cast<LocalId>(keys[place])] = static_cast<LocalId>(place);
    }
  }
  return places;
}

/// The items of one rank's group that travel in a round.
Share piece(const std::vector<std::uint64_t>& starts, std::size_t rank, std::size_t round,
            std::size_t limit) {
  const std::uint64_t first = std::min(starts[rank] + round * limit, starts[rank + 1]);
  return {first, std::min(first + limit, starts[rank + 1])};
}

}  // namespace

struct RowTransfer::Round {
  std::unique_ptr<Tpetra::Distributor> plan;
  std::size_t sent;
  std::size_t received;
};

RowTransfer::RowTransfer(const Communicator& comm, const Exchange& pattern, Buffer<LocalId> rows,
                         Buffer<LocalId>& landing) {
  const auto ranks = static_cast<std::size_t>(comm.size());
  const std::size_t limit = std::clamp<std::size_t>(round_bytes() / kLargestRowBytes, 1, kRowsPerMessage);
  landing.resize(pattern.received());
  pattern.forward(sort_groups(rows, pattern.send_starts()).data(), landing.data());

  std::uint64_t longest = 0;
  for (std::size_t rank = 0; rank < ranks; ++rank) {
    const std::uint64_t count = pattern.send_starts()[rank + 1] - pattern.send_starts()[rank];
    longest = std::max(longest, count);
    if (count > 0) traffic_.partners.push_back(static_cast<int>(rank));
  }
  traffic_.entries = rows.size();
  const std::size_t round_count = (comm.max(longest) + limit - 1) / limit;
  if (round_count == 0) return;

  const auto teuchos_comm = Teuchos::rcp(new Teuchos::MpiComm<int>(comm.handle()));
  std::vector<std::size_t> first_landing_row(round_count * ranks);
  rows_.reserve(rows.size());
  for (std::size_t round = 0; round < round_count; ++round) {
    std::vector<int> destinations;
    const std::size_t landed_before = landing_rows_;
    for (std::size_t rank = 0; rank < ranks; ++rank) {
      const Share out = piece(pattern.send_starts(), rank, round, limit);
      destinations.insert(destinations.end(), out.size(), static_cast<int>(rank));
      rows_.insert(rows_.end(), rows.data() + out.first, rows.data() + out.last);
      first_landing_row[rank * round_count + round] = landing_rows_;
      landing_rows_ += piece(pattern.receive_starts(), rank, round, limit).size();
    }
    rounds_.push_back({std::make_unique<Tpetra::Distributor>(teuchos_comm), destinations.size(),
                       landing_rows_ - landed_before});
    rounds_.back().plan->createFromSends(Teuchos::arrayViewFromVector(destinations));
  }
  const auto divisor = static_cast<LocalId>(limit);
  for (std::size_t rank = 0; rank < ranks; ++rank) {
    for (std::size_t item = pattern.receive_starts()[rank]; item < pattern.receive_starts()[rank + 1];
         ++item) {
      const LocalId place = landing[item];
      landing[item] =
          narrow<LocalId>(first_landing_row[rank * round_count + place / divisor] + place % divisor);
    }
  }
}

RowTransfer::RowTransfer(RowTransfer&& other) noexcept = default;
RowTransfer& RowTransfer::operator=(RowTransfer&& other) noexcept = default;
RowTransfer::~RowTransfer() = default;

void RowTransfer::run(const void* panel, void* landing_area, std::size_t row_bytes) const {
  const LocalId* rows = rows_.data();
  auto* landing = static_cast<char*>(landing_area);
  for (const Round& round : rounds_) {
    const std::size_t sent_bytes = round.sent * row_bytes;
    const std::size_t received_bytes = round.received * row_bytes;
    packed_.resize(std::max(packed_.size(), sent_bytes));
    pack<kLargestRowBytes>(static_cast<const char*>(panel), {rows, round.sent}, row_bytes, packed_.data());
    round.plan->doPostsAndWaits<char>(
        Teuchos::arrayView<const char>(packed_.data(), narrow<Teuchos::Ordinal>(sent_bytes)), row_bytes,
        Teuchos::arrayView(landing, narrow<Teuchos::Ordinal>(received_bytes)));
    rows += round.sent;
    landing += received_bytes;
  }
}

}  // namespace residua

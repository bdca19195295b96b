#include "linalg/row_transfer.hpp"

#include <hwy/contrib/sort/vqsort.h>

#include <Teuchos_DefaultMpiComm.hpp>
#include <Tpetra_Distributor.hpp>
#include <algorithm>
#include <numeric>

#include "graph/halo.hpp"

namespace residua {
namespace {

// Half a megabyte at the usual row size: long enough to hide a network's latency.
constexpr std::size_t kRowsPerMessage = 16384;
constexpr std::size_t kLargestRowBytes = 128;

/// Sorts each rank's group of rows, and returns where in its group each item went.
Buffer<LocalId> sort_groups(Buffer<LocalId>& rows, const std::vector<std::uint64_t>& starts) {
  Buffer<LocalId> places(rows.size());
  Buffer<std::uint64_t> keys;
  const hwy::Sorter sorter;
  for (std::size_t rank = 0; rank + 1 < starts.size(); ++rank) {
    const std::size_t first = starts[rank];
    keys.resize(starts[rank + 1] - first);
    for (LocalId item = 0; item < keys.size(); ++item) keys[item] = pack_entry(rows[first + item], item);
    sorter(keys.data(), keys.size(), hwy::SortAscending());
    for (LocalId place = 0; place < keys.size(); ++place) {
      rows[first + place] = static_cast<LocalId>(keys[place] >> 32);
      places[first + static_cast<LocalId>(keys[place])] = place;
    }
  }
  return places;
}

Traffic traffic_of(const std::vector<std::uint64_t>& starts) {
  Traffic traffic{starts.back(), {}};
  for (std::size_t rank = 0; rank + 1 < starts.size(); ++rank) {
    if (starts[rank + 1] > starts[rank]) traffic.partners.push_back(static_cast<int>(rank));
  }
  return traffic;
}

/// The items of one rank's group that travel in a round.
Share piece(const std::vector<std::uint64_t>& starts, int rank, std::size_t round, std::size_t rounds) {
  const std::uint64_t first = starts[static_cast<std::size_t>(rank)];
  const Share share =
      even_share(starts[static_cast<std::size_t>(rank) + 1] - first, narrow<int>(round), narrow<int>(rounds));
  return {first + share.first, first + share.last};
}

/// Newer releases of Tpetra take no other kind of array.
template <class Byte>
Kokkos::View<Byte*, Kokkos::HostSpace> view(Byte* rows, std::size_t count, std::size_t row_bytes) {
  return Kokkos::View<Byte*, Kokkos::HostSpace>(rows, count * row_bytes);
}

}  // namespace

struct RowTransfer::Plan {
  std::unique_ptr<Tpetra::Distributor> distributor;
};

RowTransfer::RowTransfer(const Block& block, const RemoteVertices& remote, Span<const LocalId> row_of,
                         LocalId most_stage_rows) {
  const Communicator& comm = block.comm;
  const Exchange requests(comm, remote.count_by_rank);
  from_holders_ = traffic_of(requests.receive_starts());
  to_holders_ = traffic_of(requests.send_starts());
  // Each partner's part of a stage may be rounded up by one row.
  stages_ = comm.max(
      divide_up(remote.ids.size(),
                most_stage_rows - std::min<std::size_t>(to_holders_.partners.size(), most_stage_rows / 2)));
  if (stages_ == 0) return;
  const std::size_t message_rows =
      std::clamp<std::size_t>(round_bytes() / kLargestRowBytes, 1, kRowsPerMessage);
  const std::uint64_t longest =
      comm.max(*std::max_element(remote.count_by_rank.begin(), remote.count_by_rank.end()));
  rounds_per_stage_ = divide_up(longest, stages_ * message_rows);

  Buffer<LocalId> requested = locate_requests(requests, remote.ids, block.held);
  for (LocalId& vertex : requested) vertex = row_of[vertex];
  numbers_.resize(remote.ids.size());
  requests.backward(sort_groups(requested, requests.receive_starts()).data(), numbers_.data());
  plan_rounds(comm, requests, requested);
}

// On entry, each of `numbers_` is a place within its holder's group.
void RowTransfer::plan_rounds(const Communicator& comm, const Exchange& requests,
                              const Buffer<LocalId>& requested) {
  const auto teuchos_comm = Teuchos::rcp(new Teuchos::MpiComm<int>(comm.handle()));
  const std::size_t rounds = stages_ * rounds_per_stage_;
  Buffer<LocalId> number_at(numbers_.size());
  held_rows_.reserve(requested.size());
  for (std::size_t round = 0; round < rounds; ++round) {
    LocalId next = remote_starts_.back();
    for (const int rank : to_holders_.partners) {
      const Share in = piece(requests.send_starts(), rank, round, rounds);
      std::iota(number_at.data() + in.first, number_at.data() + in.last, next);
      next += static_cast<LocalId>(in.size());
    }
    remote_starts_.push_back(next);
    std::vector<int> destinations;
    for (const int rank : from_holders_.partners) {
      const Share out = piece(requests.receive_starts(), rank, round, rounds);
      destinations.insert(destinations.end(), out.size(), rank);
      held_rows_.insert(held_rows_.end(), requested.data() + out.first, requested.data() + out.last);
    }
    held_starts_.push_back(held_rows_.size());
    plans_.push_back({std::make_unique<Tpetra::Distributor>(teuchos_comm)});
    plans_.back().distributor->createFromSends(Teuchos::arrayViewFromVector(destinations));
  }
  for (const int rank : to_holders_.partners) {
    const Share group = piece(requests.send_starts(), rank, 0, 1);
    for (std::size_t item = group.first; item < group.last; ++item)
      numbers_[item] = number_at[group.first + numbers_[item]];
  }
}

RowTransfer::RowTransfer(RowTransfer&& other) noexcept = default;
RowTransfer& RowTransfer::operator=(RowTransfer&& other) noexcept = default;
RowTransfer::~RowTransfer() = default;

Span<const LocalId> RowTransfer::held_rows(std::size_t round) const {
  return {held_rows_.data() + held_starts_[round], held_starts_[round + 1] - held_starts_[round]};
}

void RowTransfer::from_holders(std::size_t round, const void* held, void* remote,
                               std::size_t row_bytes) const {
  plans_[round].distributor->doPostsAndWaits(
      view(static_cast<const char*>(held), held_rows(round).size(), row_bytes), row_bytes,
      view(static_cast<char*>(remote), first_remote(round + 1) - first_remote(round), row_bytes));
}

void RowTransfer::to_holders(std::size_t round, const void* remote, void* held, std::size_t row_bytes) const {
  plans_[round].distributor->doReversePostsAndWaits(
      view(static_cast<const char*>(remote), first_remote(round + 1) - first_remote(round), row_bytes),
      row_bytes, view(static_cast<char*>(held), held_rows(round).size(), row_bytes));
}

}  // namespace residua

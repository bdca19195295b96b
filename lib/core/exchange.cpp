#include "core/exchange.hpp"

#include <algorithm>
#include <numeric>

namespace residua {
namespace {

constexpr std::size_t kLargestRoundBytes = std::size_t{1} << 30;
constexpr int kExchangeTag = 7301;

std::size_t& round_bytes_setting() {
  static std::size_t bytes = std::size_t{256} << 20;
  return bytes;
}

std::vector<std::uint64_t> starts_of(const std::vector<std::uint64_t>& counts) {
  std::vector<std::uint64_t> starts(counts.size() + 1);
  std::partial_sum(counts.begin(), counts.end(), starts.begin() + 1);
  return starts;
}

}  // namespace

std::size_t round_bytes() { return round_bytes_setting(); }

void set_round_bytes(std::size_t bytes) {
  round_bytes_setting() = std::clamp<std::size_t>(bytes, 1, kLargestRoundBytes);
}

Exchange::Exchange(const Communicator& comm, const std::vector<std::uint64_t>& send_counts)
    : comm_(comm), send_starts_(starts_of(send_counts)) {
  std::vector<std::uint64_t> receive_counts(send_counts.size());
  MPI_Alltoall(send_counts.data(), 1, MPI_UINT64_T, receive_counts.data(), 1, MPI_UINT64_T, comm_.handle());
  receive_starts_ = starts_of(receive_counts);
}

// Both ends of a pair know how much passes between them, so they need not agree on the rounds with the rest.
void Exchange::move(const void* from, const std::vector<std::uint64_t>& from_starts, void* to,
                    const std::vector<std::uint64_t>& to_starts, std::size_t item_bytes) const {
  const std::size_t limit = round_bytes();
  std::vector<MPI_Request> requests;
  for (std::size_t done = 0; done == 0 || !requests.empty(); done += limit) {
    const auto piece = [&](const std::vector<std::uint64_t>& starts, int rank) {
      const auto index = static_cast<std::size_t>(rank);
      const std::size_t last = starts[index + 1] * item_bytes;
      const std::size_t first = std::min(starts[index] * item_bytes + done, last);
      return Share{first, std::min(first + limit, last)};
    };
    requests.clear();
    for (int step = 0; step < comm_.size(); ++step) {
      const int rank = (comm_.rank() + step) % comm_.size();
      const Share in = piece(to_starts, rank);
      const Share out = piece(from_starts, rank);
      if (in.size() > 0) {
        MPI_Irecv(static_cast<char*>(to) + in.first, static_cast<int>(in.size()), MPI_BYTE, rank,
                  kExchangeTag, comm_.handle(), &requests.emplace_back());
      }
      if (out.size() > 0) {
        MPI_Isend(static_cast<const char*>(from) + out.first, static_cast<int>(out.size()), MPI_BYTE, rank,
                  kExchangeTag, comm_.handle(), &requests.emplace_back());
      }
    }
    MPI_Waitall(static_cast<int>(requests.size()), requests.data(), MPI_STATUSES_IGNORE);
  }
}

}  // namespace residua

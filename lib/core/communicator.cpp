#include "core/communicator.hpp"

#include "core/ids.hpp"

namespace residua {

Communicator::Communicator(MPI_Comm handle) : handle_(handle) {
  MPI_Comm_rank(handle_, &rank_);
  MPI_Comm_size(handle_, &size_);
}

void Communicator::barrier() const { MPI_Barrier(handle_); }

std::uint64_t Communicator::sum_before(std::uint64_t value) const {
  std::uint64_t through = 0;
  MPI_Scan(&value, &through, 1, MPI_UINT64_T, MPI_SUM, handle_);
  return through - value;
}

void Communicator::reduce_in_place(void* values, std::size_t count, MPI_Datatype type,
                                   MPI_Op operation) const {
  if (size_ > 1) MPI_Allreduce(MPI_IN_PLACE, values, narrow<int>(count), type, operation, handle_);
}

void Communicator::broadcast_bytes(void* bytes, std::size_t count, int root) const {
  if (size_ > 1) MPI_Bcast(bytes, narrow<int>(count), MPI_BYTE, root, handle_);
}

void Communicator::gather_bytes(const void* mine, std::size_t count, void* all) const {
  const int my_count = narrow<int>(count);
  std::vector<int> counts(static_cast<std::size_t>(size_));
  MPI_Allgather(&my_count, 1, MPI_INT, counts.data(), 1, MPI_INT, handle_);
  std::vector<int> starts;
  std::int64_t total = 0;
  for (const int each : counts) {
    starts.push_back(narrow<int>(total));
    total += each;
  }
  MPI_Allgatherv(mine, my_count, MPI_BYTE, all, counts.data(), starts.data(), MPI_BYTE, handle_);
}

Share even_share(std::uint64_t total, int part, int parts) {
  const auto boundary = [&](int index) {
    return static_cast<std::uint64_t>(static_cast<__uint128_t>(total) * static_cast<unsigned>(index) /
                                      static_cast<unsigned>(parts));
  };
  return {boundary(part), boundary(part + 1)};
}

}  // namespace residua

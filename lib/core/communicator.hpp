#pragma once

#include <mpi.h>

#include <cstddef>
#include <cstdint>
#include <string>
#include <type_traits>
#include <vector>

#include "core/span.hpp"

namespace residua {

/// The ranks of a job, and the small collectives among them. It does not own the MPI communicator. Every
/// method but the accessors is collective.
class Communicator {
 public:
  explicit Communicator(MPI_Comm handle);

  [[nodiscard]] MPI_Comm handle() const { return handle_; }
  [[nodiscard]] int rank() const { return rank_; }
  [[nodiscard]] int size() const { return size_; }
  [[nodiscard]] bool is_root() const { return rank_ == 0; }

  void barrier() const;

  template <class T>
  [[nodiscard]] T sum(T value) const {
    return reduce(value, MPI_SUM);
  }
  template <class T>
  [[nodiscard]] T min(T value) const {
    return reduce(value, MPI_MIN);
  }
  template <class T>
  [[nodiscard]] T max(T value) const {
    return reduce(value, MPI_MAX);
  }
  [[nodiscard]] bool any(bool value) const { return max(value ? 1 : 0) != 0; }

  /// Replaces each element by its sum over the ranks.
  template <class Container>
  void sum_each(Container& values) const {
    reduce_in_place(values.data(), values.size(), datatype<std::decay_t<decltype(*values.data())>>(),
                    MPI_SUM);
  }

  /// The sum of `value` over the ranks before this one.
  [[nodiscard]] std::uint64_t sum_before(std::uint64_t value) const;

  /// Gives every rank the value that `root` holds. Vectors and strings take the root's length.
  template <class T>
  void broadcast(T& value, int root = 0) const {
    if constexpr (std::is_trivially_copyable_v<T>) {
      broadcast_bytes(&value, sizeof(T), root);
    } else {
      static_assert(std::is_trivially_copyable_v<typename T::value_type>);
      std::uint64_t length = value.size();
      broadcast(length, root);
      value.resize(length);
      broadcast_bytes(value.data(), length * sizeof(typename T::value_type), root);
    }
  }

  /// Every rank's items, in rank order, on every rank. Only for lists that do not grow with the graph.
  template <class Container, class T = std::decay_t<decltype(*std::declval<const Container&>().data())>>
  [[nodiscard]] std::vector<T> gather_all(const Container& items) const {
    static_assert(std::is_trivially_copyable_v<T>);
    std::vector<T> all(sum<std::uint64_t>(items.size()));
    gather_bytes(items.data(), items.size() * sizeof(T), all.data());
    return all;
  }

 private:
  template <class T>
  static MPI_Datatype datatype() {
    static_assert(std::is_same_v<T, double> || (std::is_integral_v<T> && sizeof(T) >= 4));
    if constexpr (std::is_same_v<T, double>) return MPI_DOUBLE;
    if constexpr (sizeof(T) == 8) return std::is_signed_v<T> ? MPI_INT64_T : MPI_UINT64_T;
    return std::is_signed_v<T> ? MPI_INT32_T : MPI_UINT32_T;
  }

  template <class T>
  [[nodiscard]] T reduce(T value, MPI_Op operation) const {
    reduce_in_place(&value, 1, datatype<T>(), operation);
    return value;
  }

  void reduce_in_place(void* values, std::size_t count, MPI_Datatype type, MPI_Op operation) const;
  void broadcast_bytes(void* bytes, std::size_t count, int root) const;
  void gather_bytes(const void* mine, std::size_t count, void* all) const;

  MPI_Comm handle_;
  int rank_ = 0;
  int size_ = 1;
};

/// The items [first, last) that fall to one rank when a sequence is split evenly.
struct Share {
  std::uint64_t first = 0;
  std::uint64_t last = 0;
  [[nodiscard]] std::uint64_t size() const { return last - first; }
};

Share even_share(std::uint64_t total, int part, int parts);
inline Share even_share(std::uint64_t total, const Communicator& comm) {
  return even_share(total, comm.rank(), comm.size());
}

}  // namespace residua

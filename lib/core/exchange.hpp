#pragma once

#include <cstddef>
#include <cstdint>
#include <type_traits>
#include <utility>
#include <vector>

#include "core/buffer.hpp"
#include "core/communicator.hpp"
#include "core/span.hpp"

namespace residua {

/// The most bytes that one message or one HDF5 call moves; more take several rounds. It keeps counts within
/// MPI's 32 bits. Tests lower it, to the same value on every rank, to drive many rounds.
std::size_t round_bytes();
void set_round_bytes(std::size_t bytes);

/// An all-to-all pattern between arrays that are grouped by rank. It can carry any number of arrays out and
/// back. All but the accessors are collective.
class Exchange {
 public:
  /// This rank sends `send_counts[r]` items to rank r.
  Exchange(const Communicator& comm, const std::vector<std::uint64_t>& send_counts);

  [[nodiscard]] std::size_t sent() const { return send_starts_.back(); }
  [[nodiscard]] std::size_t received() const { return receive_starts_.back(); }

  /// Where each rank's items start in the sent and the received array; one more entry ends the last.
  [[nodiscard]] const std::vector<std::uint64_t>& send_starts() const { return send_starts_; }
  [[nodiscard]] const std::vector<std::uint64_t>& receive_starts() const { return receive_starts_; }

  /// Moves `sent()` items of `width` elements into room for `received()`.
  template <class T>
  void forward(const T* items, T* arrivals, std::size_t width = 1) const {
    static_assert(std::is_trivially_copyable_v<T>);
    move(items, send_starts_, arrivals, receive_starts_, width * sizeof(T));
  }

  /// Moves one reply for each of the `received()` items into room for `sent()`.
  template <class T>
  void backward(const T* replies, T* answers, std::size_t width = 1) const {
    static_assert(std::is_trivially_copyable_v<T>);
    move(replies, receive_starts_, answers, send_starts_, width * sizeof(T));
  }

 private:
  void move(const void* from, const std::vector<std::uint64_t>& from_starts, void* to,
            const std::vector<std::uint64_t>& to_starts, std::size_t item_bytes) const;

  Communicator comm_;
  std::vector<std::uint64_t> send_starts_;
  std::vector<std::uint64_t> receive_starts_;
};

/// Sends items that are in any order to the ranks they belong on, and brings replies back in that order.
/// Items arrive grouped by sender, in the sender's order. All but the accessors are collective.
class Router {
 public:
  /// Item i of `count` goes to rank `destination(i)`.
  template <class Destination>
  Router(const Communicator& comm, std::size_t count, const Destination& destination)
      : ranks_(comm.size() > 1 ? count : 0), exchange_(comm, record(comm, count, destination)) {}

  [[nodiscard]] std::size_t sent() const { return exchange_.sent(); }
  [[nodiscard]] std::size_t received() const { return exchange_.received(); }
  [[nodiscard]] const std::vector<std::uint64_t>& receive_starts() const {
    return exchange_.receive_starts();
  }

  /// Sends `value(e)` for each element e; an item has `width` consecutive elements.
  template <class Value, class T = std::decay_t<decltype(std::declval<Value>()(0))>>
  [[nodiscard]] Buffer<T> send_each(const Value& value, std::size_t width = 1) const {
    Buffer<T> grouped(sent() * width);
    if (is_alone()) {
      for (std::size_t element = 0; element < grouped.size(); ++element) grouped[element] = value(element);
      return grouped;
    }
    for_each_slot(width, [&](std::size_t element, std::size_t slot) { grouped[slot] = value(element); });
    Buffer<T> arrivals(received() * width);
    exchange_.forward(grouped.data(), arrivals.data(), width);
    return arrivals;
  }

  /// `items` holds `width` elements for each item.
  template <class Container>
  [[nodiscard]] auto send(const Container& items, std::size_t width = 1) const {
    return send_each([&](std::size_t element) { return items.data()[element]; }, width);
  }

  /// `replies` holds `width` elements for each item received.
  template <class Container, class T = std::decay_t<decltype(*std::declval<const Container&>().data())>>
  [[nodiscard]] Buffer<T> reply(const Container& replies, std::size_t width = 1) const {
    if (is_alone()) return Buffer<T>(replies.data(), replies.data() + sent() * width);
    Buffer<T> grouped(sent() * width);
    exchange_.backward(replies.data(), grouped.data(), width);
    Buffer<T> answers(grouped.size());
    for_each_slot(width, [&](std::size_t element, std::size_t slot) { answers[element] = grouped[slot]; });
    return answers;
  }

 private:
  /// On one rank nothing moves, and no destination is asked for.
  [[nodiscard]] bool is_alone() const { return exchange_.send_starts().size() == 2; }

  template <class Destination>
  std::vector<std::uint64_t> record(const Communicator& comm, std::size_t count,
                                    const Destination& destination) {
    if (comm.size() == 1) return {count};
    std::vector<std::uint64_t> counts(static_cast<std::size_t>(comm.size()));
    for (std::size_t item = 0; item < ranks_.size(); ++item) {
      ranks_[item] = static_cast<std::uint32_t>(destination(item));
      ++counts[ranks_[item]];
    }
    return counts;
  }

  template <class Visit>
  void for_each_slot(std::size_t width, const Visit& visit) const {
    std::vector<std::uint64_t> next = exchange_.send_starts();
    for (std::size_t item = 0; item < ranks_.size(); ++item) {
      const std::size_t slot = next[ranks_[item]]++;
      for (std::size_t part = 0; part < width; ++part) visit(item * width + part, slot * width + part);
    }
  }

  Buffer<std::uint32_t> ranks_;
  Exchange exchange_;
};

}  // namespace residua

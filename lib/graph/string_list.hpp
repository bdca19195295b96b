#pragma once

#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "core/buffer.hpp"
#include "core/exchange.hpp"

namespace residua {

/// Many strings in two arrays, with no allocation for each.
struct StringList {
  Buffer<char> bytes;
  Buffer<std::uint64_t> ends;  ///< Where each string ends in `bytes`, and the next starts.

  [[nodiscard]] std::size_t size() const { return ends.size(); }
  std::string_view operator[](std::size_t index) const {
    const std::uint64_t start = index == 0 ? 0 : ends[index - 1];
    return {bytes.data() + start, ends[index] - start};
  }

  void push_back(std::string_view text);
  void clear();

  static StringList of(const std::vector<std::string>& strings);
  [[nodiscard]] std::vector<std::string> strings() const;
};

/// Collective. `Router::send` and `Router::reply` for strings.
StringList send_strings(const Communicator& comm, const Router& router, const StringList& items);
StringList reply_strings(const Communicator& comm, const Router& router, const StringList& replies);

/// Collective. Every rank's strings, in rank order, on every rank. Not for lists that grow with the graph.
StringList gather_strings(const Communicator& comm, const StringList& mine);

}  // namespace residua

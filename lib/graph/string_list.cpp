#include "graph/string_list.hpp"

#include <algorithm>
#include <numeric>

namespace residua {
namespace {

Buffer<std::uint64_t> lengths_of(const StringList& list) {
  Buffer<std::uint64_t> lengths(list.size());
  std::adjacent_difference(list.ends.begin(), list.ends.end(), lengths.begin());
  return lengths;
}

Buffer<std::uint64_t> ends_of(Buffer<std::uint64_t> lengths) {
  std::partial_sum(lengths.begin(), lengths.end(), lengths.begin());
  return lengths;
}

/// The rank that each of a router's items goes to.
Buffer<std::uint32_t> destinations(const Communicator& comm, const Router& router) {
  return router.reply(Buffer<std::uint32_t>(router.received(), static_cast<std::uint32_t>(comm.rank())));
}

/// How many bytes of strings with these lengths belong to each rank.
std::vector<std::uint64_t> bytes_by_rank(const Communicator& comm, const Buffer<std::uint32_t>& ranks,
                                         const Buffer<std::uint64_t>& lengths) {
  std::vector<std::uint64_t> counts(static_cast<std::size_t>(comm.size()));
  for (std::size_t item = 0; item < ranks.size(); ++item) counts[ranks[item]] += lengths[item];
  return counts;
}

}  // namespace

void StringList::push_back(std::string_view text) {
  // Growing by hand: with a custom allocator, a vector would copy byte by byte.
  const std::size_t start = ends.empty() ? 0 : ends.back();
  if (start + text.size() > bytes.capacity()) {
    Buffer<char> larger;
    larger.reserve(2 * (start + text.size()));
    larger.resize(start);
    std::copy_n(bytes.data(), start, larger.data());
    bytes.swap(larger);
  }
  bytes.resize(start + text.size());
  std::copy_n(text.data(), text.size(), bytes.data() + start);
  ends.push_back(bytes.size());
}

void StringList::clear() {
  bytes.clear();
  ends.clear();
}

StringList StringList::of(const std::vector<std::string>& strings) {
  StringList list;
  for (const std::string& text : strings) list.push_back(text);
  return list;
}

std::vector<std::string> StringList::strings() const {
  std::vector<std::string> all(size());
  for (std::size_t index = 0; index < size(); ++index) all[index] = (*this)[index];
  return all;
}

StringList send_strings(const Communicator& comm, const Router& router, const StringList& items) {
  const Buffer<std::uint32_t> ranks = destinations(comm, router);
  const Buffer<std::uint64_t> lengths = lengths_of(items);
  const Exchange exchange(comm, bytes_by_rank(comm, ranks, lengths));
  Buffer<char> grouped(exchange.sent());
  std::vector<std::uint64_t> next = exchange.send_starts();
  for (std::size_t item = 0; item < items.size(); ++item) {
    std::copy_n(items[item].data(), lengths[item], grouped.data() + next[ranks[item]]);
    next[ranks[item]] += lengths[item];
  }
  StringList arrivals{Buffer<char>(exchange.received()), ends_of(router.send(lengths))};
  exchange.forward(grouped.data(), arrivals.bytes.data());
  return arrivals;
}

StringList reply_strings(const Communicator& comm, const Router& router, const StringList& replies) {
  const Buffer<std::uint32_t> ranks = destinations(comm, router);
  const Buffer<std::uint64_t> lengths = router.reply(lengths_of(replies));
  const Exchange exchange(comm, bytes_by_rank(comm, ranks, lengths));
  Buffer<char> grouped(exchange.sent());
  exchange.backward(replies.bytes.data(), grouped.data());
  StringList answers;
  std::vector<std::uint64_t> next = exchange.send_starts();
  for (std::size_t item = 0; item < ranks.size(); ++item) {
    answers.push_back({grouped.data() + next[ranks[item]], lengths[item]});
    next[ranks[item]] += lengths[item];
  }
  return answers;
}

StringList gather_strings(const Communicator& comm, const StringList& mine) {
  const std::vector<char> bytes = comm.gather_all(mine.bytes);
  const std::vector<std::uint64_t> lengths = comm.gather_all(lengths_of(mine));
  return {{bytes.begin(), bytes.end()}, ends_of({lengths.begin(), lengths.end()})};
}

}  // namespace residua

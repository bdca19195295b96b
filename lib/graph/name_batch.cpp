#include "graph/name_batch.hpp"

#include <algorithm>
#include <limits>

#include "core/exchange.hpp"

namespace residua {
namespace {

constexpr std::size_t kRecentNames = 1024;
constexpr std::size_t kSlackBytes = 32;

void write_record(VertexId id, std::string_view name, char* bytes) {
  const auto size = static_cast<std::uint16_t>(name.size());
  std::memcpy(bytes, &id, sizeof id);
  std::memcpy(bytes + sizeof id, &size, sizeof size);
  bytes += NameRecord::kHeadBytes;
  if (size < 8 || size > 16) {
    std::memcpy(bytes, name.data(), size);
    return;
  }
  std::memcpy(bytes, name.data(), 8);
  std::memcpy(bytes + size - 8, name.data() + size - 8, 8);
}

[[gnu::noinline]] void enlarge(Buffer<char>& room, std::size_t bytes) {
  // Growing by hand: with a custom allocator, a vector would copy byte by byte.
  Buffer<char> larger(bytes);
  std::copy(room.begin(), room.end(), larger.begin());
  room.swap(larger);
}

}  // namespace

inline char* NameBatch::Parcel::extend(std::size_t bytes) {
  if (used + bytes + kSlackBytes > room.size()) enlarge(room, 2 * (used + bytes + kSlackBytes));
  used += bytes;
  return &room[used - bytes];
}

NameBatch::NameBatch(VertexId hash_mask) : hash_mask_(hash_mask), recent_(kRecentNames) {}

// No store here has an address that waits for the hash. Where the processor may not load ahead of such a
// store, as in many virtual machines, the hashes of successive names would not overlap.
std::size_t NameBatch::add(std::string_view name) {
  if (name.size() > std::numeric_limits<std::uint16_t>::max()) throw std::length_error("a name is too long");
  const VertexId id = kNamedBit | (inline_hash(name, 0) & hash_mask_);
  const Recent& recent = recent_[id % kRecentNames];
  if (recent.id == id && same_name(NameRecord::at(&all_.room[recent.start]).name, name)) return recent.index;

  const std::size_t index = ids_.size();
  const std::size_t start = all_.used;
  write_record(id, name, all_.extend(NameRecord::kHeadBytes + name.size()));
  ids_.push_back(id);
  if (start >> 32 != 0) return index;
  Recent& latest = latest_[index % latest_.size()];
  recent_[latest.id % kRecentNames] = latest;
  latest = {id, static_cast<std::uint32_t>(index), static_cast<std::uint32_t>(start)};
  return index;
}

Span<const char> NameBatch::send_home(const Communicator& comm) {
  const int ranks = comm.size();
  if (ranks == 1) return parcel();
  homes_.resize(ids_.size());
  std::transform(ids_.begin(), ids_.end(), homes_.begin(),
                 [ranks](VertexId id) { return static_cast<std::uint32_t>(home_rank(id, ranks)); });
  by_home_.resize(static_cast<std::size_t>(ranks));
  const char* record = all_.room.data();
  for (const std::uint32_t home : homes_) {
    const auto bytes = static_cast<std::size_t>(NameRecord::at(record).end() - record);
    char* const place = by_home_[home].extend(bytes);
    bytes <= kSlackBytes ? std::memcpy(place, record, kSlackBytes) : std::memcpy(place, record, bytes);
    record += bytes;
  }
  std::vector<std::uint64_t> bytes;
  outbox_.used = inbox_.used = 0;
  for (Parcel& parcel : by_home_) {
    std::copy_n(parcel.room.data(), parcel.used, outbox_.extend(parcel.used));
    bytes.push_back(std::exchange(parcel.used, 0));
  }
  const Exchange exchange(comm, bytes);
  exchange.forward(outbox_.room.data(), inbox_.extend(exchange.received()));
  return inbox_.records();
}

void NameBatch::clear() {
  all_.used = 0;
  ids_.clear();
  latest_ = {};
  std::fill(recent_.begin(), recent_.end(), Recent());
}

}  // namespace residua

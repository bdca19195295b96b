#include "graph/vertex_names.hpp"

#include <fmt/format.h>

#include <charconv>
#include <numeric>
#include <set>

#include "core/error.hpp"

namespace residua {
namespace {

using NamedIds = std::map<std::string, VertexId>;

/// Collective. Integer ids stay where they are, since any rank can spell them.
Router route_home(const Communicator& comm, Span<const VertexId> ids) {
  return {comm, ids.size(), [&](std::size_t item) {
            return is_named(ids[item]) ? home_rank(ids[item], comm.size()) : comm.rank();
          }};
}

/// Collective. All ranks' entries.
NamedIds gather_entries(const Communicator& comm, const NamedIds& mine) {
  StringList names;
  std::vector<VertexId> ids;
  for (const auto& [name, id] : mine) {
    names.push_back(name);
    ids.push_back(id);
  }
  names = gather_strings(comm, names);
  ids = comm.gather_all(ids);
  NamedIds all;
  for (std::size_t entry = 0; entry < ids.size(); ++entry) all.emplace(names[entry], ids[entry]);
  return all;
}

}  // namespace

std::optional<VertexId> integer_id(std::string_view name) {
  if (name.empty() || name[0] > '9' || (name[0] == '0' && name.size() > 1)) return std::nullopt;
  VertexId id = 0;
  const char* end = name.data() + name.size();
  const auto [stop, error] = std::from_chars(name.data(), end, id);
  if (error != std::errc() || stop != end || id >= kTargetBit) return std::nullopt;
  return id;
}

void Renumbering::apply(Span<VertexId> ids) const {
  if (changes.empty()) return;
  for (VertexId& id : ids) {
    if (const auto change = changes.find(id); change != changes.end()) {
      id = change->second;
    } else if (const auto plain = changes.find(without_role(id)); is_target(id) && plain != changes.end()) {
      id = plain->second | kTargetBit;
    }
  }
}

VertexId VertexNames::hashed_id(std::string_view name, std::uint64_t attempt) const {
  return kNamedBit | (hash_name(name, attempt) & hash_mask_);
}

StringList VertexNames::spell_packed(const Communicator& comm, Span<const VertexId> ids) const {
  const Router router = route_home(comm, ids);
  Buffer<VertexId> asked = router.send(ids);
  for (VertexId& id : asked) id = without_role(id);
  const StringList spellings = agree(comm, [&] {
    StringList found;
    for (const VertexId id : asked) {
      if (!is_named(id)) {
        const fmt::format_int digits(id);
        found.push_back({digits.data(), digits.size()});
        continue;
      }
      const std::string_view name = table_.find(id);
      if (name.empty()) throw std::out_of_range(fmt::format("vertex {} has no name", id));
      found.push_back(name);
    }
    return found;
  });
  return reply_strings(comm, router, spellings);
}

std::vector<std::string> VertexNames::spell(const Communicator& comm, Span<const VertexId> ids) const {
  return spell_packed(comm, ids).strings();
}

Buffer<VertexId> VertexNames::find(const Communicator& comm, const StringList& names) const {
  Buffer<VertexId> ids(names.size());
  for (std::size_t item = 0; item < ids.size(); ++item) {
    const auto rehashed = rehashed_.find(names[item]);
    ids[item] = rehashed != rehashed_.end() ? rehashed->second
                                            : integer_id(names[item]).value_or(hashed_id(names[item]));
  }
  const Router router = route_home(comm, ids);
  const StringList asked = send_strings(comm, router, names);
  ids = router.send(ids);
  for (std::size_t item = 0; item < ids.size(); ++item) {
    if (is_named(ids[item]) && (asked[item].empty() || table_.find(ids[item]) != asked[item]))
      ids[item] = kNoVertex;
  }
  return router.reply(ids);
}

// A Router would do, but this is most of the time of reading names in parallel: one pass packs all three
// arrays, into memory that the last round has already touched.
Exchange VertexNames::send_home(const Communicator& comm, const StringList& names, Span<const VertexId> ids) {
  const auto home = [&](std::size_t item) {
    return static_cast<std::size_t>(home_rank(ids[item], comm.size()));
  };
  std::vector<std::uint64_t> next_item(static_cast<std::size_t>(comm.size()));
  std::vector<std::uint64_t> next_byte(next_item.size());
  for (std::size_t item = 0; item < ids.size(); ++item) {
    ++next_item[home(item)];
    next_byte[home(item)] += names[item].size();
  }
  Exchange items(comm, next_item);
  const Exchange bytes(comm, next_byte);
  next_item = items.send_starts();
  next_byte = bytes.send_starts();
  outbox_.resize(items.sent(), bytes.sent());
  inbox_.resize(items.received(), bytes.received());
  for (std::size_t item = 0; item < ids.size(); ++item) {
    const std::string_view name = names[item];
    const std::size_t rank = home(item);
    outbox_.ids[next_item[rank]] = ids[item];
    outbox_.names.ends[next_item[rank]++] = name.size();
    next_byte[rank] += name.copy(outbox_.names.bytes.data() + next_byte[rank], name.size());
  }
  items.forward(outbox_.ids.data(), inbox_.ids.data());
  items.forward(outbox_.names.ends.data(), inbox_.names.ends.data());
  bytes.forward(outbox_.names.bytes.data(), inbox_.names.bytes.data());
  std::partial_sum(inbox_.names.ends.begin(), inbox_.names.ends.end(), inbox_.names.ends.begin());
  return items;
}

void VertexNames::Parcel::resize(std::size_t count, std::size_t bytes) {
  ids.resize(count);
  names.ends.resize(count);
  names.bytes.resize(bytes);
}

// Returns whether any rank met a clash. A provisional id has kTargetBit, which no hashed id has, and is
// unique to its rank.
bool VertexNames::enter(const Communicator& comm, const StringList& names, Buffer<VertexId>& ids) {
  const std::vector<std::size_t> clashing = agree(comm, [&] { return table_.insert_all(ids, names); });
  for (const std::size_t item : clashing) {
    const VertexId serial =
        clashes_.size() * static_cast<VertexId>(comm.size()) + static_cast<VertexId>(comm.rank());
    ids[item] = clashes_.emplace(names[item], kNamedBit | kTargetBit | serial).first->second;
  }
  return comm.any(!clashing.empty());
}

Buffer<VertexId> VertexNames::add(const Communicator& comm, const StringList& names) {
  Buffer<std::uint64_t> hashes(names.size());
  for (std::size_t item = 0; item < hashes.size(); ++item) hashes[item] = hash_name(names[item]);
  return add(comm, names, hashes);
}

Buffer<VertexId> VertexNames::add(const Communicator& comm, const StringList& names,
                                  Span<const std::uint64_t> hashes) {
  Buffer<VertexId> ids(names.size());
  for (std::size_t item = 0; item < ids.size(); ++item) ids[item] = kNamedBit | (hashes[item] & hash_mask_);
  if (comm.size() == 1) {
    enter(comm, names, ids);
    return ids;
  }
  const Exchange exchange = send_home(comm, names, ids);
  if (!enter(comm, inbox_.names, inbox_.ids)) return ids;
  exchange.backward(inbox_.ids.data(), outbox_.ids.data());
  std::vector<std::uint64_t> next = exchange.send_starts();
  for (VertexId& id : ids) id = outbox_.ids[next[static_cast<std::size_t>(home_rank(id, comm.size()))]++];
  return ids;
}

Renumbering VertexNames::settle(const Communicator& comm) {
  inbox_ = Parcel();
  outbox_ = Parcel();
  Renumbering renumbering;
  if (!comm.any(!clashes_.empty())) return renumbering;
  NamedIds rivals(clashes_.begin(), clashes_.end());
  for (const auto& clash : clashes_) {
    const VertexId id = hashed_id(clash.first);
    rivals.emplace(table_.find(id), id);
  }
  rivals = gather_entries(comm, rivals);

  NamedIds waiting;
  std::set<VertexId> kept;
  for (const auto& [name, provisional] : rivals) {
    const VertexId id = hashed_id(name);
    if (kept.insert(id).second) {
      renumbering.changes[provisional] = id;
    } else {
      waiting.emplace(name, provisional);
    }
  }
  rehash(comm, std::move(waiting), renumbering);

  NameTable settled;
  for (std::size_t entry = 0; entry < table_.size(); ++entry) {
    const VertexId id = table_.ids()[entry];
    if (kept.count(id) == 0) settled.insert(id, table_.names()[entry]);
  }
  for (const auto& [name, provisional] : rivals) {
    const VertexId id = renumbering.changes.at(provisional);
    if (home_rank(id, comm.size()) == comm.rank()) settled.insert(id, name);
  }
  table_ = std::move(settled);
  clashes_.clear();
  return renumbering;
}

// All ranks hold the same waiting names, and take the same decisions; only an id's home knows if it is free.
void VertexNames::rehash(const Communicator& comm, NamedIds waiting, Renumbering& renumbering) {
  std::set<VertexId> claimed;
  for (std::uint64_t attempt = 1; !waiting.empty(); ++attempt) {
    std::vector<int> taken;
    for (const auto& entry : waiting) {
      taken.push_back(table_.find(hashed_id(entry.first, attempt)).empty() ? 0 : 1);
    }
    comm.sum_each(taken);
    auto entry = waiting.begin();
    for (const int is_taken : taken) {
      const VertexId id = hashed_id(entry->first, attempt);
      if (is_taken != 0 || !claimed.insert(id).second) {
        ++entry;
        continue;
      }
      renumbering.changes[entry->second] = rehashed_[entry->first] = id;
      entry = waiting.erase(entry);
    }
  }
}

}  // namespace residua

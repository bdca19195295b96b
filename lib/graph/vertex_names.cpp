#include "graph/vertex_names.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <charconv>
#include <set>

#include "core/error.hpp"
#include "graph/name_batch.hpp"

namespace residua {
namespace {

using NamedIds = std::map<std::string, VertexId>;

/// Collective. Integer ids stay where they are, since any rank can spell them.
Router route_named(const Communicator& comm, Span<const VertexId> ids) {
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
  const Router router = route_named(comm, ids);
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
  const Router router = route_named(comm, ids);
  const StringList asked = send_strings(comm, router, names);
  ids = router.send(ids);
  for (std::size_t item = 0; item < ids.size(); ++item) {
    if (is_named(ids[item]) && (asked[item].empty() || table_.find(ids[item]) != asked[item]))
      ids[item] = kNoVertex;
  }
  return router.reply(ids);
}

NameBatch VertexNames::new_batch() const { return NameBatch(hash_mask_); }

// Returns the names that found their ids taken, with provisional ones. Such an id has kTargetBit, which no
// hashed id has, and is unique to its rank.
NamedIds VertexNames::enter(const Communicator& comm, Span<const char> parcel) {
  NamedIds clashing;
  for (const NameRecord& record : table_.insert_all(parcel)) {
    const VertexId serial =
        clashes_.size() * static_cast<VertexId>(comm.size()) + static_cast<VertexId>(comm.rank());
    clashing.insert(*clashes_.emplace(record.name, kNamedBit | kTargetBit | serial).first);
  }
  return clashing;
}

Buffer<VertexId> VertexNames::add(const Communicator& comm, const StringList& names) {
  NameBatch batch = new_batch();
  Buffer<VertexId> ids(names.size());
  agree(comm, [&] {
    for (std::size_t item = 0; item < ids.size(); ++item) ids[item] = batch.add(names[item]);
  });
  const Buffer<VertexId> by_index = add(comm, batch);
  for (VertexId& id : ids) id = by_index[id];
  return ids;
}

Buffer<VertexId> VertexNames::add(const Communicator& comm, NameBatch& batch) {
  const Span<const char> arrivals = batch.send_home(comm);
  NamedIds clashing = agree(comm, [&] { return enter(comm, arrivals); });
  Buffer<VertexId> ids(batch.ids().size());
  std::copy(batch.ids().begin(), batch.ids().end(), ids.begin());
  if (!comm.any(!clashing.empty())) return ids;
  clashing = gather_entries(comm, clashing);
  const char* place = batch.parcel().begin();
  for (VertexId& id : ids) {
    const NameRecord record = NameRecord::at(place);
    place = record.end();
    if (const auto clash = clashing.find(std::string(record.name)); clash != clashing.end())
      id = clash->second;
  }
  return ids;
}

Renumbering VertexNames::settle(const Communicator& comm) {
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

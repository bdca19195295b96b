#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <unordered_map>
#include <vector>

#include "core/communicator.hpp"
#include "core/ids.hpp"
#include "graph/name_table.hpp"

namespace residua {

class NameBatch;

/// What a lookup gives for a name that no vertex has.
inline constexpr VertexId kNoVertex = ~VertexId{0};

/// The id of a name that spells an integer below 2^62 in the shortest way: "7" has one and "007" has none.
std::optional<VertexId> integer_id(std::string_view name);

/// The few ids that change when names with the same hash are told apart. The same on every rank.
struct Renumbering {
  std::unordered_map<VertexId, VertexId> changes;
  void apply(Span<VertexId> ids) const;
};

/// The distributed dictionary of vertex names. A named id's spelling lives on its `home_rank`. Integer ids
/// need no entry, so an empty dictionary serves a graph that has no others.
///
/// Of several names with one hash, the first in byte order keeps it and the rest are hashed again. Ids thus
/// depend on the set of names alone, not on the rank count or the order of arrival.
class VertexNames {
 public:
  VertexNames() = default;
  /// A shorter hash makes collisions common enough to test.
  explicit VertexNames(int hash_bits) : hash_mask_((VertexId{1} << hash_bits) - 1) {}

  /// Collective. The spelling of each id, whatever its role. Each rank asks for its own list, which may be
  /// empty; ranks that all pass the same list all get the answer.
  [[nodiscard]] std::vector<std::string> spell(const Communicator& comm, Span<const VertexId> ids) const;

  /// Collective. The same, for long lists.
  [[nodiscard]] StringList spell_packed(const Communicator& comm, Span<const VertexId> ids) const;

  /// Collective. The id of each name, or `kNoVertex`. An integer always has an id, in the graph or not.
  [[nodiscard]] Buffer<VertexId> find(const Communicator& comm, const StringList& names) const;
  [[nodiscard]] Buffer<VertexId> find(const Communicator& comm, const std::vector<std::string>& names) const {
    return find(comm, StringList::of(names));
  }

  /// Collective. Enters names that are not integers, and returns their ids, which hold until `settle`.
  Buffer<VertexId> add(const Communicator& comm, const StringList& names);
  /// The same for a `new_batch`, by its indices.
  Buffer<VertexId> add(const Communicator& comm, NameBatch& batch);
  [[nodiscard]] NameBatch new_batch() const;

  /// Collective. Call once, after the last `add`, and apply the result to every id that `add` gave.
  Renumbering settle(const Communicator& comm);

  /// The entries that live on this rank.
  [[nodiscard]] const NameTable& local() const { return table_; }

 private:
  [[nodiscard]] VertexId hashed_id(std::string_view name, std::uint64_t attempt = 0) const;
  std::map<std::string, VertexId> enter(const Communicator& comm, Span<const char> parcel);
  void rehash(const Communicator& comm, std::map<std::string, VertexId> waiting, Renumbering& renumbering);

  VertexId hash_mask_ = kTargetBit - 1;
  NameTable table_;
  /// Names that found their hash taken on this rank, with their provisional ids.
  std::map<std::string, VertexId, std::less<>> clashes_;
  /// Names that were hashed again, on every rank.
  std::map<std::string, VertexId, std::less<>> rehashed_;
};

}  // namespace residua

#include "graph/counts.hpp"

#include <algorithm>
#include <optional>

#include "graph/distinct.hpp"
#include "graph/id_index.hpp"

namespace residua {
namespace {

/// How far ahead a list is fetched: the processor stops by itself at the end of each small page.
constexpr std::size_t kAheadItems = 512;

constexpr bool is_loop(VertexId source, VertexId target, GraphKind kind) {
  return kind != GraphKind::bipartite && source == without_role(target);
}

/// Collective. The distinct ids in all ranks' lists, whatever their roles. Adds their bits to `bits`.
std::uint64_t count_ids(const Communicator& comm, std::initializer_list<Span<const VertexId>> lists,
                        VertexId& bits) {
  Buffer<VertexId> ids = IdIndex(lists).distinct();
  for (const VertexId id : ids) bits |= without_role(id);
  if (comm.size() == 1 && std::none_of(ids.begin(), ids.end(), is_target)) return ids.size();
  return DistinctKeys<1>(comm, ids.size(), {ids.data()}).count([&](std::size_t row, auto& key) {
    key = {mix_bits(without_role(ids[row]))};
    return true;
  });
}

/// Collective. The integer ids among those of the rows, unless they are too many to copy on some rank.
std::optional<Buffer<VertexId>> few_integers(const Communicator& comm, const EdgeList& edges) {
  const std::size_t most = edges.size() / 8 + edges.declared.size() + 64;
  Buffer<VertexId> integers;
  for (const Buffer<VertexId>* ids : {&edges.source, &edges.target, &edges.declared}) {
    for (const VertexId id : *ids) {
      if (is_named(id)) continue;
      integers.push_back(id);
      if (integers.size() > most) break;
    }
  }
  if (comm.any(integers.size() > most)) return std::nullopt;
  return integers;
}

/// The declared vertices of a bipartite graph, without their roles.
struct Sides {
  Span<const VertexId> sources;
  Span<const VertexId> targets;
};

Sides split_sides(Buffer<VertexId>& declared) {
  const auto targets = static_cast<std::size_t>(std::partition(declared.begin(), declared.end(), is_target) -
                                                declared.begin());
  std::transform(declared.begin(), declared.end(), declared.begin(), without_role);
  return {{declared.data() + targets, declared.size() - targets}, {declared.data(), targets}};
}

/// Collective. Rows that are no edges still name their vertices.
std::uint64_t count_vertices(const Communicator& comm, EdgeList& edges, GraphKind kind, std::uint64_t named,
                             VertexId& bits) {
  Buffer<VertexId>& declared = edges.declared;
  if (kind == GraphKind::bipartite) {
    const Sides sides = split_sides(declared);
    const std::uint64_t second_side = count_ids(comm, {edges.target, sides.targets}, bits);
    return second_side + count_ids(comm, {edges.source, sides.sources}, bits);
  }
  if (const std::optional<Buffer<VertexId>> integers = named > 0 ? few_integers(comm, edges) : std::nullopt) {
    bits |= kNamedBit;
    return named + count_ids(comm, {*integers}, bits);
  }
  return count_ids(comm, {edges.source, edges.target, declared}, bits);
}

/// A key is one word if both ids fit it, and either way stands for one pair alone. A row that is no edge has
/// none, and is added to `counts`.
template <std::size_t Words>
[[gnu::always_inline]] inline bool key_of(VertexId source, VertexId target, bool is_weightless,
                                          GraphKind kind, GraphCounts& counts,
                                          std::array<std::uint64_t, Words>& key) {
  if (is_loop(source, target, kind) || is_weightless) {
    ++(is_loop(source, target, kind) ? counts.loops : counts.weightless);
    return false;
  }
  const VertexId lesser = std::min(source, target);
  const VertexId first = kind == GraphKind::undirected ? lesser : source;
  const VertexId second = source ^ target ^ first;
  key.back() = first;
  key[0] = mix_bits(Words == 1 ? first << 32 | second : first * 0x9e3779b97f4a7c15 + second);
  return true;
}

/// Collective. Uses up the rows, and adds those that are no edges to `counts`.
template <std::size_t Words>
std::uint64_t count_pairs(const Communicator& comm, EdgeList& edges, GraphKind kind, GraphCounts& counts) {
  const std::array<VertexId*, 2> ends = {edges.source.data(), edges.target.data()};
  std::array<VertexId*, Words> columns{};
  std::copy_n(ends.begin(), Words, columns.begin());
  const double* weights = edges.weighted ? edges.weight.data() : nullptr;
  return DistinctKeys<Words>(comm, edges.size(), columns).count([=, &counts](std::size_t row, auto& key) {
    const bool is_weightless = weights != nullptr && weights[row] == 0;
    return key_of(ends[0][row], without_role(ends[1][row]), is_weightless, kind, counts, key);
  });
}

/// Collective. Turns this rank's loops and weightless rows into those of all, and finds the repeats.
void total_dropped_rows(const Communicator& comm, std::uint64_t rows, GraphCounts& counts) {
  counts.loops = comm.sum(counts.loops);
  counts.weightless = comm.sum(counts.weightless);
  counts.repeats = comm.sum(rows) - counts.loops - counts.weightless - counts.edges;
}

/// Divides items among four parts by a value of each, in two bits an item. Narrow rows are counted a part at
/// a time: equal items are in the same part, and only that is copied.
class Parts {
 public:
  static constexpr unsigned kCount = 4;

  template <class Value>
  Parts(std::size_t items, Value value) : items_(items), codes_(divide_up(items, kWordItems)) {
    for (std::size_t word = 0; word < codes_.size(); ++word) {
      const std::size_t first = word * kWordItems;
      std::uint64_t codes = 0;
#pragma GCC unroll 8
      for (std::size_t item = std::min(items, first + kWordItems); item > first; --item)
        codes = codes * kCount + (static_cast<std::uint32_t>(value(item - 1)) * 0x9e3779b1U >> 30);
      codes_[word] = codes;
    }
  }

  [[nodiscard]] std::size_t size_of(unsigned part) const {
    std::size_t size = 0;
    for (std::size_t word = 0; word < codes_.size(); ++word)
      size += static_cast<std::size_t>(__builtin_popcountll(members(part, word)));
    return size;
  }

  /// Each of `size_of(part)` calls of the result gives the part's next item.
  [[nodiscard]] auto items_of(unsigned part) const {
    return [this, part, words = std::size_t{0}, left = std::uint64_t{0}]() mutable {
      while (left == 0) left = members(part, words++);
      const auto place = static_cast<std::size_t>(__builtin_ctzll(left)) / 2;
      left &= left - 1;
      return (words - 1) * kWordItems + place;
    };
  }

 private:
  static constexpr std::size_t kWordItems = 32;

  /// The lower bit of each code that is the part's.
  [[nodiscard]] std::uint64_t members(unsigned part, std::size_t word) const {
    constexpr std::uint64_t kLowerBits = 0x5555555555555555;
    const std::uint64_t differences = codes_[word] ^ (part * kLowerBits);
    const std::size_t unused = kWordItems - std::min(kWordItems, items_ - word * kWordItems);
    return ~(differences | differences >> 1) & kLowerBits >> 2 * unused;
  }

  std::size_t items_;
  Buffer<std::uint64_t> codes_;
};

/// Ids of 32 bits, some of which are held in more.
struct NarrowIds {
  std::vector<Span<const std::uint32_t>> columns;
  Span<const VertexId> declared;

  [[nodiscard]] std::size_t size() const { return columns.size() * columns[0].size() + declared.size(); }

  template <class Visit>
  void for_each_list(Visit visit) const {
    for (const Span<const std::uint32_t> column : columns) visit(column);
    visit(declared);
  }
};

/// Most ids are marked already, and finding that out for several at once takes no store and one branch.
template <class Id>
void mark_present(Span<const Id> ids, std::uint32_t* words) {
  constexpr std::size_t kAtOnce = 8;
  const auto word_of = [=](std::size_t item) -> std::uint32_t& {
    return words[without_role(ids[item]) / 32];
  };
  const auto mark = [&](std::size_t item) { word_of(item) |= 1U << ids[item] % 32; };
  std::size_t first = 0;
  for (; first + kAtOnce <= ids.size(); first += kAtOnce) {
    __builtin_prefetch(ids.data() + first + kAheadItems);
    std::uint32_t all = 1;
#pragma GCC unroll 8
    for (std::size_t next = 0; next < kAtOnce; ++next) all &= word_of(first + next) >> ids[first + next] % 32;
    if (all != 0) continue;
#pragma GCC unroll 8
    for (std::size_t next = 0; next < kAtOnce; ++next) mark(first + next);
  }
  for (; first < ids.size(); ++first) mark(first);
}

/// Collective. With a bit for every id up to `bound`.
std::uint64_t count_dense_ids(const Communicator& comm, const NarrowIds& ids, VertexId bound) {
  Buffer<std::uint32_t> present(bound / 32 + 1, 0);
  ids.for_each_list([&](auto list) { mark_present(list, present.data()); });
  MPI_Allreduce(MPI_IN_PLACE, present.data(), narrow<int>(present.size()), MPI_UINT32_T, MPI_BOR,
                comm.handle());
  std::uint64_t count = 0;
  for (const std::uint32_t word : present) count += static_cast<std::uint64_t>(__builtin_popcount(word));
  return count;
}

/// Collective. No id on any rank is above `bound`.
std::uint64_t count_narrow_ids(const Communicator& comm, const NarrowIds& ids, VertexId bound) {
  // Bits may take half a byte for each id that a rank holds, so they give way as ranks are added.
  const auto mean = comm.sum<std::uint64_t>(ids.size()) / static_cast<std::uint64_t>(comm.size());
  if (bound / 8 <= mean / 2 + 4096) return count_dense_ids(comm, ids, bound);
  std::vector<Parts> parts;
  ids.for_each_list(
      [&](auto list) { parts.emplace_back(list.size(), [=](std::size_t item) { return list[item]; }); });
  std::uint64_t count = 0;
  Buffer<VertexId> chosen;
  for (unsigned part = 0; part < Parts::kCount; ++part) {
    std::size_t size = 0;
    for (const Parts& each : parts) size += each.size_of(part);
    chosen.clear();
    chosen.reserve(size);
    ids.for_each_list([&, each = parts.begin()](auto list) mutable {
      auto next_item = each->items_of(part);
      for (std::size_t left = each++->size_of(part); left > 0; --left)
        chosen.push_back(without_role(list[next_item()]));
    });
    VertexId unused = 0;
    count += count_ids(comm, {chosen}, unused);
  }
  return count;
}

std::uint64_t count_narrow_vertices(const Communicator& comm, const NarrowRows& rows,
                                    Span<const VertexId> declared, GraphKind kind) {
  VertexId bound = rows.id_bits;
  for (const VertexId id : declared) bound = std::max(bound, without_role(id));
  bound = comm.max(bound);
  if (kind != GraphKind::bipartite)
    return count_narrow_ids(comm, {{rows.source, rows.target}, declared}, bound);
  Buffer<VertexId> copy(declared.begin(), declared.end());
  const Sides sides = split_sides(copy);
  const std::uint64_t second_side = count_narrow_ids(comm, {{rows.target}, sides.targets}, bound);
  return second_side + count_narrow_ids(comm, {{rows.source}, sides.sources}, bound);
}

/// Collective. Adds the rows that are no edges to `counts`.
std::uint64_t count_narrow_pairs(const Communicator& comm, const NarrowRows& rows, GraphKind kind,
                                 GraphCounts& counts) {
  const std::uint32_t* sources = rows.source.data();
  const std::uint32_t* targets = rows.target.data();
  const double* weights = rows.weight.empty() ? nullptr : rows.weight.data();
  const Parts parts(rows.size(), [=](std::size_t row) { return sources[row] + targets[row]; });
  std::array<std::size_t, Parts::kCount> sizes{};
  for (unsigned part = 0; part < Parts::kCount; ++part) sizes[part] = parts.size_of(part);
  Buffer<std::uint64_t> room(*std::max_element(sizes.begin(), sizes.end()));
  std::uint64_t count = 0;
  for (unsigned part = 0; part < Parts::kCount; ++part) {
    const auto make_key = [=, &counts, next_row = parts.items_of(part)](std::size_t /*item*/,
                                                                        auto& key) mutable {
      const std::size_t row = next_row();
      __builtin_prefetch(sources + row + kAheadItems);
      __builtin_prefetch(targets + row + kAheadItems);
      return key_of(sources[row], targets[row], weights != nullptr && weights[row] == 0, kind, counts, key);
    };
    count += DistinctKeys<1>(comm, sizes[part], {room.data()}).count(make_key);
  }
  return count;
}

}  // namespace

void clean_rows(EdgeList& edges, GraphKind kind, GraphCounts& counts) {
  const VertexId role = kind == GraphKind::undirected ? 0 : kTargetBit;
  std::size_t kept = 0;
  for (std::size_t row = 0; row < edges.size(); ++row) {
    const VertexId source = edges.source[row];
    const VertexId target = edges.target[row] | role;
    const bool loop = is_loop(source, target, kind);
    if (loop || (edges.weighted && edges.weight[row] == 0)) {
      ++(loop ? counts.loops : counts.weightless);
      edges.declared.push_back(source);
      if (!loop) edges.declared.push_back(target);
      continue;
    }
    if (kept != row || role != 0) {
      edges.source[kept] = source;
      edges.target[kept] = target;
      if (edges.weighted) edges.weight[kept] = edges.weight[row];
    }
    ++kept;
  }
  edges.source.resize(kept);
  edges.target.resize(kept);
  edges.weight.resize(edges.weighted ? kept : 0);
}

GraphCounts count_graph(const Communicator& comm, EdgeList edges, GraphKind kind, std::uint64_t named) {
  GraphCounts counts;
  VertexId bits = 0;
  counts.vertices = count_vertices(comm, edges, kind, named, bits);
  counts.edges = comm.any(bits >> 32 != 0) ? count_pairs<2>(comm, edges, kind, counts)
                                           : count_pairs<1>(comm, edges, kind, counts);
  total_dropped_rows(comm, edges.size(), counts);
  return counts;
}

GraphCounts count_graph(const Communicator& comm, const NarrowRows& rows, Span<const VertexId> declared,
                        GraphKind kind) {
  GraphCounts counts;
  counts.vertices = count_narrow_vertices(comm, rows, declared, kind);
  counts.edges = count_narrow_pairs(comm, rows, kind, counts);
  total_dropped_rows(comm, rows.size(), counts);
  return counts;
}

}  // namespace residua

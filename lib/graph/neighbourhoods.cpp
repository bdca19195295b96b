#include "graph/neighbourhoods.hpp"

#include <algorithm>

#include "core/exchange.hpp"

namespace residua {
namespace {

constexpr int kFirstTableBits = 10;
constexpr std::size_t kLookAhead = 12;
constexpr LocalId kPieceOfHub = 4096;

}  // namespace

Neighbourhoods::Neighbourhoods(const Graph& graph, const NeighbourhoodSource& source)
    : graph_(graph), source_(source) {
  clear();
}

void Neighbourhoods::clear() {
  table_.assign(std::size_t{1} << kFirstTableBits, kNone);
  shift_ = 64 - kFirstTableBits;
  vertices_.clear();
  rows_.clear();
  neighbours_.clear();
  weights_.clear();
}

void Neighbourhoods::reserve_slots(std::size_t more) {
  std::size_t size = table_.size();
  for (; size < 2 * (vertices_.size() + more); size *= 2) --shift_;
  if (size == table_.size()) return;
  table_.assign(size, kNone);
  for (Slot vertex = 0; vertex < vertices_.size(); ++vertex) {
    std::size_t place = first_place(id(vertex));
    while (table_[place] != kNone) place = (place + 1) & (size - 1);
    table_[place] = vertex;
  }
}

Slot Neighbourhoods::slot(VertexId id) {
  if (2 * vertices_.size() >= table_.size()) reserve_slots(1);
  std::size_t place = first_place(id);
  for (; table_[place] != kNone; place = (place + 1) & (table_.size() - 1)) {
    if (vertices_[table_[place]].id == id) return table_[place];
  }
  table_[place] = narrow<Slot>(vertices_.size());
  vertices_.push_back({id, 0, kNone});
  return table_[place];
}

void Neighbourhoods::append_neighbours(LocalId vertex, Share places, Buffer<Entry>& entries) const {
  const Adjacency& adjacency = *graph_.adjacency;
  const VertexId mask = source_.merge_roles ? ~kTargetBit : ~VertexId{0};
  const std::uint32_t least = source_.upward_to > 0 ? source_.degree[vertex] : 0;
  const std::uint32_t most = source_.upward_to > 0 ? std::max(least, source_.upward_to) : kNone;
  const std::size_t start = entries.size();
  std::size_t end = start;
  entries.resize(start + places.size());
  // Separate passes without branches let the cache misses overlap.
  const std::uint64_t first = adjacency.offsets[vertex] + places.first;
  for (std::uint64_t entry = first; entry < first + places.size(); ++entry) {
    const LocalId other = adjacency.columns[entry];
    const std::uint32_t degree = source_.degree[other];
    entries[end] = {other, degree, static_cast<float>(adjacency.weight(entry))};
    end += degree - least <= most - least ? 1 : 0;
  }
  entries.resize(end);
  for (std::size_t index = start; index < end; ++index)
    entries[index].id = graph_.ids[entries[index].id] & mask;
}

// Each hub draws its own sample, so that the neighbours two hubs share can be estimated without bias.
Neighbourhoods::CutRow Neighbourhoods::cut_down(VertexId id, std::uint32_t degree, Roles roles) const {
  // A copy of the whole row could be larger than the rest of this rank's graph.
  const auto for_each_entry = [&](const auto& visit) {
    Buffer<Entry> piece;
    for (const LocalId role : roles) {
      for (std::uint64_t first = 0; first < length_of(role); first += kPieceOfHub) {
        piece.clear();
        append_neighbours(role, {first, std::min(first + kPieceOfHub, length_of(role))}, piece);
        for (const Entry& entry : piece) visit(entry);
      }
    }
  };
  double lesser = 0;
  for_each_entry([&](const Entry& entry) { lesser += entry.degree < degree ? 1 : 0; });
  CutRow cut{{}, static_cast<float>(std::max(1.0, lesser / source_.row_limit))};
  const RandomKey key = RandomKey(0, "neighbours of a hub").branch(id);
  for_each_entry([&](const Entry& entry) {
    if (entry.degree >= degree || key.stream(entry.id).uniform() * cut.sampling < 1)
      cut.entries.push_back(entry);
  });
  return cut;
}

// Inlined, since the compiler drops a call that does nothing but prefetch.
[[gnu::always_inline]] inline void Neighbourhoods::prefetch_rows(Span<const LocalId> vertices,
                                                                 std::size_t next) const {
  const auto row = [&](std::size_t ahead) {
    const LocalId vertex = next + ahead < vertices.size() ? vertices[next + ahead] : kNone;
    return vertex == kNone || graph_.degree(vertex) > source_.row_limit ? Span<const LocalId>()
                                                                        : graph_.neighbours(vertex);
  };
  if (next + 8 < vertices.size() && vertices[next + 8] != kNone)
    __builtin_prefetch(&graph_.adjacency->offsets[vertices[next + 8]]);
  const Span<const LocalId> later = row(4);
  for (std::size_t entry = 0; entry < later.size(); entry += 16) __builtin_prefetch(&later[entry]);
  for (const LocalId other : row(1)) __builtin_prefetch(&source_.degree[other]);
}

Neighbourhoods::Header Neighbourhoods::serve(VertexId id, LocalId found, Buffer<Entry>& entries) {
  const LocalId target = source_.merge_roles ? graph_.find_owned(id | kTargetBit).value_or(kNone) : kNone;
  const LocalId vertex = std::min(found, target);
  if (vertex == kNone) return {0, 0, 0, 1, 0};
  Header header{0, source_.degree[vertex], source_.group.empty() ? 0 : source_.group[vertex], 1,
                source_.factor.empty() ? 0 : source_.factor[vertex]};

  const std::size_t start = entries.size();
  if (length_of(found) + length_of(target) > source_.row_limit) {
    auto hub = hubs_.find(id);
    if (hub == hubs_.end()) hub = hubs_.emplace(id, cut_down(id, header.degree, {found, target})).first;
    for (const Entry& entry : hub->second.entries) entries.push_back(entry);
    header.sampling = hub->second.sampling;
  } else {
    if (found != kNone) append_neighbours(found, {0, length_of(found)}, entries);
    if (target != kNone) append_neighbours(target, {0, length_of(target)}, entries);
  }
  if (graph_.comm.size() > 1 || target != kNone) {
    Entry* first = entries.data() + start;
    Entry* last = entries.data() + entries.size();
    std::sort(first, last, [](const Entry& a, const Entry& b) { return a.id < b.id; });
    last = std::unique(first, last, [](const Entry& a, const Entry& b) { return a.id == b.id; });
    entries.resize(static_cast<std::size_t>(last - entries.data()));
  }
  header.length = narrow<std::uint32_t>(entries.size() - start);
  return header;
}

void Neighbourhoods::store(Span<const Slot> vertices, Span<const Header> headers, Span<const Entry> entries) {
  std::uint64_t start = neighbours_.size();
  for (std::size_t index = 0; index < vertices.size(); ++index) {
    vertices_[vertices[index]].degree = headers[index].degree;
    vertices_[vertices[index]].row = narrow<std::uint32_t>(rows_.size());
    rows_.push_back({start, headers[index]});
    start += headers[index].length;
  }
  for (std::size_t index = 0; index < entries.size(); ++index) {
    if (index + 2 * kLookAhead < entries.size()) {
      __builtin_prefetch(&table_[first_place(entries[index + 2 * kLookAhead].id)]);
      const Slot coming = table_[first_place(entries[index + kLookAhead].id)];
      if (coming != kNone) __builtin_prefetch(&vertices_[coming]);
    }
    const Slot neighbour = slot(entries[index].id);
    vertices_[neighbour].degree = entries[index].degree;
    neighbours_.push_back(neighbour);
  }
  if (!graph_.weighted || source_.merge_roles) return;
  for (const Entry& entry : entries) weights_.push_back(entry.weight);
}

void Neighbourhoods::fetch(Span<const Slot> wanted) {
  const Communicator& comm = graph_.comm;
  // Sorted requests are grouped by owner, and walk through the owner's arrays in order.
  std::vector<std::pair<int, VertexId>> requests;
  for (const Slot vertex : wanted) {
    if (vertices_[vertex].row != kNone) continue;
    vertices_[vertex].row = 0;
    requests.emplace_back(home_rank(id(vertex), comm.size()), id(vertex));
  }
  std::sort(requests.begin(), requests.end());
  std::vector<std::uint64_t> counts(static_cast<std::size_t>(comm.size()));
  std::vector<VertexId> ids;
  std::vector<Slot> vertices;
  for (const auto& [home, id] : requests) {
    ++counts[static_cast<std::size_t>(home)];
    ids.push_back(id);
    vertices.push_back(slot(id));
  }
  const Exchange asking(comm, counts);
  std::vector<VertexId> asked(asking.received());
  asking.forward(ids.data(), asked.data());

  std::vector<LocalId> locals(asked.size());
  std::transform(asked.begin(), asked.end(), locals.begin(),
                 [&](VertexId id) { return graph_.find_owned(id).value_or(kNone); });
  std::vector<Header> served(asked.size());
  Buffer<Entry> entries;
  for (std::size_t rank = 0; rank < counts.size(); ++rank) {
    const std::size_t before = entries.size();
    for (auto request = asking.receive_starts()[rank]; request < asking.receive_starts()[rank + 1];
         ++request) {
      prefetch_rows(locals, request);
      served[request] = serve(asked[request], locals[request], entries);
    }
    counts[rank] = entries.size() - before;
  }
  std::vector<Header> headers(ids.size());
  asking.backward(served.data(), headers.data());
  if (comm.size() > 1) {
    const Exchange answering(comm, counts);
    Buffer<Entry> arrivals(answering.received());
    answering.forward(entries.data(), arrivals.data());
    entries.swap(arrivals);
  }
  store(vertices, headers, entries);
}

}  // namespace residua

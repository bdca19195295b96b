#include "partition/known_parts.hpp"

namespace residua {

CarriedParts carry_parts(const KnownParts& known, const Graph& graph) {
  CarriedParts carried{hashed_parts(graph.owned_ids(), known.grid.parts()),
                       Buffer<std::uint8_t>(graph.owned(), 0)};
  std::size_t old = 0;
  for (LocalId vertex = 0; vertex < graph.owned(); ++vertex) {
    while (old < known.ids.size() && known.ids[old] < graph.ids[vertex]) ++old;
    const bool shared = old < known.ids.size() && known.ids[old] == graph.ids[vertex];
    carried.shared += shared ? 1 : 0;
    if (shared && known.parts[old] != KnownParts::kUnplaced) {
      carried.parts[vertex] = known.parts[old];
    } else if (graph.degree(vertex) > 0) {
      carried.is_new[vertex] = 1;
      ++carried.new_vertices;
    }
  }
  carried.new_vertices = graph.comm.sum(carried.new_vertices);
  carried.shared = graph.comm.sum(carried.shared);
  return carried;
}

void remember_parts(KnownParts& known, const Graph& graph, const Parts& parts) {
  Buffer<VertexId> ids;
  Parts merged;
  ids.reserve(known.ids.size() + graph.owned());
  merged.reserve(ids.capacity());
  std::size_t old = 0;
  const auto keep_old = [&] {
    ids.push_back(known.ids[old]);
    merged.push_back(known.parts[old++]);
  };
  for (LocalId vertex = 0; vertex < graph.owned(); ++vertex) {
    while (old < known.ids.size() && known.ids[old] <= graph.ids[vertex]) keep_old();
    if (ids.empty() || ids.back() != graph.ids[vertex]) {
      ids.push_back(graph.ids[vertex]);
      merged.push_back(KnownParts::kUnplaced);
    }
    if (graph.degree(vertex) > 0) merged.back() = parts[vertex];
  }
  while (old < known.ids.size()) keep_old();
  known.ids = std::move(ids);
  known.parts = std::move(merged);
}

void change_grid(KnownParts& known, Grid grid) {
  const Grid old = std::exchange(known.grid, grid);
  const RandomKey key(0, "change of grid");
  for (std::size_t vertex = 0; vertex < known.ids.size(); ++vertex) {
    if (known.parts[vertex] == KnownParts::kUnplaced) continue;
    RandomStream random = key.stream(known.ids[vertex]);
    const auto stretch = [&](std::uint64_t line, int old_lines, int lines) {
      const auto count = static_cast<std::uint64_t>(lines);
      return static_cast<int>((line * count + random.below(count)) / static_cast<std::uint64_t>(old_lines));
    };
    const std::uint32_t part = known.parts[vertex];
    const auto rows = static_cast<std::uint32_t>(old.rows);
    int moved = 0;
    if (old.columns == 1 || grid.columns == 1) {
      moved = stretch(part, old.parts(), grid.parts());
    } else {
      moved = stretch(part % rows, old.rows, grid.rows);
      moved += grid.rows * stretch(part / rows, old.columns, grid.columns);
    }
    known.parts[vertex] = static_cast<std::uint32_t>(moved);
  }
}

}  // namespace residua

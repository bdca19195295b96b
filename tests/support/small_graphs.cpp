#include "support/small_graphs.hpp"

#include "core/random.hpp"

namespace residua::test {

Rows path(VertexId vertices) {
  Rows rows;
  for (VertexId vertex = 1; vertex < vertices; ++vertex) rows.push_back({vertex - 1, vertex});
  return rows;
}

Rows cycle(VertexId vertices) { return path(vertices) + Rows{{vertices - 1, 0}}; }

Rows star(VertexId leaves) { return biclique(1, leaves); }

Rows clique(VertexId vertices, VertexId first) {
  Rows rows;
  for (VertexId a = 0; a < vertices; ++a) {
    for (VertexId b = 0; b < a; ++b) rows.push_back({first + a, first + b});
  }
  return rows;
}

Rows biclique(VertexId left, VertexId right) {
  Rows rows;
  for (VertexId a = 0; a < left; ++a) {
    for (VertexId b = 0; b < right; ++b) rows.push_back({a, left + b});
  }
  return rows;
}

Rows disjoint_cliques(VertexId cliques, VertexId size) {
  Rows rows;
  for (VertexId index = 0; index < cliques; ++index) rows = std::move(rows) + clique(size, index * size);
  return rows;
}

Rows random_rows(VertexId vertices, std::size_t rows, std::uint64_t seed) {
  RandomStream random = RandomKey(seed, "test rows").stream(0);
  Rows result(rows);
  for (Row& row : result) row = {random.below(vertices), random.below(vertices), 4 * (1 - random.uniform())};
  return result;
}

Rows operator+(Rows first, const Rows& second) {
  first.insert(first.end(), second.begin(), second.end());
  return first;
}

EdgeList deal(const Rows& rows, bool weighted, const Communicator& comm) {
  EdgeList edges;
  edges.weighted = weighted;
  const auto ranks = static_cast<std::size_t>(comm.size());
  for (auto row = static_cast<std::size_t>(comm.rank()); row < rows.size(); row += ranks) {
    edges.source.push_back(rows[row].source);
    edges.target.push_back(rows[row].target);
    if (weighted) edges.weight.push_back(rows[row].weight);
  }
  return edges;
}

Graph graph_of(const Rows& rows, const Communicator& comm) {
  return build_graph(comm, deal(rows, false, comm));
}

}  // namespace residua::test

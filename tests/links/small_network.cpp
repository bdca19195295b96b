#include "links/small_network.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "support/world.hpp"

namespace residua::links {

Matrix filled(std::size_t size, double value) { return Matrix(size, std::vector<double>(size, value)); }

SmallNetwork SmallNetwork::random(GraphKind kind, bool weighted, std::size_t size, std::size_t rows,
                                  std::uint64_t seed) {
  SmallNetwork graph{kind, weighted, size};
  RandomStream random = RandomKey(seed, "small network").stream(0);
  const auto add = [&](std::size_t from, std::size_t to) {
    if (graph.on_target_side(from)) std::swap(from, to);
    if (!graph.pairs_up(from, to, Sides::across)) return;
    graph.rows.push_back(
        {from, to, weighted ? 0.25 + 3 * random.uniform() : 1, static_cast<double>(random.below(4))});
  };
  add(size - 3, size - 2);
  while (graph.rows.size() < rows) {
    const std::size_t from = random.below(size - 3);
    add(from, random.below(size - 3));
  }
  return graph;
}

Matrix SmallNetwork::weights() const {
  Matrix matrix = filled(size);
  for (const Row& row : rows) {
    double& entry = matrix[row.from][row.to];
    entry = weighted ? entry + row.weight : 1;
    if (kind != GraphKind::directed) matrix[row.to][row.from] = entry;
  }
  return matrix;
}

bool SmallNetwork::joins(const Row& row, std::size_t from, std::size_t to) const {
  return (row.from == from && row.to == to) ||
         (kind != GraphKind::directed && row.from == to && row.to == from);
}

SmallNetwork SmallNetwork::without(std::size_t from, std::size_t to) const {
  SmallNetwork rest = *this;
  const auto is_link = [&](const Row& row) { return joins(row, from, to); };
  rest.rows.erase(std::remove_if(rest.rows.begin(), rest.rows.end(), is_link), rest.rows.end());
  return rest;
}

bool SmallNetwork::pairs_up(std::size_t from, std::size_t to, Sides sides) const {
  if (from == to || kind != GraphKind::bipartite) return from != to;
  return on_target_side(from) == (sides == Sides::targets) && on_target_side(to) == (sides != Sides::sources);
}

// The two sides of a bipartite graph use the same names.
VertexId SmallNetwork::id(std::size_t vertex) const {
  const VertexId name = kind == GraphKind::bipartite ? vertex / 2 : vertex;
  return (scrambled ? mix_bits(name + 1) >> 2 : name) | (on_target_side(vertex) ? kTargetBit : 0);
}

std::size_t SmallNetwork::index_of(VertexId id) const {
  std::size_t vertex = 0;
  while (vertex < size && this->id(vertex) != (kind == GraphKind::directed ? without_role(id) : id)) ++vertex;
  return vertex;
}

Pair SmallNetwork::pair(std::size_t from, std::size_t to) const {
  return {id(from), id(to) | (kind == GraphKind::directed ? kTargetBit : 0)};
}

Evidence SmallNetwork::evidence() const {
  EdgeList edges;
  edges.weighted = weighted;
  edges.timed = true;
  const Share share = even_share(rows.size(), test::world());
  for (std::size_t row = share.first; row < share.last; ++row) {
    edges.source.push_back(id(rows[row].from));
    edges.target.push_back(without_role(id(rows[row].to)));
    edges.time.push_back(rows[row].age);
    if (weighted) edges.weight.push_back(rows[row].weight);
  }
  return {std::make_shared<const Network>(build_graph(test::world(), edges, kind)),
          std::make_shared<const EdgeList>(edges)};
}

std::string SmallNetwork::describe(const ScoreOptions& options) const {
  return fmt::format("{} on a {}{}{} graph, sides {}", options.method, scrambled ? "scrambled " : "",
                     weighted ? "weighted " : "", name_of(kind), static_cast<int>(options.sides));
}

}  // namespace residua::links

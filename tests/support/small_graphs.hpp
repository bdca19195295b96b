#pragma once

#include <cstdint>
#include <vector>

#include "graph/graph.hpp"
#include "support/world.hpp"

namespace residua::test {

struct Row {
  VertexId source = 0;
  VertexId target = 0;
  double weight = 1;
};

/// A whole small graph, the same on every rank.
using Rows = std::vector<Row>;

Rows path(VertexId vertices);
Rows cycle(VertexId vertices);
Rows star(VertexId leaves);
Rows clique(VertexId vertices, VertexId first = 0);
Rows biclique(VertexId left, VertexId right);
Rows disjoint_cliques(VertexId cliques, VertexId size);

/// Uniformly random rows, loops and repeats among them, with weights in (0, 4].
Rows random_rows(VertexId vertices, std::size_t rows, std::uint64_t seed);

Rows operator+(Rows first, const Rows& second);

/// This rank's share of the rows, dealt round the ranks.
EdgeList deal(const Rows& rows, bool weighted = false, const Communicator& comm = world());

/// Collective. The unweighted, undirected graph of the rows.
Graph graph_of(const Rows& rows, const Communicator& comm = world());

}  // namespace residua::test

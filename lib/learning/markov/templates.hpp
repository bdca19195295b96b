#pragma once

#include "learning/markov/field.hpp"
#include "links/pairs.hpp"

namespace residua::learning {

/// What a network is unrolled over. Every rank has all of it.
struct Instance {
  struct Vertex {
    VertexId id;          ///< With its role in a bipartite graph, and without in a directed one.
    std::uint32_t label;  ///< Or `kUnset`.
    std::uint32_t group;  ///< Vertices with the same one are similar; or `kUnset`.
  };

  GraphKind kind = GraphKind::undirected;
  std::vector<Vertex> vertices;  ///< Ascending. They include the ends of the pairs below.
  links::Pairs known;            ///< Links, ascending in themselves and in order.
  links::Pairs candidates;       ///< Likewise.
  Buffer<float> flat;            ///< By candidate: its log-odds.
};

/// The templates beside the flat one.
struct Templates {
  bool triads = false;      ///< Three pairs, known links or candidates, that form a triangle.
  bool similarity = false;  ///< Two that join one vertex to two similar ones.
  /// If there are any, each vertex has a variable for its label, and each pair a clique with those of its
  /// ends.
  std::vector<std::string> labels = {};
};

/// The most joint states that all cliques may have together, which is 2^25 triads.
inline constexpr std::uint64_t kMostCliqueStates = std::uint64_t{1} << 28;

/// Collective. The variables are the candidates and then the vertices. The features depend on the templates
/// and the kind of graph alone. Refuses more than `kMostCliqueStates`.
Field unroll(const Communicator& comm, const Instance& instance, const Templates& templates);

}  // namespace residua::learning

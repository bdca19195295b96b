#pragma once

#include <cstdint>
#include <memory>
#include <optional>

#include "graph/graph.hpp"
#include "graph/halo.hpp"
#include "links/pairs.hpp"
#include "links/vertex_finder.hpp"

namespace residua::links {

/// A graph, with the look-ups that every link score needs. Memory grows with the rank's local ids.
class Network {
 public:
  /// Collective.
  explicit Network(Graph graph);

  [[nodiscard]] const Graph& graph() const { return graph_; }
  [[nodiscard]] const Adjacency& adjacency() const { return *graph_.adjacency; }
  [[nodiscard]] const Communicator& comm() const { return graph_.comm; }
  [[nodiscard]] const Halo& halo() const { return halo_; }
  [[nodiscard]] LocalId owned() const { return owned_; }
  [[nodiscard]] VertexId id(LocalId vertex) const { return graph_.ids[vertex]; }
  [[nodiscard]] bool directed() const { return graph_.kind == GraphKind::directed; }

  /// Gives the local id of an owned vertex or a ghost, or `kAbsent`.
  [[nodiscard]] const VertexFinder& finder() const { return finder_; }
  [[nodiscard]] LocalId find_owned(VertexId id) const {
    const LocalId vertex = finder_(id);
    return vertex < owned_ ? vertex : kAbsent;
  }

  /// The role in which a walk leaves a vertex that it reached as `id`: the other one in a directed graph.
  [[nodiscard]] VertexId onward(VertexId id) const { return directed() ? id ^ kTargetBit : id; }

  /// One id for both roles of a directed graph's vertex; in other graphs, `id`.
  [[nodiscard]] VertexId whole(VertexId id) const { return directed() ? without_role(id) : id; }

  /// One local id for both roles of a directed graph's vertex, if either is here.
  [[nodiscard]] LocalId find_whole(VertexId id) const {
    const LocalId vertex = finder_(whole(id));
    return vertex == kAbsent && directed() ? finder_(id | kTargetBit) : vertex;
  }

  /// Of an owned vertex; 0 for `kAbsent`.
  [[nodiscard]] LocalId degree(LocalId vertex) const { return vertex == kAbsent ? 0 : graph_.degree(vertex); }
  [[nodiscard]] double strength(LocalId vertex) const { return vertex == kAbsent ? 0 : strengths_[vertex]; }

  /// The same over both roles of a directed graph's vertex.
  [[nodiscard]] LocalId whole_degree(LocalId vertex) const { return degree(vertex) + degree(twin(vertex)); }
  [[nodiscard]] double whole_strength(LocalId vertex) const {
    return strength(vertex) + strength(twin(vertex));
  }

  /// The largest weight of an owned vertex's links; 0 for `kAbsent`.
  [[nodiscard]] double heaviest_link(LocalId vertex) const;

  /// Collective. The least weight of any link.
  [[nodiscard]] double lightest_link() const;

  /// `onward` for an owned vertex; `kAbsent` if it lacks that role.
  [[nodiscard]] LocalId onward_vertex(LocalId vertex) const { return directed() ? twin(vertex) : vertex; }

  /// The other role of a directed graph's owned vertex, or `kAbsent`.
  [[nodiscard]] LocalId twin(LocalId vertex) const {
    return directed() && vertex != kAbsent ? finder_(onward(id(vertex))) : kAbsent;
  }

  /// Where the adjacency holds the pair, if it is a link and this rank owns its source.
  [[nodiscard]] std::optional<std::uint64_t> entry_of(Pair pair) const;

  /// The weight of that entry, or 0.
  [[nodiscard]] double weight_of(Pair pair) const {
    const std::optional<std::uint64_t> entry = entry_of(pair);
    return entry ? adjacency().weight(*entry) : 0;
  }

  /// `value(vertex)` for each owned vertex.
  template <class Value>
  [[nodiscard]] Buffer<double> by_owned(const Value& value) const {
    Buffer<double> values(owned_);
    for (LocalId vertex = 0; vertex < owned_; ++vertex) values[vertex] = value(vertex);
    return values;
  }

  /// Collective. The adjacency matrix times a vector by owned vertex; without `weighted`, its pattern.
  [[nodiscard]] Buffer<double> sum_over_neighbours(Buffer<double> values, bool weighted) const;

  /// Collective. By owned vertex, how many walks of 1 to `length` steps start there. They end at a vertex
  /// with more links than `hub_degree`.
  [[nodiscard]] Buffer<double> walk_counts(std::size_t length, double hub_degree = kInfinity) const;

  /// Collective. The network without these links. Its vertices keep their local ids.
  [[nodiscard]] std::shared_ptr<const Network> without(const Pairs& links) const;

 private:
  Graph graph_;
  LocalId owned_;
  VertexFinder finder_;
  Halo halo_;
  Buffer<double> strengths_;
};

using SharedNetwork = std::shared_ptr<const Network>;

}  // namespace residua::links

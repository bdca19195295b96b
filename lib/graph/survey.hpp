#pragma once

#include <cstdint>
#include <vector>

#include "graph/graph.hpp"

namespace residua {

/// What the memory of a job depends on. Counts are over all ranks, and may be estimates.
struct GraphProfile {
  GraphKind kind = GraphKind::undirected;
  bool weighted = false;
  double rows = 0;       ///< Of the input, with loops and repeats.
  double declared = 0;   ///< Vertices that the input lists by themselves.
  double edges = 0;      ///< Distinct.
  double vertices = 0;   ///< Each role counts, and so do isolated ones.
  double connected = 0;  ///< Those with an edge.
  /// The degrees of the connected vertices, at evenly spaced quantiles.
  std::vector<double> degrees;
  double largest_degree = 0;  ///< 0 if none stands out.
  VertexId largest_id = 0;
  double names = 0;       ///< Distinct ones that are not integers.
  double name_bytes = 0;  ///< The mean length of one.
  double attribute_bytes = 0;

  /// The share of the connected vertices that have a neighbour in a random set with this share of all.
  [[nodiscard]] double reach(double share) const;
};

/// A graph of which only the size is known: no repeats, ids from 0, and geometrically distributed degrees.
GraphProfile assumed_profile(double vertices, double edges, GraphKind kind = GraphKind::undirected);

/// Profiles rows that pass by, in some megabytes however many there are. It samples edges and vertices by a
/// hash, so a small graph is counted exactly and a large one to about 1%, alike on any number of ranks.
class GraphSurvey {
 public:
  /// If `mirrored`, each row also stands for its opposite.
  explicit GraphSurvey(GraphKind kind, bool mirrored = false) : kind_(kind), mirrored_(mirrored) {}

  /// Any rank may add any rows and declared vertices.
  void add(const EdgeList& edges);

  /// Adds them, empties the list, and returns how many rows it had.
  std::size_t take(EdgeList& edges);

  /// Declares the vertices `first_id + i` for each i in `numbers`.
  void declare(Share numbers, VertexId first_id);

  /// Some of the names, or all, for their mean length.
  void add_names(std::uint64_t count, std::uint64_t bytes);
  void add_attribute_bytes(std::uint64_t bytes) { attribute_bytes_ += bytes; }

  /// Collective. Ends the survey.
  GraphProfile finish(const Communicator& comm);

 private:
  /// The pairs of ids whose hashes start with `zeros_` zero bits, each with the sum of its counts.
  class Sample {
   public:
    struct Item {
      std::uint64_t hash;
      VertexId first, second;
      std::uint64_t count;
    };

    void add(std::uint64_t hash, VertexId first, VertexId second, std::uint64_t count) {
      if (is_sampled(hash)) keep({hash, first, second, count});
    }

    /// Collective. Leaves all ranks with the sample of all that they added.
    void merge(const Communicator& comm);

    [[nodiscard]] const std::vector<Item>& items() const { return items_; }
    /// How many an item stands for.
    [[nodiscard]] double scale() const { return static_cast<double>(std::uint64_t{1} << zeros_); }

   private:
    [[nodiscard]] bool is_sampled(std::uint64_t hash) const { return hash <= ~std::uint64_t{0} >> zeros_; }
    void keep(const Item& item);
    void combine();
    void thin(int zeros);

    std::vector<Item> items_;
    int zeros_ = 0;
  };

  void add_vertex(VertexId id, std::uint64_t ends);
  void add_row(VertexId source, VertexId target, bool weightless);
  void describe_vertices(double edges_per_row, GraphProfile& profile) const;
  [[nodiscard]] double largest_degree() const;

  GraphKind kind_;
  bool mirrored_;
  bool weighted_ = false;
  std::uint64_t rows_ = 0;
  std::uint64_t dropped_rows_ = 0;
  std::uint64_t declared_ = 0;
  VertexId largest_id_ = 0;
  std::uint64_t names_ = 0;
  std::uint64_t name_bytes_ = 0;
  std::uint64_t attribute_bytes_ = 0;
  Sample edges_;
  Sample vertices_;  ///< Each counts the rows that name it.
};

}  // namespace residua

#pragma once

#include <array>
#include <cstdint>
#include <vector>

#include "core/progress.hpp"
#include "graph/generate/generate_plant.hpp"
#include "graph/graph.hpp"

namespace residua {

enum class GraphFamily {
  rmat,
  chung_lu,      ///< Vertex i has weight (i + offset)^(-1 / (exponent - 1)).
  erdos_renyi,   ///< Every pair is as likely as any other.
  block_model,   ///< Chung-Lu's weights, with edges drawn towards the vertices' categories.
  thanksgiving,  ///< Two equal communities, whose features are in graph/generate/generate_thanksgiving.hpp.
};

struct ThanksgivingOptions {
  std::uint32_t features = 10;
  double separation = 2;  ///< Between the communities' means of each feature, whose deviation is 1.
  double cross = 0.1;     ///< The edges between the communities, over those within them.
  double swapped = 0.05;  ///< The share of all vertices that have the other community's features.
};

struct GeneratorOptions {
  GraphFamily family = GraphFamily::rmat;
  unsigned scale =
      10;              ///< The vertices are 0 to 2^scale - 1. The lower half are a bipartite graph's sources.
  double degree = 10;  ///< Each snapshot has round(degree * 2^scale / 2) distinct edges before planting.
  std::uint64_t seed = 1;

  std::array<double, 3> abc = {0.5, 0.125, 0.125};  ///< R-MAT's first three quadrant probabilities.
  double exponent = 2.5;                            ///< Of the degrees' power law; above 2.
  double offset = 1;                                ///< At least 1; a larger one makes the hubs smaller.
  std::uint32_t categories = 3;                     ///< Of the block model.
  double within = 0.8;  ///< The probability that a block model's edge is forced inside a category.
  ThanksgivingOptions thanksgiving;

  GraphKind kind = GraphKind::undirected;
  bool weighted = false;  ///< Weights are independent geometric counts from 1, with mean 3.

  std::uint32_t snapshots = 0;  ///< Above 0, rows have the times 0, 1, ...
  double persistence = 0;       ///< The probability that an edge is kept from one snapshot to the next.

  std::vector<Plant> plants;
  /// The share of its density that a plant with no appearances of its own has in each snapshot. If empty, all
  /// of it in every one.
  std::vector<double> profile;

  Progress progress;
};

struct GeneratedGraph {
  EdgeList edges;                   ///< Without loops, or repeats within a snapshot.
  std::vector<PlantedSet> planted;  ///< The same on every rank.
};

/// Collective. The same graph on any number of ranks; memory grows with a rank's share of the edges, at 28
/// bytes each. A request that the model cannot meet is a SharedError.
GeneratedGraph generate_graph(const Communicator& comm, const GeneratorOptions& options);

/// A vertex's category in the block model.
std::uint32_t category_of(const GeneratorOptions& options, VertexId vertex);

}  // namespace residua

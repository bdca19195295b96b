#include "nodes/reproduce/trainer.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

namespace residua::nodes {
namespace {

constexpr std::uint32_t kEpochsPerDraw = 4;
/// So many vertices are drawn, however many neighbours they have; or this share of a smaller sample.
constexpr double kLeastDrawn = 2048;
constexpr double kLeastDrawnShare = 1.0 / 16;

std::uint64_t sample_size(const Problem& problem) {
  const std::uint64_t given = problem.options.network.sample;
  return given > 0 ? given
                   : std::clamp<std::uint64_t>(1024 * problem.features.values.width, 1 << 15, 1 << 17);
}

/// Draws vertices so that they and their neighbours come to about the sample's size.
class Lottery {
 public:
  explicit Lottery(const Problem& problem) : key_(problem.options.seed, "vertices to train on") {
    const auto vertices = static_cast<double>(problem.graph.counts.vertices);
    const double rows = vertices + 2 * static_cast<double>(problem.graph.counts.edges);
    const auto size = static_cast<double>(sample_size(problem));
    chance_ = std::max(size / rows, std::min(kLeastDrawn, kLeastDrawnShare * size) / vertices);
  }

  [[nodiscard]] bool draws(VertexId id) const { return key_.stream(id).uniform() < chance_; }

 private:
  RandomKey key_;
  double chance_;
};

/// Collective. The edges with a drawn end.
Graph edges_around(const Graph& graph, const Lottery& lottery) {
  const Adjacency& adjacency = *graph.adjacency;
  EdgeList edges;
  edges.weighted = graph.weighted;
  for (LocalId vertex = 0; vertex < graph.owned(); ++vertex) {
    const VertexId own = graph.ids[vertex];
    if (!lottery.draws(own)) continue;
    if (!is_target(own)) edges.declared.push_back(own);
    for (std::uint64_t entry = adjacency.offsets[vertex]; entry < adjacency.offsets[vertex + 1]; ++entry) {
      const VertexId other = graph.ids[adjacency.columns[entry]];
      if (other < own && lottery.draws(other)) continue;
      edges.source.push_back(is_target(own) ? other : own);
      edges.target.push_back(without_role(is_target(own) ? own : other));
      if (edges.weighted) edges.weight.push_back(adjacency.weight(entry));
    }
  }
  return build_graph(graph.comm, std::move(edges), graph.kind);
}

}  // namespace

/// A drawn vertex has all its edges here. Given its neighbours' inputs, which the whole graph's messages have
/// made, a network predicts it as it would there.
struct Trainer::Neighbourhoods {
  explicit Neighbourhoods(const Problem& whole)
      : lottery(whole),
        graph(edges_around(whole.graph, lottery)),
        neighbours(graph),
        problem{graph, neighbours, whole.features, whole.options},
        messages(problem) {
    for (const VertexId id : graph.owned_ids()) rows.push_back(*whole.graph.find_owned(id));
  }

  [[nodiscard]] Exercise part_of(const Exercise& whole) const {
    Exercise part{{rows.size(), whole.input.width}, {rows.size(), whole.targets.width}};
    for (std::size_t row = 0; row < rows.size(); ++row) {
      std::copy_n(whole.input.row(rows[row]), part.input.width, part.input.row(row));
      std::copy_n(whole.targets.row(rows[row]), part.targets.width, part.targets.row(row));
      if (!lottery.draws(graph.ids[row])) std::fill_n(part.targets.row(row), part.targets.width, NAN);
    }
    return part;
  }

  Lottery lottery;
  Graph graph;
  Aggregator neighbours;
  Problem problem;
  Messages messages;
  Buffer<LocalId> rows;  ///< Of each owned vertex, in the whole graph.
};

Trainer::Trainer(const Problem& problem, Messages& messages) : problem_(problem), messages_(messages) {
  if (problem.graph.counts.vertices > sample_size(problem))
    sample_ = std::make_unique<Neighbourhoods>(problem);
}

Trainer::~Trainer() = default;

GraphNetwork Trainer::fit(std::string_view phase, std::uint32_t fold, RandomKey key, const Exercise& check,
                          const Draw& draw) {
  GraphNetwork network(problem_, messages_, check.targets.width, key);
  if (!sample_) {
    train(problem_, phase, Fold(problem_, fold), check, draw, network);
    return network;
  }
  Exercise lesson;
  const Draw draw_part = [&](std::uint32_t epoch) -> const Exercise& {
    if (epoch % kEpochsPerDraw == 0) lesson = sample_->part_of(draw(epoch));
    return lesson;
  };
  const Problem& problem = sample_->problem;
  const std::uint64_t products = problem.neighbours.products();
  GraphNetwork pupil(problem, sample_->messages, check.targets.width, key);
  train(problem, phase, Fold(problem, fold), sample_->part_of(check), draw ? draw_part : draw, pupil);
  network.parameters() = pupil.parameters();
  problem_.neighbours.add_products(problem.neighbours.products() - products);
  return network;
}

}  // namespace residua::nodes

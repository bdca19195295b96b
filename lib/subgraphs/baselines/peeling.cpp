#include "subgraphs/baselines/peeling.hpp"

#include <algorithm>
#include <array>
#include <limits>
#include <numeric>

#include "core/homes.hpp"

namespace residua {
namespace {

constexpr std::uint32_t kStanding = std::numeric_limits<std::uint32_t>::max();
constexpr std::uint64_t kRiseDivisor = 64;

class Peeler {
 public:
  Peeler(const Graph& graph, Span<const std::uint32_t> costs)
      : graph_(graph),
        costs_(costs),
        weighted_(graph.comm.any(!costs.empty())),
        loads_(graph.owned(), 0),
        standing_(graph.owned()),
        vertices_left_(graph.owned()) {
    result_.round.assign(graph.owned(), kStanding);
    result_.level.resize(graph.owned());
    std::iota(standing_.begin(), standing_.end(), 0);
    const Buffer<std::uint64_t>& offsets = graph.adjacency->offsets;
    for (const LocalId vertex : standing_) {
      for (std::uint64_t entry = offsets[vertex]; entry < offsets[vertex + 1]; ++entry)
        loads_[vertex] += cost(entry);
      load_left_ += loads_[vertex];
    }
  }

  /// Collective.
  Peeling run() {
    for (std::uint32_t round = 0;; ++round) {
      std::array<std::uint64_t, 3> totals = {vertices_left_, load_left_, due_.size()};
      graph_.comm.sum_each(totals);
      const auto [vertices, load, due] = totals;
      if (vertices == 0) return std::move(result_);
      const double density = static_cast<double>(load) / static_cast<double>(2 * vertices);
      if (density > result_.best_density) {
        result_.best_density = density;
        result_.best_round = round;
      }
      if (due == 0) raise_level();
      remove_due(round);
    }
  }

 private:
  struct Relief {
    VertexId vertex;
    std::uint64_t cost;
  };

  [[nodiscard]] std::uint64_t cost(std::uint64_t entry) const { return costs_.empty() ? 1 : costs_[entry]; }

  void raise_level() {
    const auto gone = [&](LocalId vertex) { return result_.round[vertex] != kStanding; };
    standing_.erase(std::remove_if(standing_.begin(), standing_.end(), gone), standing_.end());
    std::uint64_t least = std::numeric_limits<std::int64_t>::max();
    for (const LocalId vertex : standing_) least = std::min(least, loads_[vertex]);
    std::uint64_t& level = result_.last_level;
    level = std::max(graph_.comm.min(least), weighted_ ? level + level / kRiseDivisor : level);
    for (const LocalId vertex : standing_) {
      if (loads_[vertex] <= level) due_.push_back(vertex);
    }
  }

  void remove_due(std::uint32_t round) {
    batch_.swap(due_);
    due_.clear();
    for (const LocalId vertex : batch_) {
      result_.round[vertex] = round;
      result_.level[vertex] = result_.last_level;
      load_left_ -= loads_[vertex];
    }
    vertices_left_ -= batch_.size();
    const Adjacency& rows = *graph_.adjacency;
    Buffer<Relief> abroad;
    for (const LocalId vertex : batch_) {
      for (std::uint64_t entry = rows.offsets[vertex]; entry < rows.offsets[vertex + 1]; ++entry) {
        const LocalId other = rows.columns[entry];
        other < loads_.size() ? relieve(other, cost(entry))
                              : abroad.push_back({graph_.ids[other], cost(entry)});
      }
    }
    if (graph_.comm.size() == 1) return;
    for (const Relief& relief : route_home(graph_.comm, abroad.size(), [&](std::size_t item) {
                                  return abroad[item].vertex;
                                }).send(abroad))
      relieve(*graph_.find_owned(relief.vertex), relief.cost);
  }

  void relieve(LocalId vertex, std::uint64_t cost) {
    if (result_.round[vertex] != kStanding) return;
    const bool was_above = loads_[vertex] > result_.last_level;
    loads_[vertex] -= cost;
    load_left_ -= cost;
    if (was_above && loads_[vertex] <= result_.last_level) due_.push_back(vertex);
  }

  const Graph& graph_;
  Span<const std::uint32_t> costs_;
  bool weighted_;
  Peeling result_;
  Buffer<std::uint64_t> loads_;  ///< The cost of each vertex's remaining edges.
  Buffer<LocalId> standing_;     ///< As of the last rise of the level.
  Buffer<LocalId> due_;
  Buffer<LocalId> batch_;
  std::uint64_t vertices_left_;
  std::uint64_t load_left_ = 0;
};

}  // namespace

Peeling peel(const Graph& graph, Span<const std::uint32_t> costs) { return Peeler(graph, costs).run(); }

}  // namespace residua

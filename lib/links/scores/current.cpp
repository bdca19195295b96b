#include <fmt/core.h>

#include <algorithm>
#include <numeric>

#include "core/merging.hpp"
#include "links/scores/families.hpp"
#include "links/walks/connection.hpp"

namespace residua::links {
namespace {

/// Each halves the error at least, so this many reach rounding.
constexpr int kJacobiSteps = 56;

/// The links on a pair's paths as conductors. The source is held at 1 volt and the target at 0, and every
/// other vertex leaks to the ground through a conductance equal to that of its links.
class Circuit {
 public:
  explicit Circuit(const Connection& connection) {
    using Half = Connection::Half;
    std::vector<Link> links;
    const auto add = [&](VertexId end, const Half& half) {
      links.push_back({Pair{end, half.direct() ? half.middle : half.through}.ascending(), half.first});
      if (!half.direct()) links.push_back({Pair{half.through, half.middle}.ascending(), half.second});
    };
    connection.for_each_middle([&](Span<const Half> lefts, Span<const Half> rights) {
      for (const Half& left : lefts) {
        const auto joins = [&](const Half& right) { return Connection::join(left, right); };
        if (std::any_of(rights.begin(), rights.end(), joins)) add(connection.ends.source, left);
      }
      for (const Half& right : rights) {
        const auto joins = [&](const Half& left) { return Connection::join(left, right); };
        if (std::any_of(lefts.begin(), lefts.end(), joins)) add(connection.ends.target, right);
      }
    });
    sort_distinct(links);
    number(links, connection.ends);
    solve();
  }

  [[nodiscard]] double total_current() const {
    double current = 0;
    for (const Wire& wire : wires_) {
      if (wire.from == target_) current += wire.conductance * voltages_[wire.to];
    }
    return current;
  }

  /// A downhill path delivers its first current, times the share of each later vertex's outflow that follows
  /// it.
  [[nodiscard]] double best_path_current() const {
    std::vector<Wire> downhill;
    std::vector<double> outflow(voltages_.size());
    for (const Wire& wire : wires_) {
      const double current = wire.conductance * (voltages_[wire.from] - voltages_[wire.to]);
      outflow[wire.from] += wire.conductance * voltages_[wire.from] + std::max(current, 0.0);
      if (current > 0) downhill.push_back({wire.from, wire.to, current});
    }
    std::sort(downhill.begin(), downhill.end(),
              [&](const Wire& a, const Wire& b) { return voltages_[a.from] > voltages_[b.from]; });
    std::vector<double> best(voltages_.size());
    for (const auto& [from, to, current] : downhill) {
      best[to] = std::max(best[to], from == source_ ? current : best[from] * current / outflow[from]);
    }
    return best[target_];
  }

 private:
  struct Link {
    Pair ends;
    double weight;

    bool operator<(const Link& other) const { return ends < other.ends; }
    bool operator==(const Link& other) const { return ends == other.ends; }
  };
  struct Wire {
    LocalId from;
    LocalId to;
    double conductance;
  };

  void number(const std::vector<Link>& links, Pair ends) {
    std::vector<VertexId> ids = {ends.source, ends.target};
    for (const Link& link : links) ids.insert(ids.end(), {link.ends.source, link.ends.target});
    sort_distinct(ids);
    const VertexFinder number_of(ids);
    source_ = number_of(ends.source);
    target_ = number_of(ends.target);
    voltages_.resize(ids.size());
    for (const Link& link : links) {
      const Wire wire{number_of(link.ends.source), number_of(link.ends.target), link.weight};
      wires_.insert(wires_.end(), {wire, {wire.to, wire.from, wire.conductance}});
    }
  }

  void solve() {
    std::vector<double> totals(voltages_.size());
    for (const Wire& wire : wires_) totals[wire.from] += wire.conductance;
    std::vector<double> next(voltages_.size());
    for (int step = 0; step < kJacobiSteps && !wires_.empty(); ++step) {
      std::fill(next.begin(), next.end(), 0);
      for (const Wire& wire : wires_) next[wire.from] += wire.conductance * voltages_[wire.to];
      for (std::size_t vertex = 0; vertex < next.size(); ++vertex)
        voltages_[vertex] = next[vertex] / (2 * totals[vertex]);
      voltages_[source_] = 1;
      voltages_[target_] = 0;
    }
  }

  LocalId source_ = 0;
  LocalId target_ = 0;
  std::vector<Wire> wires_;  ///< Each link in both directions.
  std::vector<double> voltages_;
};

/// For a walk that finds, on either side of a bipartite graph, every vertex with a circuit to its source.
ScoreOptions within_four_links() {
  ScoreOptions options;
  options.length = 4;
  options.sides = Sides::sources;
  return options;
}

/// The pair's own link is never part of its circuit.
class CurrentScorer : public Scorer {
 public:
  CurrentScorer(const SharedNetwork& graph, const ScoreOptions& options, Current current)
      : Scorer(graph),
        current_(current),
        progress_(options.progress),
        nearby_(local_walk_scorer({graph}, within_four_links())) {}

  void sweep(Span<const VertexId> sources, SweepSink& sink) override {
    sweep_candidates(*nearby_, sources, sink);
  }
  [[nodiscard]] bool symmetric() const override { return current_ == Current::total; }
  [[nodiscard]] std::uint64_t products() const override { return nearby_->products(); }

 protected:
  Scores compute(const Pairs& pairs, OwnLink /*own*/) override {
    Scores scores(pairs.size());
    for_each_connection(network(), pairs, [&](std::size_t pair, const Connection& connection) {
      if (pair % 256 == 255)
        progress_.status("solving circuits", fmt::format("{}% of the pairs", 100 * pair / pairs.size()));
      const Circuit circuit(connection);
      scores[pair] = {current_ == Current::total ? circuit.total_current() : circuit.best_path_current(), 0};
    });
    return scores;
  }

 private:
  Current current_;
  Progress progress_;
  OwnedScorer nearby_;
};

}  // namespace

OwnedScorer current_scorer(const Evidence& evidence, const ScoreOptions& options, Current current) {
  return std::make_unique<CurrentScorer>(evidence.network, options, current);
}

}  // namespace residua::links

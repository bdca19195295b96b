#include "links/history.hpp"

#include <cmath>

#include "graph/edge_rows.hpp"

namespace residua::links {
namespace {

/// Rows that have faded below this are dropped: products of several such weights would leave a double's
/// range.
constexpr double kFaintest = 1e-60;

SharedNetwork network_of(const Evidence& evidence, EdgeList rows) {
  const Graph& graph = evidence.network->graph();
  return std::make_shared<const Network>(build_graph(graph.comm, std::move(rows), graph.kind));
}

class ChangeScorer : public Scorer {
 public:
  ChangeScorer(std::unique_ptr<Scorer> now, std::unique_ptr<Scorer> before)
      : Scorer(now->shared_network()), now_(std::move(now)), before_(std::move(before)) {}

  void sweep(Span<const VertexId> sources, SweepSink& sink) override {
    sweep_candidates(*before_, sources, sink);
  }
  [[nodiscard]] double unrelated() const override { return kUndefined; }
  [[nodiscard]] bool symmetric() const override { return now_->symmetric(); }
  [[nodiscard]] std::uint64_t products() const override { return now_->products() + before_->products(); }

 protected:
  Scores compute(const Pairs& pairs, OwnLink own) override {
    Scores scores = now_->score(pairs, own);
    const Scores earlier = before_->score(pairs, own);
    for (std::size_t pair = 0; pair < pairs.size(); ++pair) {
      const Score now = scores[pair];
      const double size = std::abs(earlier[pair].value);
      if (size == 0 || !std::isfinite(size) || !std::isfinite(now.value)) {
        scores[pair] = {kUndefined, 0};
      } else {
        scores[pair] = {(now.value - earlier[pair].value) / size,
                        (now.error + earlier[pair].error * std::abs(now.value) / size) / size};
      }
    }
    return scores;
  }

 private:
  std::unique_ptr<Scorer> now_;
  std::unique_ptr<Scorer> before_;
};

}  // namespace

SharedNetwork decayed(const Evidence& evidence, double decay) {
  EdgeList rows = *evidence.rows;
  rows.weight.resize(rows.size(), 1.0);
  rows.weighted = true;
  for (std::size_t row = 0; row < rows.size(); ++row) {
    const double left = std::pow(decay, rows.time[row]);
    rows.weight[row] *= left < kFaintest ? 0 : decay < 1 ? (1 - decay) * left : 1;
  }
  return network_of(evidence, std::move(rows));
}

Evidence rewound(const Evidence& evidence, std::size_t steps) {
  const auto shift = static_cast<double>(steps);
  EdgeList rows =
      select_rows(*evidence.rows, [&](std::size_t row) { return evidence.rows->time[row] >= shift; });
  for (double& age : rows.time) age -= shift;
  return {network_of(evidence, rows), std::make_shared<const EdgeList>(rows)};
}

std::unique_ptr<Scorer> relative_change(std::unique_ptr<Scorer> now, std::unique_ptr<Scorer> before) {
  return std::make_unique<ChangeScorer>(std::move(now), std::move(before));
}

}  // namespace residua::links

#include <algorithm>
#include <array>
#include <cmath>

#include "core/homes.hpp"
#include "core/merging.hpp"
#include "links/queries.hpp"
#include "links/scores/families.hpp"
#include "links/scores/spectrum.hpp"

namespace residua::links {
namespace {

/// Eigenvalues beyond the rank, to see how far a tie at the cut reaches.
constexpr std::size_t kSpareValues = 3;
constexpr double kValuesPerRound = 1 << 21;

/// An eigenpair in one of the solves.
struct Mode {
  double value;
  const Eigenpairs* solve;
  std::size_t column;
};

/// Sums f(eigenvalue) u(x) u(y) over the eigenpairs of largest magnitude. A graph with roles has its
/// eigenvalues in pairs of opposite sign, with vectors that differ in the sign of one side, so one of each
/// pair is kept.
class LowRankScorer : public Scorer {
 public:
  LowRankScorer(const SharedNetwork& shared, const ScoreOptions& options, Spectral spectral)
      : Scorer(shared) {
    const Graph& graph = shared->graph();
    if (graph.counts.edges == 0) return;
    const bool has_roles = graph.kind != GraphKind::undirected;
    const double tolerance = std::max(options.tolerance, 1e-12);
    std::vector<Eigenpairs> solves;
    for (int sign = 0; sign < (has_roles ? 1 : 2); ++sign) {
      solves.push_back(
          adjacency_eigenpairs(graph, options.rank + kSpareValues, sign == 1, tolerance, options));
      products_ += solves.back().products;
    }
    if (spectral == Spectral::katz) require_katz_converges(options.beta, solves[0].values[0]);
    const auto worth = [&](double value) {
      if (spectral == Spectral::katz) return options.beta * value / (1 - options.beta * value);
      return spectral == Spectral::entry ? value : value * value;
    };
    const std::vector<Mode> modes = choose_modes(solves, options.rank, std::max(100 * tolerance, 1e-8));
    for (const Mode& mode : modes) {
      const double mirrored = has_roles ? worth(-mode.value) : 0;
      worths_[0].push_back(worth(mode.value) + mirrored);
      worths_[1].push_back(worth(mode.value) - mirrored);
    }
    error_ = 2 * tolerance * worth(solves[0].values[0]);
    copy_vectors(modes);
  }

  [[nodiscard]] std::uint64_t products() const override { return products_; }

  void sweep(Span<const VertexId> sources, SweepSink& sink) override {
    std::vector<double> rows(sources.size() * width());
    for (std::size_t source = 0; source < sources.size(); ++source)
      copy_row(sources[source], rows.data() + source * width());
    comm().sum_each(rows);
    for (std::size_t source = 0; source < sources.size(); ++source) {
      const double least = sink.least(source);
      for (LocalId vertex = 0; width() > 0 && vertex < network().owned(); ++vertex) {
        if (!is_swept(vertex)) continue;
        const Pair pair{sources[source], network().id(vertex)};
        const Score score = combine(pair, rows.data() + source * width(), vectors_.row(vertex));
        if (score.value >= least && score.value != 0) sink.take(source, pair.target, score);
      }
    }
  }

  // By the Cauchy-Schwarz inequality.
  Buffer<double> bounds() override {
    Buffer<double> norms = network().by_owned([&](LocalId vertex) {
      double sum = 0;
      for (std::size_t mode = 0; mode < width(); ++mode) {
        const double entry = vectors_.row(vertex)[mode];
        sum += std::max(std::abs(worths_[0][mode]), std::abs(worths_[1][mode])) * entry * entry;
      }
      return std::sqrt(sum);
    });
    const double largest = comm().max(norms.empty() ? 0 : *std::max_element(norms.begin(), norms.end()));
    for (double& norm : norms) norm *= largest;
    return norms;
  }

 protected:
  Scores compute(const Pairs& pairs, OwnLink /*own*/) override {
    Scores scores(pairs.size());
    const auto run = [&](std::size_t first, std::size_t last) {
      const auto end = [&](std::size_t index) {
        return index % 2 == 0 ? pairs[first + index / 2].source : pairs[first + index / 2].target;
      };
      const Router router =
          route_home(comm(), 2 * (last - first), [&](std::size_t index) { return end(index); });
      const Buffer<VertexId> asked = router.send_each(end);
      Buffer<double> rows(asked.size() * width(), 0.0);
      for (std::size_t index = 0; index < asked.size(); ++index)
        copy_row(asked[index], rows.data() + index * width());
      rows = router.reply(rows, width());
      for (std::size_t pair = first; pair < last; ++pair) {
        const double* source = rows.data() + 2 * (pair - first) * width();
        scores[pair] = combine(pairs[pair], source, source + width());
      }
    };
    for_each_run(
        comm(), pairs.size(), kValuesPerRound,
        [&](std::size_t) { return static_cast<double>(2 * width() + 2); }, run);
    return scores;
  }

 private:
  /// Values that tie at the cut are all taken, or if they may go on beyond the solves all left: any choice
  /// among them would depend on the numbering.
  static std::vector<Mode> choose_modes(const std::vector<Eigenpairs>& solves, std::size_t rank,
                                        double blur) {
    const double zero = blur * solves[0].values[0];
    std::vector<Mode> modes;
    double unseen = 0;
    for (const Eigenpairs& solve : solves) {
      for (std::size_t column = 0; column < solve.values.size() && solve.values[column] > zero; ++column) {
        modes.push_back(
            {&solve == solves.data() ? solve.values[column] : -solve.values[column], &solve, column});
      }
      if (solve.values.size() == rank + kSpareValues) unseen = std::max(unseen, solve.values.back());
    }
    std::stable_sort(modes.begin(), modes.end(),
                     [](const Mode& a, const Mode& b) { return std::abs(a.value) > std::abs(b.value); });
    if (modes.size() <= rank) return modes;
    const double cut = std::abs(modes[rank - 1].value);
    const double least = unseen > cut - zero ? cut + zero : cut - zero;
    while (!modes.empty() && std::abs(modes.back().value) < least) modes.pop_back();
    return modes;
  }

  void copy_vectors(const std::vector<Mode>& modes) {
    vectors_ = Panel<double>(network().owned(), modes.size());
    for (std::size_t mode = 0; mode < modes.size(); ++mode) {
      const auto copy = [&](const auto& panel) {
        for (LocalId vertex = 0; vertex < network().owned(); ++vertex)
          vectors_.row(vertex)[mode] = panel.row(vertex)[modes[mode].column];
      };
      std::visit(copy, modes[mode].solve->vectors);
    }
  }

  [[nodiscard]] std::size_t width() const { return vectors_.width; }

  void copy_row(VertexId id, double* row) const {
    if (const LocalId vertex = network().find_owned(id); vertex != kAbsent)
      std::copy_n(vectors_.row(vertex), width(), row);
  }

  /// What is within the error of 0 becomes 0, so that pairs in different components tie.
  [[nodiscard]] Score combine(Pair pair, const double* source, const double* target) const {
    const std::vector<double>& worths = worths_[is_target(pair.source) == is_target(pair.target) ? 0 : 1];
    double sum = 0;
    for (std::size_t mode = 0; mode < width(); ++mode) sum += worths[mode] * (source[mode] * target[mode]);
    return {std::abs(sum) > error_ ? sum : 0, error_};
  }

  std::array<std::vector<double>, 2> worths_;  ///< Of each mode, for pairs on one side and for pairs across.
  Panel<double> vectors_;                      ///< By owned vertex.
  double error_ = 0;
  std::uint64_t products_ = 0;
};

}  // namespace

OwnedScorer low_rank_scorer(const Evidence& evidence, const ScoreOptions& options, Spectral spectral) {
  const auto build = [=](const SharedNetwork& network) {
    return std::make_unique<LowRankScorer>(network, options, spectral);
  };
  return rebuilding(evidence.network, build, options);
}

}  // namespace residua::links

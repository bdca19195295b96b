#include "pipeline/sizing/memory_model.hpp"

#include <algorithm>
#include <cmath>
#include <functional>

#include "graph/id_index.hpp"
#include "graph/row_spool.hpp"
#include "linalg/footprint.hpp"
#include "partition/moves/board.hpp"
#include "partition/refine.hpp"
#include "subgraphs/detect.hpp"

namespace residua {
namespace {

constexpr double kMebibyte = 1 << 20;
constexpr double kId = sizeof(VertexId);
constexpr double kLocal = sizeof(LocalId);
constexpr double kOffset = sizeof(std::uint64_t);
constexpr double kReal = sizeof(double);

// The searches' caches grow with what they happen to find, so these two are measured, on R-MAT.
constexpr double kSearchBytes = 14 * kMebibyte;
constexpr double kSearchBytesPerEntry = 5;
constexpr double kMostSearchedEntries = 1 << 23;

// Measured with Open MPI 4.1: what a job touches beyond a fresh process, and for each other rank.
constexpr double kLibraryBytes = 6 * kMebibyte;
constexpr double kBytesPerRankOnNode = 0.6 * kMebibyte;
constexpr double kBytesPerRank = 16 << 10;

/// A survey's counts are trusted to within this share.
constexpr double kSurveyMargin = 0.97;

/// How much of each thing one rank has. A count that is left at 0 is not relied on.
struct RankShare {
  double hub = 0;   ///< The degree of its own.
  double rows = 0;  ///< As read.
  double declared = 0;
  double home_rows = 0;  ///< Those that name one of its vertices.
  double owned = 0;
  double active = 0;  ///< Owned vertices with an edge.
  double entries = 0;
  double ghosts = 0;
  double nonzeros = 0;  ///< Of its block, which also names the next two.
  double remote_rows = 0;
  double remote_columns = 0;
};

RankShare even_share_of(const GraphProfile& graph, double ranks) {
  RankShare share;
  share.rows = graph.rows / ranks;
  share.declared = graph.declared / ranks;
  share.home_rows = graph.edges / ranks;
  share.owned = graph.vertices / ranks;
  share.active = graph.connected / ranks;
  share.entries = share.nonzeros = 2 * graph.edges / ranks;
  return share;
}

/// Of a rank that is dealt random vertices, and a hub of this degree.
RankShare hashed_share_of(const GraphProfile& graph, Grid grid, double hub) {
  const double ranks = grid.parts();
  const double elsewhere = 1 - 1 / ranks;
  const double by_hub = std::min(1.0, hub / std::max(graph.connected, 1.0));
  // Of the vertices of so many other ranks, those with a neighbour in one of so many equal groups.
  const auto named = [&](double other_ranks, double groups) {
    return other_ranks * graph.connected / ranks * (by_hub + (1 - by_hub) * graph.reach(1 / groups));
  };
  RankShare share = even_share_of(graph, ranks);
  share.hub = hub;
  share.entries += hub * elsewhere;
  share.home_rows = (1 + elsewhere) * share.rows + hub * elsewhere * graph.rows / std::max(graph.edges, 1.0);
  share.ghosts = named(ranks - 1, ranks);
  share.nonzeros += hub * (1.0 / grid.rows + 1.0 / grid.columns - 2 / ranks);
  share.remote_rows = named(grid.columns - 1, grid.columns);
  share.remote_columns = named(grid.rows - 1, grid.rows);
  return share;
}

/// Which arrays a model adds up.
enum class Counted {
  certain,  ///< All that are sure to be there.
  large,    ///< Those in huge pages.
  small,    ///< Those on the heap.
};

/// Each method gives the bytes of one structure or phase, named as in the code that makes it.
class Model {
 public:
  Model(const GraphProfile& graph, const Workload& work, Grid grid, const RankShare& share, Counted counted)
      : graph_(graph),
        work_(work),
        grid_(grid),
        my_(share),
        counted_(counted),
        least_(counted == Counted::certain),
        request_(request_of(graph, work)) {}

  [[nodiscard]] double loading() const {
    if (work_.series) return dictionary() + 2 * rows(static_cast<double>(RowSpool::batch_rows()));
    const bool is_narrow = work_.narrow_rows && without_role(graph_.largest_id) >> 32 == 0;
    const double held = is_narrow ? 2 * array(my_.rows, kLocal) + weights(my_.rows) : rows(my_.rows);
    return dictionary() + held + array(my_.declared, kId);
  }

  /// A time step builds its newest snapshot beside the others.
  [[nodiscard]] double building_snapshot() const {
    return snapshots() - snapshot().own_graph() + overlay() + warm_start() + snapshot().building();
  }

  /// The window's sum, its filtered copy, and for a search what is left of that without habits.
  [[nodiscard]] double filtering() const {
    const double sums = work_.series->summed ? 2 * own_graph() : 0;
    const double news = work_.series->has_past ? own_graph() + array(my_.entries, 3) : 0;
    return dictionary() + snapshots() + overlay() + warm_start() + sums + news;
  }

  [[nodiscard]] double building() const {
    const double sending =
        grid_.parts() == 1 ? 0 : rows(my_.rows) + rows(my_.home_rows) + array(my_.declared, kId);
    const double index = IdIndex::bytes_for(2 * my_.home_rows + my_.declared, local(), graph_.largest_id);
    const double numbering = rows(my_.home_rows) + (least_ ? 0 : array(index, 1)) +
                             (grid_.parts() == 1 ? 1 : 2) * array(local(), kId);
    const double compressing = array(local(), kId) + array(my_.home_rows, kId) + weights(my_.home_rows) +
                               adjacency(0, my_.entries, graph_.weighted);
    return dictionary() + std::max({least_ ? 0 : sending, numbering, compressing});
  }

  [[nodiscard]] double partitioning() const {
    const auto lines = static_cast<double>(Board(grid_).lines);
    const double guests = my_.entries / kMoveBatches;
    const double batches =
        kMoveBatches * (array(my_.active / kMoveBatches, 3 * kLocal) +
                        array(my_.active / kMoveBatches + guests, kLocal) + array(guests, kLocal));
    const double nets = array(my_.owned + guests, lines) + array(guests, lines);
    return before_layout() + batches + nets + 4 * array(my_.owned, kLocal) + array(local(), kLocal);
  }

  [[nodiscard]] double laying_out() const {
    const double places = 2 * array(my_.owned + my_.remote_columns, kLocal) + array(remote(), kLocal);
    const double kept_rows = detects() || shares_rows() || work_.series ? 0 : -own_adjacency();
    const double tiling = kept_rows + block() + matrix() - array(my_.owned, kLocal) + places;
    if (shares_rows()) return before_layout() + tiling;
    const double router = array(my_.owned, kLocal) + array(local(), kLocal);
    const double sending = array(my_.entries, kId) + array(my_.nonzeros, kId) + array(my_.nonzeros, kLocal);
    const double sorting =
        matrix_is_weighted() ? 2 * array(my_.nonzeros, kId) + adjacency(0, my_.nonzeros, true) : 0;
    return before_layout() + std::max(tiling, block_vertices() + router + std::max(sending, sorting));
  }

  /// With `extra_panels` beside the basis.
  [[nodiscard]] double solving(const SolverFootprint& solver, std::size_t extra_panels = 0) const {
    const auto scalar = static_cast<double>(solver.scalar_bytes);
    const auto row = static_cast<double>(solver.row_bytes);
    const auto panels = [&](std::size_t count) {
      return static_cast<double>(count) * array(my_.active, row);
    };
    const double results =
        panels(solver.result_panels) + array(my_.owned, scalar * static_cast<double>(solver.count));
    const double basis = panels((least_ ? solver.least_panels : solver.most_panels) + extra_panels);
    const double recurrence = least_ && !detects() ? 0 : array(my_.active, row);
    const double terms = recurrence + (detects() ? 2 : 1) * array(my_.active, scalar);
    const double messages =
        array(my_.remote_rows, row) + (least_ ? 0 : array(std::min(my_.owned, 0x1p18), row));
    const double converted = matrix_is_weighted() && scalar < kReal ? array(my_.nonzeros, scalar) : 0;
    const double released =
        detects() || work_.series ? 0 : own_adjacency() + array(local(), kId) - array(my_.owned, kId);
    return before_layout() - released + matrix() + terms + messages + converted + std::max(basis, results);
  }

  /// The estimates are formed beside the basis and copied into the graph's order, and a resumed solve keeps
  /// its start. One with few products is saved only at its end.
  [[nodiscard]] double saving() const {
    return solving(solver(), request_.max_products > 0 ? 0 : 3 * solver().result_panels);
  }

  [[nodiscard]] double searching() const {
    return before_layout() + (counted_ == Counted::small ? kSearchBytes : 0) +
           array(std::min(my_.entries, kMostSearchedEntries), kSearchBytesPerEntry) + array(my_.entries, 2);
  }

  [[nodiscard]] SolverFootprint solver(bool retry = false) const {
    return footprint_of(static_cast<std::uint64_t>(graph_.connected), request_, retry);
  }

 private:
  static EigenOptions request_of(const GraphProfile& graph, const Workload& work) {
    if (work.task == Workload::Task::detect) {
      DetectOptions options;
      options.eigenvectors = work.eigenpairs;
      options.tolerance = work.tolerance;
      return search_request(static_cast<std::uint64_t>(graph.edges), options);
    }
    EigenOptions request;
    if (work.eigenpairs > 0) request.count = work.eigenpairs;
    if (work.tolerance > 0) request.tolerance = work.tolerance;
    return request;
  }

  [[nodiscard]] bool detects() const { return work_.task == Workload::Task::detect; }
  [[nodiscard]] bool matrix_is_weighted() const { return graph_.weighted && !detects(); }
  [[nodiscard]] bool shares_rows() const { return grid_.columns == 1 && !work_.partitions; }
  [[nodiscard]] double local() const { return my_.owned + my_.ghosts; }
  [[nodiscard]] double remote() const { return my_.remote_rows + my_.remote_columns; }

  /// A large one ends with a huge page, of which half is unused on average.
  [[nodiscard]] double array(double count, double item_bytes) const {
    const double bytes = count * item_bytes;
    if (least_) return bytes;
    if (bytes < 2 * kMebibyte) return counted_ == Counted::small ? bytes : 0;
    return counted_ == Counted::large ? bytes + kMebibyte : 0;
  }
  [[nodiscard]] double weights(double count) const { return graph_.weighted ? array(count, kReal) : 0; }
  [[nodiscard]] double rows(double count) const { return 2 * array(count, kId) + weights(count); }
  [[nodiscard]] double adjacency(double rows, double entries, bool weighted) const {
    return array(rows, kOffset) + array(entries, kLocal) + (weighted ? array(entries, kReal) : 0);
  }
  [[nodiscard]] double own_adjacency() const { return adjacency(my_.owned, my_.entries, graph_.weighted); }

  [[nodiscard]] double own_graph() const { return array(local(), kId) + own_adjacency(); }

  [[nodiscard]] Model snapshot() const {
    const GraphProfile& one = work_.series->snapshot;
    return {one, work_, grid_, hashed_share_of(one, grid_, std::min(my_.hub, one.largest_degree)), counted_};
  }
  [[nodiscard]] double snapshots() const { return work_.series->held * snapshot().own_graph(); }
  [[nodiscard]] double overlay() const {
    if (!work_.series->summed) return 0;
    return array(local(), kId) + array(local(), 2) + adjacency(my_.owned, my_.entries, false) +
           array(my_.entries, 2);
  }
  [[nodiscard]] double warm_start() const {
    return array(my_.owned, kId) +
           array(my_.owned, static_cast<double>(solver().scalar_bytes * solver().count));
  }

  /// All that a time step holds but the graph that it solves, which may be one of the snapshots.
  [[nodiscard]] double beside_window() const {
    if (!work_.series) return 0;
    const bool is_copy = work_.series->summed || work_.series->has_past;
    return snapshots() - (is_copy ? 0 : snapshot().own_graph()) + overlay() + warm_start() +
           2 * array(local(), kId);
  }

  /// Names and attributes. The table of names is a power of two, at most half full.
  [[nodiscard]] double dictionary() const {
    const double names = graph_.names / grid_.parts();
    const double slots = least_ || names < 1 ? 2 * names : std::exp2(std::ceil(std::log2(2 * names)));
    const double rest =
        least_ ? names : array(names, graph_.name_bytes) + array(graph_.attribute_bytes / grid_.parts(), 1);
    return array(slots, 2 * kId) + 2 * array(names, kId) + rest;
  }

  /// The graph and the fitted model, with what the detector adds to them.
  [[nodiscard]] double before_layout() const {
    const double roles = graph_.kind == GraphKind::undirected ? 0 : array(my_.owned, kLocal);
    const double fitted = dictionary() + own_graph() + array(my_.owned, kReal) + roles + beside_window();
    if (!detects()) return fitted;
    const double degrees = (graph_.kind == GraphKind::directed ? 2 : 1) * array(local(), kLocal);
    // A weighted graph is searched as its pattern and as levels of weight.
    const double copies = 2 * array(local(), kId) + own_adjacency() +
                          adjacency(my_.owned, my_.entries, false) + array(my_.owned, kReal);
    return fitted + degrees + array(my_.owned, kReal) + (graph_.weighted ? copies : 0);
  }

  [[nodiscard]] double block_vertices() const {
    return array(my_.owned, kId) + array(my_.owned, kLocal) + array(remote(), kId) +
           (matrix_is_weighted() ? array(my_.owned, kReal) : 0);
  }
  [[nodiscard]] double block() const {
    return block_vertices() +
           (shares_rows() ? 0 : adjacency(my_.owned + my_.remote_rows, my_.nonzeros, matrix_is_weighted()));
  }

  [[nodiscard]] double matrix() const {
    const double relocation = work_.partitions ? array(my_.owned, kId + 3 * kLocal) : 0;
    return 3 * array(my_.owned, kLocal) + adjacency(0, my_.nonzeros, matrix_is_weighted()) +
           array(remote(), kLocal) + relocation;
  }

  const GraphProfile& graph_;
  const Workload& work_;
  Grid grid_;
  RankShare my_;
  Counted counted_;
  bool least_;
  EigenOptions request_;
};

}  // namespace

const PhaseMemory& RankMemory::peak() const {
  return *std::max_element(phases.begin(), phases.end(),
                           [](const PhaseMemory& a, const PhaseMemory& b) { return a.bytes < b.bytes; });
}

RankMemory estimate_memory(const GraphProfile& graph, const Workload& work, int ranks, WhichRank which) {
  const Grid grid = grid_for(ranks, work.layout);
  const RankShare share =
      hashed_share_of(graph, grid, which == WhichRank::busiest ? graph.largest_degree : 0);
  const Model large(graph, work, grid, share, Counted::large);
  const Model small(graph, work, grid, share, Counted::small);
  // A job keeps freed huge pages for its next large arrays, as the heap does its room for small ones.
  double in_pages = 0;
  double on_heap = 0;
  const auto after = [&](const auto& phase) {
    in_pages = std::max(in_pages, std::invoke(phase, large));
    on_heap = std::max(on_heap, std::invoke(phase, small));
    return in_pages + on_heap;
  };
  RankMemory memory;
  memory.local_vertices = share.owned + share.ghosts;
  memory.phases.push_back({"load", after(&Model::loading)});
  if (work.task == Workload::Task::read) return memory;
  memory.phases.push_back({"build", after(work.series ? &Model::building_snapshot : &Model::building)});
  if (work.series) memory.phases.push_back({"filter", after(&Model::filtering)});
  if (work.partitions) memory.phases.push_back({"partition", after(&Model::partitioning)});
  memory.phases.push_back({"lay out", after(&Model::laying_out)});
  memory.phases.push_back({"solve", after([](const Model& model) { return model.solving(model.solver()); })});
  if (work.task == Workload::Task::detect) memory.phases.push_back({"search", after(&Model::searching)});
  memory.on_retry = memory.while_saving = after(&Model::saving);
  if (work.task == Workload::Task::eigs)
    memory.on_retry = after([](const Model& model) { return model.solving(model.solver(true), 1); });
  return memory;
}

// The ranks wait for one another while they load and solve. In between, one may free what another is yet to
// allocate.
double least_memory(const GraphProfile& graph, const Workload& work, int ranks) {
  if (work.series) return 0;
  Workload hashed = work;
  hashed.partitions = false;
  const Model model(graph, hashed, grid_for(ranks), even_share_of(graph, ranks), Counted::certain);
  double bytes = model.loading();
  if (work.task != Workload::Task::read && graph.edges > 0)
    bytes = std::max({bytes, model.solving(model.solver()), ranks == 1 ? model.building() : 0});
  return kSurveyMargin * bytes;
}

double baseline_memory(double process_bytes, int ranks, int ranks_per_node) {
  return process_bytes + kLibraryBytes + (ranks_per_node - 1) * kBytesPerRankOnNode +
         (ranks - 1) * kBytesPerRank;
}

}  // namespace residua

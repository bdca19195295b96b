#include "subgraphs/detect.hpp"

#include <algorithm>
#include <cmath>

#include "model/residual.hpp"
#include "subgraphs/dominant_set.hpp"
#include "subgraphs/search/evidence.hpp"
#include "subgraphs/search/follow_leads.hpp"
#include "subgraphs/search/heavy_edges.hpp"
#include "subgraphs/search/probe.hpp"
#include "subgraphs/search/search_rounds.hpp"
#include "subgraphs/search/spectral_pools.hpp"
#include "subgraphs/search/triangles.hpp"
#include "subgraphs/searched_graph.hpp"
#include "subgraphs/set_totals.hpp"

namespace residua {
namespace {

/// The vectors only have to show where to look. A rough mixture of the leading eigenvectors does that best,
/// for it still holds the small sets that converged ones would shed. A small graph gets more, as they cost
/// little there.
constexpr std::size_t kVectorsOfSmallGraph = 16;
constexpr std::size_t kVectorsOfLargeGraph = 8;
constexpr std::uint64_t kLargeGraphEdges = std::uint64_t{1} << 19;
constexpr double kTolerance = 0.1;
constexpr std::uint64_t kProductsPerVector = 8;

constexpr std::size_t kNearestMisses = 3;
constexpr std::size_t kMissesWeighed = 12;

/// Stands for the evidence of a graph that has no subgraph to score.
constexpr double kNoEvidence = -100;

/// Above this degree a vertex is a hub: its row is sampled, and probes do not pass through it.
std::uint32_t hub_degree(const NullModel& model) {
  return static_cast<std::uint32_t>(std::max(256.0, 8 * model.mean_degree()));
}

Vectors residual_eigenvectors(const SearchedGraph& searched, const EigenSolver& solve,
                              const DetectOptions& options) {
  const Graph& pattern = searched.pattern();
  const EigenOptions request = search_request(pattern.counts.edges, options);
  return solve(pattern, residual_terms(pattern, searched.expectation(), Scaling::degree), request).vectors;
}

/// Searches from the eigenvectors, then from probes, triangles and heavy edges.
std::vector<Candidate> find_candidates(const SearchedGraph& searched, const EigenSolver& solve,
                                       const DetectOptions& options) {
  const Graph& graph = searched.scored();
  const Expectation& expectation = searched.expectation();
  const NullModel model(graph, expectation, searched.degree());
  const std::uint32_t hub = hub_degree(model);
  Neighbourhoods rows(graph, {searched.degree(), expectation.factor, expectation.group, hub, false});
  SearchSpace space{model, rows, searched.levels()};
  Findings findings(graph.kind);

  std::vector<Pool> pools;
  std::vector<VertexId> probed;
  {
    const Vectors vectors = residual_eigenvectors(searched, solve, options);
    options.progress.status("searching");
    const Buffer<float> norms = squared_row_norms(vectors);
    pools = spectral_pools(graph, vectors, norms, options.max_size);
    probed = vertices_to_probe(graph, searched.merged_degree(), norms, hub,
                               std::max(graph.counts.edges, options.edges_of_whole));
  }
  search_pools(graph.comm, space, pools, options.max_size, findings);

  const auto follow = [&](const std::vector<Lead>& leads, const std::function<Pool(VertexId)>& pool_of) {
    follow_leads(graph.comm, space, leads, pool_of, options.max_size, findings);
  };
  Neighbourhoods merged_rows(graph, {searched.merged_degree(), {}, {}, hub, true});
  Prober prober(model, graph.kind == GraphKind::directed ? merged_rows : rows, hub);
  follow(prober.probe(probed), [&](VertexId vertex) { return prober.pool(vertex); });
  if (graph.kind != GraphKind::bipartite) {
    TriangleScreen triangles(searched.pattern(), model, searched.merged_degree(), 4 * hub);
    follow(triangles.screen(), [&](VertexId vertex) { return triangles.pool(vertex); });
  }
  if (space.levels > 0)
    follow(heavy_leads(graph), [&](VertexId vertex) { return heavy_pool(graph, vertex); });
  return findings.ranked();
}

double p_value_of(double log_evidence) { return std::min(1.0, std::exp(-log_evidence)); }

Detection judge(std::vector<Candidate> ranked, const DetectOptions& options) {
  Detection result;
  result.log_evidence = kNoEvidence;
  for (const Candidate& set : ranked) result.log_evidence = std::max(result.log_evidence, set.log_evidence);
  result.p_value = p_value_of(result.log_evidence);
  result.detected = !ranked.empty() && result.p_value <= options.level;
  std::size_t most = result.detected ? ranked.size() : kMissesWeighed;
  if (result.detected && options.max_sets > 0) most = std::min(most, options.max_sets);
  for (Candidate& set : ranked) {
    const double p_value = p_value_of(set.log_evidence);
    if (result.sets.size() == most || (result.detected && p_value > options.level)) continue;
    result.sets.push_back({std::move(set.vertices), p_value, set.log_evidence});
  }
  return result;
}

/// Every connected graph is full of trees, and of sets that hold what the model expects. In a star or a
/// clique they all tie, and rounding would choose among them.
bool is_commonplace(const AnomalousSet& set) {
  const double misfit = std::exp(kLogMisfit);
  const bool exceeds = static_cast<double>(set.edges) > misfit * set.expected_edges ||
                       set.weight > misfit * set.expected_weight;
  return set.log_evidence <= 0 && (set.edges < set.vertices.size() || !exceeds);
}

void keep_nearest_misses(std::vector<AnomalousSet>& sets, std::size_t max_sets) {
  sets.erase(std::remove_if(sets.begin(), sets.end(), is_commonplace), sets.end());
  sets.resize(std::min({sets.size(), kNearestMisses, max_sets > 0 ? max_sets : kNearestMisses}));
}

/// Collective. A dominant set goes first, or else the parts of it that the search has found. What it found
/// elsewhere was judged by degrees that the set has distorted, so the rest is searched again without its
/// edges. That goes for a set that `is_known` too, which is not reported.
Detection beside_dominant_set(const Graph& graph, const Expectation& expectation, const EigenSolver& solve,
                              const DetectOptions& options, AnomalousSet dominant, bool is_known,
                              Detection first) {
  std::vector<AnomalousSet> sets;
  for (AnomalousSet& set : first.sets) {
    if (first.detected && mostly_within(set, dominant)) sets.push_back(std::move(set));
  }
  const Graph rest = without_edges_inside(graph, {dominant.vertices});
  const auto is_large_part = [&](const AnomalousSet& part) { return 4 * part.edges >= dominant.edges; };
  if (!is_known && std::none_of(sets.begin(), sets.end(), is_large_part)) sets = {std::move(dominant)};
  Detection result = detect_subgraphs(rest, refit(rest, expectation), solve, options);
  if (sets.empty()) return result;
  if (result.detected) sets.insert(sets.end(), result.sets.begin(), result.sets.end());
  for (const AnomalousSet& set : sets) result.log_evidence = std::max(result.log_evidence, set.log_evidence);
  if (options.max_sets > 0) sets.resize(std::min(sets.size(), options.max_sets));
  return {true, p_value_of(result.log_evidence), result.log_evidence, std::move(sets)};
}

}  // namespace

bool mostly_within(const AnomalousSet& part, const AnomalousSet& other) {
  const auto shared = std::count_if(part.vertices.begin(), part.vertices.end(), [&](VertexId id) {
    return std::binary_search(other.vertices.begin(), other.vertices.end(), id);
  });
  return 2 * static_cast<std::size_t>(shared) > part.vertices.size();
}

EigenOptions search_request(std::uint64_t edges, const DetectOptions& options) {
  EigenOptions request;
  request.count = std::max(edges, options.edges_of_whole) < kLargeGraphEdges ? kVectorsOfSmallGraph
                                                                             : kVectorsOfLargeGraph;
  if (options.eigenvectors > 0) request.count = options.eigenvectors;
  if (options.tolerance == 0) request.max_products = kProductsPerVector * request.count;
  request.tolerance = options.tolerance > 0 ? options.tolerance : kTolerance;
  request.seed = options.seed;
  request.progress = options.progress;
  return request;
}

Detection detect_subgraphs(const Graph& graph, const Expectation& expectation, const EigenSolver& solve,
                           const DetectOptions& options) {
  if (graph.counts.edges == 0) return judge({}, options);
  const SearchedGraph searched(graph, expectation, options);
  if (searched.kept().counts.edges == 0) return judge({}, options);
  const auto add_totals = [&](std::vector<AnomalousSet>& sets) {
    count_edges_inside(searched.kept(), sets);
    expect_edges_inside(graph, searched.expectation(), expectation, sets);
  };
  Detection result = judge(find_candidates(searched, solve, options), options);
  add_totals(result.sets);
  if (!result.detected) keep_nearest_misses(result.sets, options.max_sets);

  // The degrees of a graph without weights still count its excluded edges.
  const Graph& judged = graph.weighted ? searched.pattern() : graph;
  const std::optional<AnomalousSet> dominant =
      find_dominant_set(judged, searched.expectation(), searched.degree(), options.max_size);
  if (!dominant || dominant->log_evidence <= 0 || p_value_of(dominant->log_evidence) > options.level)
    return result;
  std::vector<AnomalousSet> sets = {*dominant};
  sets[0].p_value = p_value_of(dominant->log_evidence);
  add_totals(sets);
  const bool is_known = 4 * sets[0].edges < judged.counts.edges;
  return beside_dominant_set(graph, expectation, solve, options, std::move(sets[0]), is_known,
                             std::move(result));
}

}  // namespace residua

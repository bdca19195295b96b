#include "partition/methods.hpp"

#include <algorithm>
#include <array>
#include <numeric>

#include "core/exchange.hpp"
#include "partition/refine.hpp"
#include "partition/zoltan.hpp"

namespace residua {
namespace {

// A larger net reaches most parts whatever is done, and costs PHG time in the square of its size.
constexpr LocalId kLargestNet = 100;
constexpr std::size_t kSamplesPerRank = 64;

Parts hash_vertices(const Graph& graph, const PartitionOptions& options) {
  return hashed_parts(graph.owned_ids(), options.grid.parts());
}

/// Isolated vertices stall PHG's coarsening, so they stay hashed.
Parts zoltan_parts(const Graph& graph, const PartitionOptions& options, ZoltanAlgorithm algorithm) {
  Hypergraph hypergraph;
  for (LocalId vertex = 0; vertex < graph.owned(); ++vertex) {
    if (graph.degree(vertex) == 0) continue;
    if (algorithm == ZoltanAlgorithm::phg && graph.degree(vertex) < kLargestNet) {
      for (const LocalId pin : graph.neighbours(vertex))
        hypergraph.pins.push_back(static_cast<long long>(graph.ids[pin]));
    }
    hypergraph.add_vertex(graph.ids[vertex], graph.degree(vertex));
  }
  const Parts found = call_zoltan(graph.comm, hypergraph, algorithm, options.grid.parts(), options.seed);
  Parts parts = hash_vertices(graph, options);
  auto next = found.begin();
  for (LocalId vertex = 0; vertex < graph.owned(); ++vertex) {
    if (graph.degree(vertex) > 0) parts[vertex] = *next++;
  }
  return parts;
}

Parts scatter_vertices(const Graph& graph, const PartitionOptions& options) {
  return zoltan_parts(graph, options, ZoltanAlgorithm::random);
}

Parts bisect_hypergraph(const Graph& graph, const PartitionOptions& options) {
  return zoltan_parts(graph, options, ZoltanAlgorithm::phg);
}

/// Sends each owned vertex to a rank so that the ranks get ascending ranges of ids, of about equal size.
Router route_by_range(const Graph& graph) {
  std::vector<VertexId> samples;
  for (std::size_t sample = 0; sample < kSamplesPerRank && graph.owned() > 0; ++sample) {
    samples.push_back(graph.ids[graph.owned() * sample / kSamplesPerRank]);
  }
  samples = graph.comm.gather_all(samples);
  std::sort(samples.begin(), samples.end());
  std::vector<VertexId> splitters;
  for (int rank = 1; rank < graph.comm.size(); ++rank) {
    splitters.push_back(samples[even_share(samples.size(), rank, graph.comm.size()).first]);
  }
  return {graph.comm, graph.owned(), [&](std::size_t vertex) {
            return std::upper_bound(splitters.begin(), splitters.end(), graph.ids[vertex]) -
                   splitters.begin();
          }};
}

Parts cut_ranges(const Graph& graph, const PartitionOptions& options) {
  const Router router = route_by_range(graph);
  const Buffer<VertexId> ids = router.send(graph.owned_ids());
  const Buffer<LocalId> degrees =
      router.send_each([&](std::size_t vertex) { return graph.degree(static_cast<LocalId>(vertex)); });
  Buffer<LocalId> order(ids.size());
  std::iota(order.begin(), order.end(), 0);
  std::sort(order.begin(), order.end(), [&](LocalId a, LocalId b) { return ids[a] < ids[b]; });
  Hypergraph hypergraph;
  for (const LocalId arrival : order) hypergraph.add_vertex(ids[arrival], degrees[arrival] + 1.0);
  const Parts found =
      call_zoltan(graph.comm, hypergraph, ZoltanAlgorithm::block, options.grid.parts(), options.seed);
  Parts replies(found.size());
  for (std::size_t place = 0; place < order.size(); ++place) replies[order[place]] = found[place];
  return router.reply(replies);
}

Parts move_from_hash(const Graph& graph, const PartitionOptions& options) {
  Parts parts = hash_vertices(graph, options);
  refine_parts(graph, options, Effort::from_scratch, parts);
  return parts;
}

// In the order of the enumeration.
constexpr std::array<MethodEntry, 6> kMethods = {{
    {PartitionMethod::random, "random", hash_vertices, false, false, false},
    {PartitionMethod::zoltan_random, "zoltan-random", scatter_vertices, true, false, false},
    {PartitionMethod::block, "block", cut_ranges, true, false, false},
    {PartitionMethod::hypergraph, "hypergraph", bisect_hypergraph, true, true, true},
    {PartitionMethod::plain_hypergraph, "plain-hypergraph", bisect_hypergraph, true, true, false},
    {PartitionMethod::fast_hypergraph, "fast-hypergraph", move_from_hash, false, true, true},
}};

}  // namespace

Span<const MethodEntry> partition_methods() { return kMethods; }

const MethodEntry& method_entry(PartitionMethod method) {
  return kMethods.at(static_cast<std::size_t>(method));
}

std::optional<PartitionMethod> method_named(std::string_view name) {
  for (const MethodEntry& entry : kMethods) {
    if (entry.name == name) return entry.method;
  }
  return std::nullopt;
}

Parts partition_graph(const Graph& graph, const PartitionOptions& options) {
  const MethodEntry& entry = method_entry(options.method);
  const auto run = [&](const Graph& seen) {
    const bool trivial = options.grid.parts() == 1 || seen.counts.edges == 0;
    return trivial ? hash_vertices(seen, options) : entry.run(seen, options);
  };
  options.progress.status("partitioning", entry.name);
  const bool sampled = entry.follows_edges && options.sample < 1;
  Parts parts = sampled ? run(sample_edges(graph, options.sample, options.seed)) : run(graph);
  if (entry.polished && (sampled || entry.calls_zoltan)) refine_parts(graph, options, Effort::polish, parts);
  return parts;
}

}  // namespace residua

#include "pipeline/input.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <numeric>

#include "core/error.hpp"
#include "core/plural.hpp"
#include "core/printable.hpp"
#include "graph/counts.hpp"
#include "graph/fingerprint.hpp"
#include "io/graph_collector.hpp"
#include "io/read_graph.hpp"
#include "pipeline/placement.hpp"
#include "pipeline/sizing/memory_guard.hpp"

namespace residua {
namespace {

std::vector<std::string> what_was_kept(const GraphCounts& counts, GraphKind kind, bool weighted) {
  std::vector<std::string> clauses = {
      fmt::format("{}, {} ({}, {})", plural(counts.vertices, "vertex", "vertices"),
                  plural(counts.edges, "edge"), name_of(kind), weighted ? "weighted" : "unweighted")};
  if (counts.loops > 0) clauses.push_back(plural(counts.loops, "loop") + " dropped");
  if (counts.weightless > 0) clauses.push_back(plural(counts.weightless, "row") + " of weight 0 dropped");
  if (counts.repeats > 0) clauses.push_back(plural(counts.repeats, "repeat") + " merged");
  return clauses;
}

/// Collective. A misspelled name or a row of totals shows as a row without edges.
void remark_on_attributes(const Graph& graph, GraphData& data) {
  const AttributeCoverage coverage = attribute_coverage(graph, data.attributes);
  std::vector<std::string>& remarks = data.facts.remarks;
  if (coverage.vertices_without_row > 0) {
    remarks.push_back(plural(coverage.vertices_without_row, "vertex", "vertices") + " without attributes");
  }
  if (coverage.rows_without_edges > 0) {
    remarks.push_back(fmt::format("{} without edges, such as \"{}\"",
                                  plural(coverage.rows_without_edges, "attribute row"),
                                  data.names.spell(graph.comm, std::vector{coverage.example})[0]));
  }
}

void check_rows(const EdgeList& edges) {
  if (edges.target.size() != edges.size() || edges.weight.size() != (edges.weighted ? edges.size() : 0) ||
      edges.time.size() != (edges.timed ? edges.size() : 0)) {
    throw InputError(
        "edges in memory: the columns differ in length; give each one in use a value for every row");
  }
  for (const Buffer<VertexId>* ids : {&edges.source, &edges.target, &edges.declared}) {
    if (std::any_of(ids->begin(), ids->end(), [](VertexId id) { return id >= kTargetBit; })) {
      throw InputError("edges in memory: an id is 2^62 or more; number the vertices below that");
    }
  }
  if (!std::all_of(edges.weight.begin(), edges.weight.end(),
                   [](double weight) { return std::isfinite(weight) && weight >= 0; })) {
    throw InputError("edges in memory: a weight is negative or not finite; fix it or leave the weights out");
  }
  if (!std::all_of(edges.time.begin(), edges.time.end(), [](double time) { return std::isfinite(time); }))
    throw InputError("edges in memory: a time is not finite; fix it or leave the row out");
}

void record_input(Job& job, const InputRows& rows) {
  job.timed("load", [&] {
    std::uint64_t share = fingerprint_of(rows.data.attributes);
    agree(job.comm, [&] {
      rows.data.for_each_batch(
          [&](const EdgeList& batch) { share += fingerprint_of(job.comm, batch, rows.kind); });
    });
    job.record_input(share);
  });
}

}  // namespace

void note_input(const Job& job, const InputRows& rows, std::vector<std::string> clauses) {
  const ReadFacts& facts = rows.data.facts;
  std::vector<std::string> how;
  if (!facts.format.empty()) how.push_back(facts.format);
  if (!facts.source.empty()) how.push_back(fmt::format("{} to {}", facts.source, facts.target));
  if (!facts.weight.empty()) how.push_back("weights in " + facts.weight);
  if (!facts.time.empty()) how.push_back("times in " + facts.time);

  if (rows.data.kind_hint == KindHint::directed && rows.kind == GraphKind::undirected) {
    clauses.emplace_back("directions ignored without --directed");
  }
  if (!facts.unused_columns.empty())
    clauses.push_back(fmt::format("unused: {}", fmt::join(facts.unused_columns, ", ")));
  clauses.insert(clauses.end(), facts.remarks.begin(), facts.remarks.end());
  job.progress.note(printable(fmt::format("read {}{}: {}", rows.origin,
                                          how.empty() ? "" : fmt::format(" ({})", fmt::join(how, "; ")),
                                          fmt::join(clauses, "; "))));
}

InputRows load_rows(Job& job, const GraphFiles& files) {
  require_input(!files.paths.empty(), "no graph was given; name a file or a folder");
  const auto read = [&] {
    if (job.memory) job.memory->before_loading(job, files);
    return job.placement ? job.placement->read(job, files) : read_graph(job.comm, files.paths, files.read);
  };
  InputRows rows{job.timed("load", read), files.read.kind,
                 files.paths[0] == "-" ? "standard input" : files.paths[0], files};
  if (files.paths.size() > 1) rows.origin += fmt::format(" and {} more", files.paths.size() - 1);
  if (rows.data.kind_hint == KindHint::bipartite) rows.kind = GraphKind::bipartite;
  if (job.memory) job.memory->after_loading(job, rows);
  record_input(job, rows);
  return rows;
}

InputRows rows_in_memory(Job& job, EdgeList edges, GraphKind kind) {
  agree(job.comm, [&] { check_rows(edges); });
  require_input(job.comm.any(edges.weighted) != job.comm.any(!edges.weighted) &&
                    job.comm.any(edges.timed) != job.comm.any(!edges.timed),
                "edges in memory: only some ranks have weights or times; set the same columns on all");
  InputRows rows;
  require_bounded_weights(job.comm, std::accumulate(edges.weight.begin(), edges.weight.end(), 0.0),
                          rows.origin);
  rows.data.edges = std::move(edges);
  rows.kind = kind;
  record_input(job, rows);
  return rows;
}

Graph take_graph(Job& job, InputRows& rows) {
  job.progress.status("building the graph");
  Graph graph =
      job.timed("prepare", [&] { return build_graph(job.comm, std::move(rows.data.edges), rows.kind); });
  if (!rows.data.attributes.columns.empty()) remark_on_attributes(graph, rows.data);
  note_input(job, rows, what_was_kept(graph.counts, graph.kind, graph.weighted));
  if (job.placement) job.placement->meet(job, graph);
  return graph;
}

GraphCounts take_counts(Job& job, InputRows& rows, std::uint64_t named) {
  // Matching attribute rows with vertices takes the graph itself.
  if (!rows.data.attributes.columns.empty()) return take_graph(job, rows).counts;
  job.progress.status("counting");
  const bool weighted = rows.data.edges.weighted;
  const GraphCounts counts = job.timed("prepare", [&] {
    GraphData& data = rows.data;
    return data.narrow.in_use ? count_graph(job.comm, data.narrow, data.edges.declared, rows.kind)
                              : count_graph(job.comm, std::move(data.edges), rows.kind, named);
  });
  note_input(job, rows, what_was_kept(counts, rows.kind, weighted));
  return counts;
}

void require_edges(const Graph& graph, const InputRows& rows) {
  require_input(graph.counts.edges > 0,
                fmt::format("{}: the graph has no edges{}, so there is nothing to analyse", rows.origin,
                            graph.counts.loops > 0 ? " but loops" : ""));
}

}  // namespace residua

#pragma once

#include <cstddef>
#include <optional>

#include "pipeline/detect.hpp"
#include "pipeline/eigs.hpp"
#include "pipeline/graph_files.hpp"
#include "report/document.hpp"

namespace residua {

/// `vertices`, `edges` and `snapshots`.
Document describe_graph(const GraphSummary& summary);

/// The same, and the planted sets.
Document describe_generated(const GenerateResult& result);

Document describe_eigenvalues(const EigsResult& result);

/// Collective. A row for each vertex, streamed from the ranks' parts of `result`, which must outlive the
/// table.
ResultTable eigenvector_table(const Communicator& comm, const EigsResult& result);

/// How many sets text shows unless told otherwise.
inline constexpr std::size_t kSetsInText = 10;

/// The columns of a table of sets, and a row for them. `names` spells the set's vertices.
std::vector<ResultColumn> set_columns(GraphKind kind, bool weighted);
List set_row(GraphKind kind, std::size_t rank, const AnomalousSet& set,
             const std::vector<std::string>& names);

/// The ranking, then what its p-values mean. It has the `top` best sets, or all for 0. Without `top` it has
/// all, but text shows only the first few.
Document describe_detection(const DetectResult& result, std::optional<std::size_t> top = std::nullopt);

}  // namespace residua

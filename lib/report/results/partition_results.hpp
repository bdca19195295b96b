#pragma once

#include "pipeline/partition.hpp"
#include "report/document.hpp"

namespace residua {

Document describe_partition(const PartitionResult& result);

/// Collective. A row for each vertex, streamed from the ranks' parts of `result`, which must outlive the
/// table.
ResultTable parts_table(const PartitionResult& result);

/// Adds `partition`, for JSON: the method, the reason for it, and what became of it from step to step.
void add_placement(Document& document, const PlacementReport& report);

}  // namespace residua

#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "graph/generate/generate.hpp"
#include "pipeline/input.hpp"
#include "pipeline/time/time_settings.hpp"

namespace residua {

struct GraphSummary {
  GraphCounts counts;
  std::uint64_t snapshots = 1;  ///< Empty ones included; 1 if the rows have none.
};

struct GraphOutput {
  std::string path;          ///< HDF5, or CSV if it ends in ".csv".
  std::uint32_t shards = 0;  ///< Above 0, `path` is a folder of this many HDF5 files.
};

/// Where to write what is known of a generated graph's vertices, as CSV. An empty path writes nothing.
struct TableOutputs {
  std::string attributes;
  std::string labels;
};

struct GenerateResult {
  GraphSummary summary;
  std::vector<PlantedSet> planted;
};

/// Refuses an output that cannot be written, before the work that would fill it.
void check_output(Job& job, const GraphOutput& output);

/// The phase "write". The file records whether the rows are directed or bipartite.
void write_rows(Job& job, InputRows& rows, const GraphOutput& output);

GraphSummary summarise(Job& job, InputRows rows, const SnapshotSettings& snapshots = {});

/// The summary of the rows of the files.
GraphSummary run_info(Job& job, const GraphFiles& files, const SnapshotSettings& snapshots = {});

/// Writes the rows of the files as one graph.
GraphSummary run_import(Job& job, const GraphFiles& files, const GraphOutput& output);

/// Writes a random graph; a block model's has the attribute "category", and a Thanksgiving graph has
/// features. Its swapped vertices are the last planted set, up to 65,536 of them. Drawing it is the phase
/// "solve".
GenerateResult run_generate(Job& job, GeneratorOptions options, const GraphOutput& output,
                            const TableOutputs& tables = {});

}  // namespace residua

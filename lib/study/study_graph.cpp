#include "study/study_graph.hpp"

#include "io/read_graph.hpp"
#include "pipeline/ranges.hpp"

namespace residua {

InputRows study_rows(Job& job, const StudyGraph& graph) {
  if (!graph.files.paths.empty()) return load_rows(job, graph.files);
  GeneratorOptions options = graph.generator;
  require_ranges(ranges_of(options));
  options.seed = job.seed;
  options.progress = job.progress;
  options.kind = graph.files.read.kind;
  InputRows rows = job.timed(
      "load", [&] { return rows_in_memory(job, generate_graph(job.comm, options).edges, options.kind); });
  rows.origin = "a random graph of scale " + std::to_string(options.scale);
  return rows;
}

bool can_read_again(const Communicator& comm, const GraphFiles& files) {
  std::vector<std::string> paths = files.paths;
  if (!files.read.attributes.empty()) paths.push_back(files.read.attributes);
  return can_read_again(comm, paths);
}

}  // namespace residua

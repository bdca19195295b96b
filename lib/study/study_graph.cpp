#include "study/study_graph.hpp"

#include <algorithm>
#include <filesystem>

#include "io/read_graph.hpp"

namespace residua {

InputRows study_rows(Job& job, const StudyGraph& graph) {
  if (!graph.files.paths.empty()) return load_rows(job, graph.files);
  GeneratorOptions options = graph.generator;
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
  return !comm.any(std::any_of(paths.begin(), paths.end(), [](const std::string& path) {
    std::error_code unknown;
    return path == "-" ||
           !(std::filesystem::is_regular_file(path, unknown) || std::filesystem::is_directory(path, unknown));
  }));
}

}  // namespace residua

#pragma once

#include <cstddef>
#include <string>
#include <vector>

#include "pipeline/links/link_input.hpp"

namespace residua {

struct CompletionSettings {
  links::Completion method = links::Completion::co_occurrence;
  /// With `since`, only earlier groups count, and the later ones measure how well the method does.
  PeriodSettings periods;
  /// The column of groups. Without one, the sources of a bipartite graph are groups and its targets their
  /// members, and in any other graph each row is a group of two.
  std::string group;

  std::vector<std::string> members;  ///< Of one group to complete.
  std::string groups_file;           ///< More of them, as `read_vertex_groups` takes them.
  std::size_t top = 10;              ///< 0 for all.
};

struct CompletionResult {
  std::vector<std::vector<std::string>> groups;  ///< As they were given.
  VertexNames names;
  /// This rank's share, sorted `BySource`. The source is a group's index, and the target its candidate.
  Buffer<links::Prediction> candidates;
  std::vector<std::size_t> cutoffs;  ///< Empty unless the method was measured.
  links::Completer::Accuracy accuracy;
};

CompletionResult run_link_completion(Job& job, InputRows rows, const CompletionSettings& settings);

}  // namespace residua

#pragma once

#include "graph/generate.hpp"
#include "pipeline/input.hpp"

namespace residua {

/// What a study of speed runs on: the files if any are named, and otherwise a random graph.
struct StudyGraph {
  StudyGraph() {
    generator.scale = 16;
    generator.degree = 8;
  }

  GraphFiles files;
  GeneratorOptions generator;
};

/// The phase "load".
InputRows study_rows(Job& job, const StudyGraph& graph);

}  // namespace residua

#pragma once

#include "graph/generate/generate.hpp"
#include "io/read_graph.hpp"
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

/// Collective. Whether each team of ranks can read the files for itself, which a pipe does not allow.
bool can_read_again(const Communicator& comm, const GraphFiles& files);

}  // namespace residua

// Fuzzes the nested formats: GML and GraphML.

#include <array>

#include "harness.hpp"

// NOLINTNEXTLINE(readability-identifier-naming)
extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  residua::fuzz::Trial trial(data, size);
  residua::ReadOptions options;
  options.format = trial.choose(2) == 0 ? residua::InputFormat::gml : residua::InputFormat::graphml;
  options.weight = std::array{"", "weight"}[trial.choose(2)];
  options.time = std::array{"", "time"}[trial.choose(2)];
  options.kind = trial.choose(2) == 0 ? residua::GraphKind::undirected : residua::GraphKind::directed;
  trial.read_graph(options);
  return 0;
}

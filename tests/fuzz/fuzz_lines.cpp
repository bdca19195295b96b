// Fuzzes the formats that are made of lines: edge lists with their numbers and dates, tables of attributes,
// pairs and groups, Matrix Market and METIS.

#include <array>

#include "core/error.hpp"
#include "harness.hpp"
#include "io/table.hpp"
#include "io/vertex_groups.hpp"

// NOLINTNEXTLINE(readability-identifier-naming)
extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  using residua::InputFormat;
  residua::fuzz::Trial trial(data, size);
  const std::size_t reader = trial.choose(8);
  residua::ReadOptions options;
  options.format = std::array{InputFormat::matrix_market, InputFormat::metis, InputFormat::edges,
                              InputFormat::detect}[std::min<std::size_t>(reader, 3)];
  options.weight = std::array{"", "3", "weight", ""}[trial.choose(4)];
  options.time = std::array{"", "1", "4", "time"}[trial.choose(4)];
  options.split = std::array{'\0', ';', '\0', ','}[trial.choose(4)];
  options.text.separator = std::array{'\0', '\0', ' ', ','}[trial.choose(4)];
  options.text.header = static_cast<residua::Choice>(trial.choose(4) % 3);
  options.text.comments = static_cast<residua::Choice>(trial.choose(4) % 3);
  // Any encoding takes the path of compressed text, which rank 0 deals out.
  options.text.encoding = std::array{"", "", "", "UTF-8"}[trial.choose(4)];
  options.text.serial_dates = static_cast<residua::Choice>(trial.choose(4) % 3);
  if (trial.choose(4) == 1) {
    options.source = "2";
    options.target = "1";
  }
  if (reader == 5) options.attributes = trial.path();
  try {
    if (reader == 6) {
      residua::read_attributes(trial.comm(), trial.path(), {}, options.text);
    } else if (reader == 7 && options.split != 0) {
      residua::read_vertex_groups(trial.comm(), trial.path());
    } else if (reader == 7) {
      residua::read_pairs(trial.comm(), trial.path(), options.text);
    } else {
      trial.read_graph(options);
    }
  } catch (const residua::SharedError& error) {
    if (error.code() != residua::ExitCode::bad_input) throw;
  }
  return 0;
}

#pragma once

#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "apps/frame/settings.hpp"
#include "core/error.hpp"
#include "pipeline/job.hpp"
#include "report/document.hpp"

namespace residua {

class StoreWriter;
struct CheckpointSettings;

/// What a command hands back. The frame adds the costs and the record of the run, writes -o, and prints.
struct Outcome {
  Document document;
  ExitCode code = ExitCode::done;
  std::string complaint = {};  ///< Goes to standard error with a code other than `done`.

  // What -o holds beyond the document: a table in text, JSON and CSV, and arrays in HDF5.
  std::optional<ResultTable> full_table = {};
  std::function<void(StoreWriter&)> store_arrays = {};
  /// Collective. If set, it writes an HDF5 -o, which is then a graph.
  std::function<void(const std::string& path)> write_graph = {};

  std::string verbatim = {};  ///< If set, standard output has it in place of the document's text.
};

struct Command {
  std::string name;  ///< One word or several, such as "links score".
  std::string summary;
  std::string example;
  Settings settings = {};

  /// Collective. Called once the settings are stored.
  std::function<Outcome(Job&)> run = {};

  std::shared_ptr<CheckpointSettings> checkpoint = {};  ///< Null unless the command has --checkpoint.
};

/// The table of commands, in the order that help lists them.
std::vector<Command> all_commands();

/// The place of the command whose name the arguments start with.
std::optional<std::size_t> find_command(const std::vector<Command>& commands, const Words& arguments);

/// Whether the word starts names of several words, as "links" does.
bool names_family(const std::vector<Command>& commands, const std::string& word);

}  // namespace residua

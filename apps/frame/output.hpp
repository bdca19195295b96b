#pragma once

#include <string>

#include "apps/frame/command.hpp"

namespace residua {

/// Collective. Refuses a result file that cannot be written, or that the command is going to read.
void check_written_paths(const Job& job, const Command& command);

/// Collective. Writes the full result, whole or not at all: JSON, CSV or text if the name ends in .json, .csv
/// or .txt, and otherwise HDF5 with the JSON in /result.
void write_result_file(const Job& job, const Command& command, const Outcome& outcome,
                       const std::string& path);

/// Collective. Writes the result's HTML page, whole or not at all.
void write_report(const Job& job, const Command& command, const Outcome& outcome, const std::string& path);

/// Collective. Rank 0 prints to standard output.
void print_result(const Job& job, const Command& command, const Outcome& outcome, Format format);

}  // namespace residua

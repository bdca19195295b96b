#include "apps/frame/output.hpp"

#include <algorithm>
#include <array>
#include <cerrno>
#include <filesystem>
#include <fstream>
#include <iostream>
#include <sstream>
#include <system_error>

#include "io/output_file.hpp"
#include "io/result_file.hpp"
#include "io/store.hpp"
#include "io/text/byte_stream.hpp"
#include "io/text/strings.hpp"
#include "report/page.hpp"
#include "report/run_record.hpp"

namespace residua {
namespace {

/// Collective. The command's document, with what the run cost and how to repeat it.
Document with_record(const Job& job, const Command& command, const Outcome& outcome) {
  return with_run_record(outcome.document, job, command.name, command.settings.record());
}

/// Collective. Only rank 0's stream is used.
void write_from_root(const Communicator& comm, const Document& document, Format format, std::ostream& out,
                     const std::string& name) {
  std::ostream nowhere(nullptr);
  write_document(document, format, comm.is_root() ? out : nowhere);
  agree(comm, [&] {
    if (comm.is_root() && !out.flush())
      throw std::system_error(errno, std::generic_category(), name + ": cannot write");
  });
}

void write_hdf5(const Job& job, const Command& command, const Outcome& outcome, const std::string& path) {
  std::ostringstream json;
  write_from_root(job.comm, for_result_file(with_record(job, command, outcome)), Format::json, json, path);
  StoreWriter store(job.comm, path, "result");
  store.write_text(kResultName, json.str());
  if (outcome.store_arrays) outcome.store_arrays(store);
  store.commit();
}

std::optional<Format> format_of(const std::string& path) {
  const std::string extension = lower_case(std::filesystem::path(path).extension().string());
  if (extension == ".json") return Format::json;
  if (extension == ".csv") return Format::csv;
  if (extension == ".txt") return Format::text;
  return std::nullopt;
}

/// The file need not exist yet.
bool same_file(const std::string& first, const std::string& second) {
  std::error_code absent;
  const auto resolved = [&](const std::string& path) {
    return std::filesystem::weakly_canonical(std::filesystem::absolute(path, absent), absent);
  };
  return first == second || std::filesystem::equivalent(first, second, absent) ||
         (resolved(first) == resolved(second) && !absent);
}

/// Throws if reading the graph's folder again would take the path for a part of it.
void keep_out_of_graph(const Command& command, const std::string& path) {
  namespace fs = std::filesystem;
  for (const Setting& setting : command.settings.all()) {
    if (setting.name != "graph") continue;
    for (const std::string& folder : setting.words) {
      std::error_code absent;
      if (!fs::is_directory(folder, absent)) continue;
      const fs::path inner = fs::relative(fs::absolute(path), folder, absent);
      if (inner.empty() || std::any_of(inner.begin(), inner.end(), is_companion_file)) continue;
      throw InputError(path + ": it would be read as a part of the graph in " + folder +
                       "; write it elsewhere");
    }
  }
}

/// Any other name gets HDF5, which nobody expects of these.
void refuse_other_formats(const std::string& path) {
  constexpr std::array<std::string_view, 16> kEndings = {".tsv", ".xls", ".xlsx", ".parquet", ".gz",  ".bz2",
                                                         ".xz",  ".zst", ".zip",  ".graphml", ".gml", ".gexf",
                                                         ".mtx", ".pdf", ".png",  ".svg"};
  const std::string ending = lower_case(std::filesystem::path(path).extension().string());
  if (std::find(kEndings.begin(), kEndings.end(), ending) != kEndings.end())
    throw InputError(path + ": -o does not write that format; end the name in .csv or .h5");
}

/// Throws unless `written` can be written without losing a file that another setting names.
void check_written_path(const Command& command, const Setting& written) {
  const std::string& path = written.words[0];
  if (path == "-")
    throw InputError(written.spelling() + ": names a file; standard output gets the result anyway");
  if (written.letter == 'o' && written.type != "MODEL-FILE") refuse_other_formats(path);
  const auto& all = command.settings.all();
  const bool folder = std::any_of(all.begin(), all.end(), [](const Setting& setting) {
    return setting.name == "shards" && setting.words != Words{"0"};
  });
  if (folder && format_of(path))
    throw InputError(path + ": shards are HDF5 files; drop --shards or name a folder");
  const PendingPath trial(path, folder ? PendingPath::Kind::folder : PendingPath::Kind::file);
  for (const Setting& other : command.settings.all()) {
    if (&other == &written || (other.type.find("FILE") == std::string::npos && other.type != "PATH"))
      continue;
    for (const std::string& word : other.words) {
      if (!same_file(word, path)) continue;
      throw InputError(
          path + ": the result would replace this " + (other.is_written ? "output" : "input") + "; give " +
          (written.letter != 0 ? std::string{'-', written.letter} : written.spelling()) + " another name");
    }
  }
}

}  // namespace

void check_written_paths(const Job& job, const Command& command) {
  agree(job.comm, [&] {
    for (const Setting& setting : command.settings.all()) {
      if (!job.comm.is_root() || setting.words.empty() || setting.words[0].empty()) continue;
      if (setting.is_written) check_written_path(command, setting);
      if (setting.is_written || setting.name == "checkpoint" || setting.name == "state")
        keep_out_of_graph(command, setting.words[0]);
    }
  });
}

void write_result_file(const Job& job, const Command& command, const Outcome& outcome,
                       const std::string& path) {
  const std::optional<Format> format = format_of(path);
  if (!format && outcome.write_graph) return outcome.write_graph(path);
  if (names_page(path)) return write_report(job, command, outcome, path);
  if (!format) return write_hdf5(job, command, outcome, path);
  Document document = with_record(job, command, outcome);
  if (format == Format::json) document = for_result_file(std::move(document));
  if (outcome.full_table) document.add(*outcome.full_table);
  std::optional<PendingPath> pending;
  std::ofstream file;
  agree(job.comm, [&] {
    if (job.comm.is_root()) file.open(pending.emplace(path).temporary(), std::ios::binary);
  });
  write_from_root(job.comm, document, *format, file, path);
  agree(job.comm, [&] {
    if (pending) pending->commit();
  });
}

void write_report(const Job& job, const Command& command, const Outcome& outcome, const std::string& path) {
  write_page(job.comm, with_record(job, command, outcome), path);
}

void print_result(const Job& job, const Command& command, const Outcome& outcome, Format format) {
  job.progress.clear();
  const bool verbatim = format == Format::text && !outcome.verbatim.empty();
  if (verbatim && job.comm.is_root()) std::cout << outcome.verbatim;
  write_from_root(job.comm, verbatim ? Document() : with_record(job, command, outcome), format, std::cout,
                  "standard output");
}

}  // namespace residua

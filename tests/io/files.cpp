#include "io/files.hpp"

#include <fmt/format.h>
#include <gtest/gtest.h>

#include <algorithm>
#include <filesystem>
#include <fstream>
#include <map>
#include <sstream>

#include "core/error.hpp"

namespace residua::test {
namespace {

namespace fs = std::filesystem;

Strings gathered(const Strings& mine, const Communicator& comm = world()) {
  Strings all = gather_strings(comm, StringList::of(mine)).strings();
  std::sort(all.begin(), all.end());
  return all;
}

}  // namespace

Folder::Folder() : root_(fs::temp_directory_path() / "residua-XXXXXX") {
  if (world().is_root()) root_ = mkdtemp(root_.data());
  world().broadcast(root_);
}

Folder::~Folder() {
  world().barrier();
  if (world().is_root()) fs::remove_all(root_);
}

std::string Folder::write(const std::string& name, const std::string& bytes) const {
  world().barrier();
  if (world().is_root()) {
    fs::create_directories(fs::path(path(name)).parent_path());
    std::ofstream(path(name), std::ios::binary) << bytes;
  }
  world().barrier();
  return path(name);
}

std::string Folder::read(const std::string& name) const {
  std::ostringstream bytes;
  bytes << std::ifstream(path(name), std::ios::binary).rdbuf();
  return bytes.str();
}

Strings Folder::list() const {
  world().barrier();
  Strings names;
  for (const fs::directory_entry& entry : fs::directory_iterator(root_))
    names.push_back(entry.path().filename());
  std::sort(names.begin(), names.end());
  world().barrier();
  return names;
}

Strings rows_of(const GraphData& graph, const Communicator& comm) {
  const EdgeList& edges = graph.edges;
  Strings rows = graph.names.spell(comm, edges.source);
  const Strings targets = graph.names.spell(comm, edges.target);
  for (std::size_t row = 0; row < rows.size(); ++row) {
    rows[row] += ">" + targets[row];
    if (edges.weighted) rows[row] += fmt::format(":{}", edges.weight[row]);
    if (edges.timed) rows[row] += "@" + TimeFormat().spell(edges.time[row]);
  }
  return gathered(rows, comm);
}

Strings declared_of(const GraphData& graph) {
  Strings names = gathered(graph.names.spell(world(), graph.edges.declared));
  names.erase(std::unique(names.begin(), names.end()), names.end());
  return names;
}

Strings attributes_of(const VertexAttributes& attributes, const VertexNames& names) {
  const Strings vertices = names.spell(world(), attributes.ids);
  Strings values;
  for (const AttributeColumn& column : attributes.columns) {
    for (std::size_t row = 0; row < vertices.size(); ++row) {
      const char* quote = column.numeric ? "" : "'";
      if (column.text(row).empty()) continue;
      values.push_back(
          fmt::format("{}.{}={}{}{}", vertices[row], column.name, quote, column.text(row), quote));
    }
  }
  return gathered(values);
}

std::string refusal(const std::function<void()>& work) {
  try {
    work();
  } catch (const SharedError& error) {
    EXPECT_EQ(error.code(), ExitCode::bad_input) << error.what();
    const std::string message = error.what();
    return message.substr(message.rfind('/', message.find(':')) + 1);
  }
  return {};
}

Strings read_all_ways(const std::string& text, const ReadOptions& options, const std::string& name) {
  const Folder folder;
  const std::string path = folder.write(name, text);
  const auto read = [&](std::size_t round, bool as_stream) {
    ReadOptions changed = options;
    changed.narrow = as_stream;
    if (as_stream && options.text.encoding.empty()) changed.text.encoding = "UTF-8";
    Strings rows;
    const std::string message = refusal([&] {
      GraphData graph = [&] {
        const SmallRounds small(round);
        return read_graph(world(), {path}, changed);
      }();
      if (graph.narrow.in_use) graph.narrow.give_back(graph.edges, 0);
      rows = rows_of(graph);
    });
    return message.empty() ? rows : Strings{message};
  };
  Strings rows = read(round_bytes(), false);
  const std::size_t small = std::max<std::size_t>(text.size() / 7, 8);
  EXPECT_EQ(read(small, false), rows) << "in small rounds";
  EXPECT_EQ(read(small, true), rows) << "as a stream, into narrow rows";
  return rows;
}

ReadOptions flags(const std::string& words) {
  std::map<std::string, std::string> values;
  std::istringstream stream(words);
  for (std::string word; stream >> word;)
    values[word.substr(0, word.find('='))] = word.substr(word.find('=') + 1);
  const std::map<std::string, Choice> choices = {
      {"", Choice::detect}, {"yes", Choice::yes}, {"no", Choice::no}};
  ReadOptions options;
  options.source = values["source"];
  options.target = values["target"];
  options.weight = values["weight"];
  options.time = values["time"];
  options.split = values["split"][0];
  options.text = {values["separator"][0],
                  choices.at(values["header"]),
                  choices.at(values["comments"]),
                  values["decimal"][0],
                  DateOrder::detect,
                  values["encoding"]};
  if (values.count("dmy") > 0) options.text.date_order = DateOrder::day_first;
  if (values.count("mdy") > 0) options.text.date_order = DateOrder::month_first;
  options.text.serial_dates = choices.at(values["serial"]);
  if (values.count("bipartite") > 0) options.kind = GraphKind::bipartite;
  if (values.count("directed") > 0) options.kind = GraphKind::directed;
  if (values.count("edges") > 0) options.format = InputFormat::edges;
  if (values.count("metis") > 0) options.format = InputFormat::metis;
  return options;
}

void expect_cases(const std::vector<Case>& cases, const char* file_name) {
  for (const Case& each : cases) {
    SCOPED_TRACE(each.about);
    const std::string found =
        fmt::to_string(fmt::join(read_all_ways(each.text, flags(each.flags), file_name), " | "));
    if (each.expected[0] != '!') {
      EXPECT_EQ(found, each.expected) << each.about;
      continue;
    }
    const std::string pieces = each.expected + 1;
    for (std::size_t first = 0, last = 0; first < pieces.size(); first = last + 3) {
      last = std::min(pieces.find("...", first), pieces.size());
      EXPECT_NE(found.find(pieces.substr(first, last - first)), std::string::npos)
          << each.about << ": " << found;
    }
  }
}

}  // namespace residua::test

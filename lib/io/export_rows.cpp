#include "io/export_rows.hpp"

#include <algorithm>
#include <filesystem>
#include <map>
#include <set>
#include <unordered_map>

#include "core/error.hpp"
#include "io/csv.hpp"
#include "io/formats/edge_columns.hpp"
#include "io/formats/formats.hpp"
#include "io/input_files.hpp"
#include "io/output_file.hpp"
#include "io/read_graph.hpp"

namespace residua {
namespace {

using SetNumbers = std::set<std::size_t>;

/// The sets that each name is in, as a source and as a target.
class Membership {
 public:
  explicit Membership(const std::vector<RowFilter>& sets) {
    for (std::size_t set = 0; set < sets.size(); ++set) {
      for (const std::string& name : sets[set].sources) sources_[name].insert(set + 1);
      for (const std::string& name : sets[set].targets) targets_[name].insert(set + 1);
    }
  }

  /// Adds the numbers of the sets that hold the edge.
  void match(std::string_view source, std::string_view target, SetNumbers& found) const {
    const auto from = sources_.find(source);
    const auto to = from == sources_.end() ? targets_.end() : targets_.find(target);
    if (to == targets_.end()) return;
    std::set_intersection(from->second.begin(), from->second.end(), to->second.begin(), to->second.end(),
                          std::inserter(found, found.end()));
  }

 private:
  std::unordered_map<std::string_view, SetNumbers> sources_;
  std::unordered_map<std::string_view, SetNumbers> targets_;
};

/// The output, which grows round by round.
class RowFile {
 public:
  RowFile(const Communicator& comm, const std::string& path) : comm_(comm), file_(comm, path) {}

  /// Starts a section, with a header unless the last one had the same. Call it on all ranks.
  void set_columns(Cells columns) {
    columns.insert(columns.begin(), "set");
    if (columns != columns_ && comm_.is_root()) text_ += csv_row(columns);
    columns_ = std::move(columns);
  }

  void add(const SetNumbers& sets, Cells cells) {
    cells.insert(cells.begin(), "");
    cells.resize(columns_.size());
    for (const std::size_t set : sets) {
      cells[0] = std::to_string(set);
      text_ += csv_row(cells);
      ++rows_;
    }
  }

  /// Collective. Writes what the ranks have added, in rank order.
  void flush() {
    file_.append(text_);
    text_.clear();
  }

  /// Collective. Returns the number of rows.
  std::uint64_t commit() {
    flush();
    file_.commit();
    return comm_.sum(rows_);
  }

 private:
  Communicator comm_;
  SharedTextFile file_;
  Cells columns_;
  std::string text_;
  std::uint64_t rows_ = 0;
};

void export_table(TextInput& input, const ReadOptions& options, const Membership& membership, RowFile& file) {
  const EdgeTable table = detect_edge_table(input, options);
  file.set_columns(table.layout.columns);
  const auto add_row = [&](const RecordReader& record) {
    SetNumbers sets;
    for_each_name(cell_of(record, table.ends.source), options.split, [&](std::string_view source) {
      for_each_name(cell_of(record, table.ends.target), options.split,
                    [&](std::string_view target) { membership.match(source, target, sets); });
    });
    if (!sets.empty()) file.add(sets, {record.fields().begin(), record.fields().end()});
  };
  input.start_at(table.layout.start, table.layout.dialect);
  while (input.next_block()) {
    agree(input.comm(), [&] {
      input.parse_block([&](RecordReader& records) {
        while (records.next()) {
          if (is_data_row(table.layout, records)) add_row(records);
        }
      });
    });
    file.flush();
  }
}

void export_graph(const Communicator& comm, const GraphData& graph, const std::vector<RowFilter>& sets,
                  const Membership& membership, RowFile& file) {
  std::unordered_map<VertexId, std::string> members;
  for (const RowFilter& set : sets) {
    for (const Cells* names : {&set.sources, &set.targets}) {
      const Buffer<VertexId> ids = graph.names.find(comm, *names);
      for (std::size_t item = 0; item < ids.size(); ++item) members.emplace(ids[item], (*names)[item]);
    }
  }
  const EdgeList& edges = graph.edges;
  Cells columns = {"source", "target"};
  if (edges.weighted) columns.emplace_back("weight");
  if (edges.timed) columns.emplace_back("time");
  file.set_columns(columns);
  for (std::size_t row = 0; row < edges.size(); ++row) {
    const auto source = members.find(edges.source[row]);
    const auto target = source == members.end() ? source : members.find(edges.target[row]);
    if (target == members.end()) continue;
    SetNumbers found;
    membership.match(source->second, target->second, found);
    Cells cells = {source->second, target->second};
    if (edges.weighted) cells.push_back(TimeFormat().spell(edges.weight[row]));
    if (edges.timed) cells.push_back(graph.time_format.spell(edges.time[row]));
    file.add(found, std::move(cells));
  }
  file.flush();
}

}  // namespace

std::uint64_t export_rows(const Communicator& comm, const std::vector<std::string>& inputs,
                          const ReadOptions& options, const std::vector<RowFilter>& sets,
                          const std::string& path) {
  const InputFiles files = list_inputs(comm, inputs, options.attributes);
  agree(comm, [&] {
    for (const std::string& input : files.text) {
      if (comm.is_root() && !std::filesystem::is_regular_file(input)) {
        throw InputError(input +
                         ": cannot be read a second time to export its rows; save it to a file first");
      }
    }
  });
  const Membership membership(sets);
  RowFile file(comm, path);
  std::vector<std::string> others = files.hdf5;
  for (const std::string& text : files.text) {
    TextInput input(comm, text, options.text.encoding);
    if (detect_format(input, options.format) == InputFormat::edges) {
      export_table(input, options, membership, file);
    } else {
      others.push_back(text);
    }
  }
  ReadOptions edges_only = options;
  edges_only.attributes.clear();
  edges_only.spool = false;
  if (!others.empty()) export_graph(comm, read_graph(comm, others, edges_only), sets, membership, file);
  return file.commit();
}

}  // namespace residua

#include "io/read_graph.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <filesystem>
#include <set>

#include "core/error.hpp"
#include "core/plural.hpp"
#include "io/attribute_rows.hpp"
#include "io/formats/attribute_table.hpp"
#include "io/formats/formats.hpp"
#include "io/input_files.hpp"

namespace residua {
namespace {

KindHint read_text_file(const std::string& path, GraphCollector& collector, EdgeTableReader& tables) {
  TextInput input(collector.comm(), path, collector.options().text.encoding);
  switch (detect_format(input, collector.options().format)) {
    case InputFormat::matrix_market:
      return read_matrix_market(input, collector);
    case InputFormat::metis:
      return read_metis(input, collector);
    case InputFormat::graphml:
      return read_graphml(input, collector);
    case InputFormat::gml:
      return read_gml(input, collector);
    default:
      return tables.read(input, collector);
  }
}

/// Adds the opposite of each row from `first` on that is not a loop.
void mirror_rows(EdgeList& edges, std::size_t first) {
  for (std::size_t row = first, last = edges.size(); row < last; ++row) {
    if (edges.source[row] == edges.target[row]) continue;
    edges.source.push_back(edges.target[row]);
    edges.target.push_back(edges.source[row]);
    if (edges.weighted) edges.weight.push_back(edges.weight[row]);
    if (edges.timed) edges.time.push_back(edges.time[row]);
  }
}

/// Collective. A table that shares no vertex with the edges is the wrong table, or has its ids elsewhere.
void check_overlap(const Buffer<VertexId>& ids, GraphCollector& collector) {
  constexpr std::size_t kMostCompared = 4096;
  const Communicator& comm = collector.comm();
  const std::size_t count = std::min(ids.size(), kMostCompared / static_cast<std::size_t>(comm.size()) + 1);
  const std::vector<VertexId> gathered = comm.gather_all(Span<const VertexId>(ids.data(), count));
  const std::set<VertexId> sample(gathered.begin(), gathered.end());
  const auto meets = [&](const Buffer<VertexId>& others) {
    return std::any_of(others.begin(), others.end(), [&](VertexId id) { return sample.count(id) > 0; });
  };
  if (sample.empty() || !comm.any(collector.rows() > 0)) return;
  bool met = false;
  agree(comm, [&] {
    collector.graph().for_each_batch([&](const EdgeList& edges) {
      met = met || meets(edges.source) || meets(edges.target) || meets(edges.declared);
    });
  });
  if (comm.any(met)) return;
  if (comm.any(count < ids.size()))
    return collector.remark("the first rows of the attribute table name no vertex that has an edge");
  throw SharedError(ExitCode::bad_input,
                    collector.options().attributes +
                        ": none of its ids is a vertex of the graph; "
                        "check that it is the right table, or name its ids with --id-column");
}

void remark_on_companions(const std::vector<std::string>& names, GraphCollector& collector) {
  constexpr std::size_t kMostNamed = 5;
  if (names.empty()) return;
  const Span<const std::string> named(names.data(), std::min(names.size(), kMostNamed));
  const std::size_t others = names.size() - named.size();
  collector.remark(fmt::format("passed over: {}{}", fmt::join(named, ", "),
                               others > 0 ? fmt::format(" and {} more", others) : ""));
}

/// Collective. Such a word may be a name, but where it stands for missing values it becomes a hub.
void remark_on_missing_names(GraphCollector& collector) {
  const Cells words = {"NA", "N/A", "n/a", "NaN", "nan", "NULL", "null", "None", "\\N"};
  const Buffer<VertexId> ids = collector.graph().names.find(collector.comm(), words);
  for (std::size_t word = 0; word < words.size(); ++word) {
    if (ids[word] != kNoVertex) collector.remark(fmt::format("{} is taken for a name", shown(words[word])));
  }
}

/// Collective. A few names among integers may be left of a page's footer, or of a cell that was typed over.
void remark_on_stray_names(GraphCollector& collector) {
  constexpr std::uint64_t kFewNames = 20;
  constexpr std::uint64_t kEndsPerStray = 8;
  const Communicator& comm = collector.comm();
  const StringList& mine = collector.graph().names.local().names();
  const auto count = comm.sum<std::uint64_t>(mine.size());
  if (count == 0 || count > kFewNames) return;
  std::uint64_t ends = 0;
  std::uint64_t strays = 0;
  agree(comm, [&] {
    collector.graph().for_each_batch([&](const EdgeList& edges) {
      ends += 2 * edges.size();
      for (const Buffer<VertexId>* ids : {&edges.source, &edges.target})
        strays += static_cast<std::uint64_t>(std::count_if(ids->begin(), ids->end(), is_named));
    });
  });
  strays = comm.sum(strays);
  if (strays == 0 || strays * kEndsPerStray > comm.sum(ends)) return;
  const Cells names = gather_strings(comm, mine).strings();
  collector.remark(fmt::format("{} among integer ids, such as {}", plural(count, "name"),
                               shown(*std::min_element(names.begin(), names.end()))));
}

/// The table's columns replace any of the same name that came with the graph.
void add_attribute_table(GraphCollector& collector) {
  const ReadOptions& options = collector.options();
  // Whether the graph has a header, and its separator, say nothing about this table.
  TextOptions text = options.text;
  text.separator = 0;
  text.header = Choice::detect;
  AttributeTable table = read_attribute_table(collector.comm(), options.attributes, options.id_column, text,
                                              collector.graph().names);
  table.rows.ids = collector.ids_of(table.names, options.attributes);
  check_overlap(table.rows.ids, collector);
  Buffer<VertexId>& declared = collector.edges().declared;
  declared.insert(declared.end(), table.rows.ids.begin(), table.rows.ids.end());
  for (const std::string& remark : table.remarks) collector.remark(remark);

  VertexAttributes& all = collector.graph().attributes;
  const auto is_replaced = [&](const AttributeColumn& old) {
    return std::any_of(table.rows.columns.begin(), table.rows.columns.end(),
                       [&](const AttributeColumn& column) { return column.name == old.name; });
  };
  all.columns.erase(std::remove_if(all.columns.begin(), all.columns.end(), is_replaced), all.columns.end());
  if (!all.columns.empty()) append_attributes(table.rows, all);
  all = std::move(table.rows);
}

}  // namespace

GraphData read_graph(const Communicator& comm, const std::vector<std::string>& paths,
                     const ReadOptions& options) {
  const InputFiles files = list_inputs(comm, paths, options.attributes);
  GraphCollector collector(comm, options);
  std::set<KindHint> hints;
  const auto read = [&](const auto& reader) {
    const std::uint64_t mark = collector.mark_rows();
    const KindHint hint = reader();
    const bool needs_both_arcs = hint == KindHint::undirected && options.kind != GraphKind::undirected;
    if (needs_both_arcs) {
      collector.amend_rows(mark, mirror_rows);
      collector.remark("undirected edges read as two arcs");
    }
    hints.insert(needs_both_arcs ? KindHint::none : hint);
  };
  if (!files.hdf5.empty()) read([&] { return read_hdf5_graph(files.hdf5, collector); });
  EdgeTableReader tables;
  for (const std::string& path : files.text) read([&] { return read_text_file(path, collector, tables); });
  remark_on_companions(files.companions, collector);
  remark_on_missing_names(collector);
  remark_on_stray_names(collector);
  if (!options.attributes.empty()) add_attribute_table(collector);

  GraphData graph = collector.finish(options.attributes.empty() ? paths[0] : options.attributes);
  if (hints.size() == 1 || hints.count(KindHint::bipartite) > 0) graph.kind_hint = *hints.rbegin();
  graph.facts.files = files.hdf5.size() + files.text.size();
  graph.facts.bytes = files.bytes;
  if (files.hdf5.empty()) graph.facts.named = comm.sum<std::uint64_t>(graph.names.local().size());
  return graph;
}

GraphProfile survey_graph(const Communicator& comm, const std::vector<std::string>& paths,
                          ReadOptions options) {
  // Numbers take about twice as much in memory as in text.
  const std::uint64_t attribute_bytes =
      options.attributes.empty() ? 0 : 2 * rereadable_bytes(comm, {options.attributes});
  const InputFiles files = list_inputs(comm, paths, options.attributes);
  std::set<KindHint> hints;
  const auto survey_files = [&](bool mirrored) {
    GraphSurvey survey(options.kind, mirrored);
    survey.add_attribute_bytes(even_share(attribute_bytes, comm).size());
    GraphCollector collector(comm, options, &survey);
    if (!files.hdf5.empty()) hints.insert(read_hdf5_graph(files.hdf5, collector));
    EdgeTableReader tables;
    for (const std::string& path : files.text) hints.insert(read_text_file(path, collector, tables));
    collector.spill();
    return survey.finish(comm);
  };
  GraphProfile profile = survey_files(false);
  // Only once they are read do the files say what kind of graph they hold.
  const bool mirrored = hints == std::set{KindHint::undirected} && options.kind != GraphKind::undirected;
  if (hints.count(KindHint::bipartite) > 0) options.kind = GraphKind::bipartite;
  if ((mirrored || options.kind != profile.kind) && rereadable_bytes(comm, paths) > 0)
    profile = survey_files(mirrored);
  return profile;
}

bool can_read_again(const Communicator& comm, const std::vector<std::string>& paths) {
  const auto is_stream = [&](const std::string& path) {
    std::error_code absent;
    return path == "-" || std::filesystem::is_other(path, absent);
  };
  return !comm.any(comm.is_root() && std::any_of(paths.begin(), paths.end(), is_stream));
}

std::uint64_t rereadable_bytes(const Communicator& comm, const std::vector<std::string>& paths) {
  return can_read_again(comm, paths) ? list_inputs(comm, paths).bytes : 0;
}

}  // namespace residua

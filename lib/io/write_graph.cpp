#include "io/write_graph.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <filesystem>

#include "core/error.hpp"
#include "io/attribute_rows.hpp"
#include "io/csv.hpp"
#include "io/hdf5/graph_layout.hpp"
#include "io/output_file.hpp"
#include "io/store.hpp"
#include "io/text/strings.hpp"

namespace residua {
namespace {

/// One of a graph's files, which takes the same part of every rank's arrays.
struct Shard {
  int index = 0;
  int count = 1;

  template <class T>
  [[nodiscard]] Span<const T> of(const Buffer<T>& items) const {
    return of(Span<const T>(items));
  }

  template <class T>
  [[nodiscard]] Span<T> of(Span<T> items) const {
    const Share share = even_share(items.size(), index, count);
    return {items.data() + share.first, share.size()};
  }

  [[nodiscard]] StringList of(const StringList& strings) const {
    const Share share = even_share(strings.size(), index, count);
    StringList part;
    for (std::uint64_t item = share.first; item < share.last; ++item) part.push_back(strings[item]);
    return part;
  }
};

/// What a file says of vertices apart from their edges.
struct Vertices {
  VertexAttributes table;    ///< Of all that are declared, with or without columns.
  Buffer<VertexId> targets;  ///< Those declared on the second side of a bipartite graph.
};

/// Collective. The attributes, with an empty row for each declared vertex that has none.
VertexAttributes with_bare_rows(const Communicator& comm, VertexAttributes table, Buffer<VertexId> declared) {
  VertexAttributes bare = send_attributes_home(comm, {std::move(declared), {}});
  bare.ids.erase(std::unique(bare.ids.begin(), bare.ids.end()), bare.ids.end());
  const auto has_row = [&](VertexId id) {
    return std::binary_search(table.ids.begin(), table.ids.end(), id);
  };
  bare.ids.erase(std::remove_if(bare.ids.begin(), bare.ids.end(), has_row), bare.ids.end());
  append_attributes(table, bare);
  return table;
}

/// Collective.
Vertices list_vertices(const Communicator& comm, const GraphData& graph) {
  Vertices vertices;
  Buffer<VertexId>& ids = vertices.table.ids;
  ids.reserve(graph.edges.declared.size());
  for (const VertexId id : graph.edges.declared) {
    const bool is_second_side = is_target(id) && graph.kind_hint == KindHint::bipartite;
    (is_second_side ? vertices.targets : ids).push_back(without_role(id));
  }
  if (!graph.attributes.columns.empty())
    vertices.table = with_bare_rows(comm, graph.attributes, std::move(ids));
  return vertices;
}

void write_facts(StoreWriter& store, const GraphData& graph) {
  const auto write = [&](const char* name, std::string_view text) {
    if (!text.empty()) store.write_text(name, text);
  };
  write(hdf5::kKind, hdf5::kKindNames.at(static_cast<std::size_t>(graph.kind_hint)));
  write(hdf5::kTimeFormat, graph.time_format.pattern);
  write(hdf5::kWeightColumn, graph.facts.weight);
  write(hdf5::kTimeColumn, graph.facts.time);
  if (graph.attributes.id_column > 0) write(hdf5::kIdColumn, std::to_string(graph.attributes.id_column + 1));
}

/// Collective. Writes a shard's part of the rows.
using RowWriter = std::function<void(StoreWriter& store, Shard shard)>;

void write_shard(const Communicator& comm, const std::string& path, const GraphData& graph,
                 const Vertices& vertices, Shard shard, const RowWriter& write_rows,
                 const ShardAppendix& appendix) {
  StoreWriter store(comm, path, hdf5::kGraphContent);
  write_rows(store, shard);

  const VertexAttributes& table = vertices.table;
  if (comm.any(!table.ids.empty()) || !table.columns.empty())
    store.write_array(hdf5::kVertexIds, shard.of(table.ids));
  if (comm.any(!vertices.targets.empty())) store.write_array(hdf5::kTargetIds, shard.of(vertices.targets));
  for (const AttributeColumn& column : table.columns) {
    const std::string name = fmt::format("{}/{}", hdf5::kAttributes, hdf5::escape_name(column.name));
    column.numeric ? store.write_array(name, shard.of(column.numbers))
                   : store.write_padded_strings(name, shard.of(column.texts));
  }

  const NameTable& names = graph.names.local();
  if (comm.any(names.size() > 0)) {
    store.write_array(hdf5::kNameIds, shard.of(names.ids()));
    shard.count == 1 ? store.write_strings(hdf5::kNames, names.names())
                     : store.write_strings(hdf5::kNames, shard.of(names.names()));
  }
  write_facts(store, graph);
  const std::array<std::uint32_t, 2> place = {narrow<std::uint32_t>(shard.index),
                                              narrow<std::uint32_t>(shard.count)};
  if (shard.count > 1)
    store.write_array<std::uint32_t>(hdf5::kShard, {place.data(), comm.is_root() ? place.size() : 0});
  if (appendix) appendix(store, shard.index);
  store.commit();
}

void require_only_shards(const std::string& folder) {
  std::error_code absent;
  for (const auto& entry : std::filesystem::directory_iterator(folder, absent)) {
    const std::string name = entry.path().filename();
    if (!starts_with(name, "shard-") || !ends_with(name, ".h5")) {
      throw InputError(fmt::format("{}: the folder holds {}, and would be replaced; choose a new folder",
                                   folder, shown(name)));
    }
  }
}

void write_csv(const Communicator& comm, const std::string& path, const GraphData& graph) {
  const std::size_t rows_per_round = std::clamp<std::size_t>(round_bytes() / 32, 1, std::size_t{1} << 16);
  const EdgeList& edges = graph.edges;
  std::string header =
      fmt::format("source,target{}{}\n", edges.weighted ? ",weight" : "", edges.timed ? ",time" : "");
  std::size_t row = 0;
  write_text_file(comm, path, [&] {
    std::string text = comm.is_root() ? std::exchange(header, {}) : "";
    const std::size_t count = std::min(rows_per_round, edges.size() - row);
    const StringList sources = graph.names.spell_packed(comm, {edges.source.data() + row, count});
    const StringList targets = graph.names.spell_packed(comm, {edges.target.data() + row, count});
    for (std::size_t item = 0; item < count; ++item, ++row) {
      text.append(csv_field(sources[item])).append(",").append(csv_field(targets[item]));
      if (edges.weighted) fmt::format_to(std::back_inserter(text), ",{}", edges.weight[row]);
      if (edges.timed) text.append(",").append(graph.time_format.unambiguous().spell(edges.time[row]));
      text += '\n';
    }
    return text;
  });
}

void write_hdf5(const Communicator& comm, const std::string& path, const GraphData& graph, int shards,
                const RowWriter& write_rows, const ShardAppendix& appendix) {
  const Vertices vertices = list_vertices(comm, graph);
  if (shards <= 0) return write_shard(comm, path, graph, vertices, {}, write_rows, appendix);
  agree(comm, [&] {
    if (comm.is_root()) require_only_shards(path);
  });
  SharedPendingPath folder(comm, path, PendingPath::Kind::folder);
  const std::size_t digits = std::max<std::size_t>(std::to_string(shards).size(), 5);
  for (int index = 0; index < shards; ++index) {
    write_shard(comm, fmt::format("{}/shard-{:0{}}.h5", folder.temporary(), index, digits), graph, vertices,
                {index, shards}, write_rows, appendix);
  }
  folder.commit();
}

}  // namespace

bool is_csv_path(const std::string& path) { return ends_with(lower_case(path), ".csv"); }

void write_graph(const Communicator& comm, const std::string& path, const GraphData& graph, int shards,
                 const ShardAppendix& appendix) {
  if (graph.narrow.in_use) throw std::invalid_argument("narrow rows are for write_narrow_graph");
  if (is_csv_path(path)) {
    require_input(shards <= 0, path + ": shards are HDF5 files; drop --shards or name a folder");
    return write_csv(comm, path, graph);
  }
  const auto write_rows = [&edges = graph.edges](StoreWriter& store, Shard shard) {
    store.write_array(hdf5::kSource, shard.of(edges.source));
    store.write_array(hdf5::kTarget, shard.of(edges.target));
    if (edges.weighted) store.write_array(hdf5::kWeight, shard.of(edges.weight));
    if (edges.timed) store.write_array(hdf5::kTime, shard.of(edges.time));
  };
  write_hdf5(comm, path, graph, shards, write_rows, appendix);
}

void write_narrow_graph(const Communicator& comm, const std::string& path, GraphData& graph, int shards) {
  NarrowRows rows = std::exchange(graph.narrow, {});
  const auto write_rows = [&](StoreWriter& store, Shard shard) {
    store.drain_array(hdf5::kSource, shard.of(Span<std::uint32_t>(rows.source)));
    store.drain_array(hdf5::kTarget, shard.of(Span<std::uint32_t>(rows.target)));
    if (graph.edges.weighted) store.write_array(hdf5::kWeight, shard.of(rows.weight));
  };
  write_hdf5(comm, path, graph, shards, write_rows, {});
}

}  // namespace residua

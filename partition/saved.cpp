#include "partition/saved.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "core/error.hpp"
#include "io/input_files.hpp"
#include "io/store.hpp"

namespace residua {
namespace {

constexpr const char* kGridName = "partition/grid";
constexpr const char* kMethod = "partition/method";
constexpr const char* kFigures = "partition/volume_ratio_and_seconds";
constexpr const char* kVertices = "partition/vertices";
constexpr const char* kIds = "partition/vertices/id";
constexpr const char* kSpellings = "partition/vertices/name";
constexpr const char* kPart = "partition/vertices/part";
constexpr const char* kDegree = "partition/vertices/degree";
constexpr const char* kIsTarget = "partition/vertices/is_target";

void require_intact(bool intact, const std::string& path, std::string_view cause) {
  require_input(intact, fmt::format("{}: the partition is damaged: {}; run partition again", path, cause));
}

/// Collective.
template <class T>
Buffer<T> read_list(const Communicator& comm, const StoreReader& store, const std::string& path,
                    const char* name, std::uint64_t rows) {
  require_intact(store.has(name), path, fmt::format("/{} is missing", name));
  const ArrayShape shape = store.shape(name);
  require_intact(shape.rows == rows && shape.width == 1, path,
                 fmt::format("/{} does not have {} entries", name, rows));
  Buffer<T> values(even_share(rows, comm).size());
  store.read_rows(name, even_share(rows, comm), values.data());
  return values;
}

KnownParts read_description(const Communicator& comm, const StoreReader& store, const std::string& path) {
  const std::vector<std::uint64_t> lines =
      comm.gather_all(read_list<std::uint64_t>(comm, store, path, kGridName, 2));
  const bool in_range = std::min(lines[0], lines[1]) >= 1 && lines[0] <= kMostParts / lines[1];
  require_intact(in_range, path, "its grid is impossible");
  const std::vector<double> figures = comm.gather_all(read_list<double>(comm, store, path, kFigures, 2));
  require_intact(figures[0] > 0 && figures[1] >= 0 && std::isfinite(figures[0] + figures[1]), path,
                 "its figures are impossible");
  const std::optional<PartitionMethod> method = method_named(store.read_text(kMethod));
  require_intact(method.has_value(), path, "its method is unknown");
  return {{static_cast<int>(lines[0]), static_cast<int>(lines[1])}, *method, figures[0], figures[1], {}, {}};
}

/// Collective. Sends the vertices that have an id to their homes.
void keep_at_home(const Communicator& comm, Buffer<VertexId> ids, Parts parts, SavedPartition& saved) {
  std::vector<std::pair<VertexId, std::uint32_t>> arrivals;
  const Router router(comm, ids.size(), [&](std::size_t item) {
    return ids[item] == kNoVertex ? comm.rank() : home_rank(ids[item], comm.size());
  });
  ids = router.send(ids);
  parts = router.send(parts);
  for (std::size_t item = 0; item < ids.size(); ++item) {
    if (ids[item] != kNoVertex) arrivals.emplace_back(ids[item], parts[item]);
  }
  if (!std::is_sorted(arrivals.begin(), arrivals.end())) std::sort(arrivals.begin(), arrivals.end());
  KnownParts& known = saved.known;
  for (const auto& [id, part] : arrivals) {
    known.ids.push_back(id);
    known.parts.push_back(part);
  }
  require_intact(!comm.any(std::adjacent_find(known.ids.begin(), known.ids.end()) != known.ids.end()),
                 saved.path, "it lists a vertex twice");
}

/// Collective. The file itself, or the first in a folder that has one.
std::string file_with_partition(const Communicator& comm, const std::string& path) {
  const InputFiles files = list_inputs(comm, {path});
  for (const std::string& file : files.hdf5) {
    if (StoreReader(comm, file).has("partition")) return file;
  }
  constexpr const char* kRemedy = "give the HDF5 file or the folder that partition -o wrote";
  // The reader says why a file is no HDF5 file.
  if (files.text == std::vector{path}) const StoreReader refused(comm, path, kRemedy);
  throw SharedError(ExitCode::bad_input, fmt::format("{}: holds no partition; {}", path, kRemedy));
}

}  // namespace

void store_partition(StoreWriter& store, const Graph& graph, const VertexNames& names, const Parts& parts,
                     const KnownParts& about) {
  const std::size_t pair = graph.comm.is_root() ? 2 : 0;
  const std::vector<std::uint32_t> lines = {narrow<std::uint32_t>(about.grid.rows),
                                            narrow<std::uint32_t>(about.grid.columns)};
  const std::vector<double> figures = {about.fresh_ratio, about.seconds};
  store.write_array<std::uint32_t>(kGridName, {lines.data(), pair});
  store.write_array<double>(kFigures, {figures.data(), pair});
  store.write_text(kMethod, method_entry(about.method).name);

  const Span<const VertexId> owned = graph.owned_ids();
  Buffer<VertexId> values(owned.size());
  std::transform(owned.begin(), owned.end(), values.begin(), without_role);
  store.write_vertices(kVertices, values, names);
  store.write_array<std::uint32_t>(kPart, parts);
  for (LocalId vertex = 0; vertex < graph.owned(); ++vertex) values[vertex] = graph.degree(vertex);
  store.write_array<std::uint64_t>(kDegree, values);
  if (graph.kind == GraphKind::undirected) return;
  std::transform(owned.begin(), owned.end(), values.begin(), is_target);
  store.write_array<std::uint64_t>(kIsTarget, values);
}

SavedPartition load_partition(const Communicator& comm, const std::string& path, const VertexNames& names) {
  const StoreReader store(comm, file_with_partition(comm, path));
  SavedPartition saved{path, read_description(comm, store, path)};
  require_intact(store.has(kIds), path, "it has no vertices");
  saved.vertices = store.shape(kIds).rows;
  const auto read = [&](const char* name) {
    return read_list<std::uint32_t>(comm, store, path, name, saved.vertices);
  };

  Buffer<VertexId> ids = read_list<VertexId>(comm, store, path, kIds, saved.vertices);
  if (store.has(kSpellings)) {
    Buffer<VertexId> found = names.find(comm, store.read_strings(kSpellings));
    require_intact(!comm.any(found.size() != ids.size()), path, "its names do not match its vertices");
    saved.same_ids = !comm.any(found != ids);
    ids = std::move(found);
  }
  if (store.has(kIsTarget)) {
    const Buffer<std::uint32_t> targets = read(kIsTarget);
    for (std::size_t item = 0; item < ids.size(); ++item) ids[item] |= targets[item] != 0 ? kTargetBit : 0;
  }
  Parts parts = read(kPart);
  const auto count = static_cast<std::uint32_t>(saved.known.grid.parts());
  require_intact(
      !comm.any(std::any_of(parts.begin(), parts.end(), [&](std::uint32_t part) { return part >= count; })),
      path, fmt::format("a vertex is in none of its {} parts", count));
  const Buffer<std::uint32_t> degrees = read(kDegree);
  for (std::size_t item = 0; item < parts.size(); ++item)
    parts[item] = degrees[item] > 0 ? parts[item] : KnownParts::kUnplaced;
  keep_at_home(comm, std::move(ids), std::move(parts), saved);
  return saved;
}

Overlap require_overlap(const SavedPartition& saved, const Graph& graph) {
  const Overlap overlap{carry_parts(saved.known, graph).shared, graph.comm.sum<std::uint64_t>(graph.owned()),
                        saved.vertices};
  require_input(2 * overlap.shared > std::min(overlap.in_graph, overlap.in_partition),
                fmt::format("{}: the partition is of another graph: only {} of its {} vertices are among "
                            "this graph's {}; partition this graph instead",
                            saved.path, overlap.shared, overlap.in_partition, overlap.in_graph));
  return overlap;
}

}  // namespace residua

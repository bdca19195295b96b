#include "pipeline/time/time_state.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "core/error.hpp"
#include "graph/edges.hpp"
#include "graph/id_index.hpp"
#include "io/store.hpp"
#include "pipeline/checkpoints/saved_rows.hpp"
#include "pipeline/checkpoints/word_archive.hpp"

namespace residua {
namespace {

constexpr std::string_view kContent = "time steps";

/// Raise it with any change to what is stored, or to how a stored step would have been computed.
constexpr std::uint64_t kFormatVersion = 1;

/// The part of a state that every rank holds. `Archive` writes it or reads it.
template <class Archive, class State>
void transfer_steps(Archive& archive, State& state) {
  archive(state.grid->origin, state.grid->step.length, state.grid->step.unit, state.grid->first,
          state.latest);
  archive.each(state.steps, [&](auto& step) {
    archive(step.rows.rows, step.rows.hash, step.vertices, step.edges, step.seconds, step.products,
            step.p_value, step.statistic, step.eigenvalues, step.residuals, step.converged);
    archive.each(step.sets, [&](auto& tracked) {
      auto& set = tracked.set;
      archive(set.vertices, set.p_value, set.log_evidence, set.edges, set.expected_edges, set.weight,
              set.expected_weight, tracked.members, tracked.standing.edges, tracked.standing.usual_edges,
              tracked.standing.fading, tracked.id, tracked.first_step);
    });
  });
}

/// Stored apart from the steps, for a state need not have them.
template <class Archive, class Steps>
void transfer_sketches(Archive& archive, Steps& steps) {
  for (auto& step : steps) {
    for (auto& tracked : step.sets) {
      archive(tracked.sketch.row_bands, tracked.sketch.column_bands);
      archive.each(tracked.sketch.cells, [&](auto& cell) { archive(cell.row, cell.column, cell.weight); });
    }
  }
}

/// Stored apart too.
template <class Archive, class Spectrum>
void transfer_spectrum(Archive& archive, Spectrum& known) {
  archive(known.mass, known.low, known.outlier, known.target, known.top, known.excess, known.flat);
}

std::string snapshot_group(std::uint32_t index) { return fmt::format("snapshots/{}/", index); }

/// Also stored apart.
template <class Archive, class Shown>
void transfer_shown(Archive& archive, Shown& shown) {
  auto& sketch = shown.sketch;
  archive(shown.step, shown.log_evidence, sketch.values, sketch.residuals, sketch.vectors[0],
          sketch.vectors[1]);
  archive.each(sketch.crowds, [&](auto& crowd) { archive(crowd.x, crowd.y, crowd.count); });
  archive.each(sketch.members, [&](auto& member) { archive(member.set, member.place, member.x, member.y); });
}

/// Collective. The names that a later input may no longer mention.
void save_names(const Communicator& comm, const TimeState& state, const VertexNames& names,
                StoreWriter& store) {
  Buffer<VertexId> named;
  const auto add = [&](Span<const VertexId> ids) {
    for (const VertexId id : ids) {
      if (is_named(id)) named.push_back(without_role(id));
    }
    named = IdIndex({named}).distinct();
  };
  for (const Snapshot& snapshot : state.window.held()) add(snapshot.graph.owned_ids());
  add(state.start.vertices);
  store.write_array<VertexId>("names/id", named);
  store.write_strings("names/name", names.spell_packed(comm, named));
}

/// Collective.
void load_names(const Communicator& comm, const StoreReader& store, const std::string& path,
                VertexNames& names) {
  const Buffer<VertexId> saved = store.read_array<VertexId>("names/id");
  const bool same = names.add(comm, store.read_strings("names/name")) == saved;
  require_input(!comm.any(!same),
                path + ": two vertex names share a hash; run all the rows with a new --state file");
}

/// Collective.
Graph load_snapshot(const Communicator& comm, const StoreReader& store, std::uint32_t index, GraphKind kind) {
  const std::string group = snapshot_group(index);
  EdgeList edges;
  edges.source = store.read_array<VertexId>(group + "source");
  edges.target = store.read_array<VertexId>(group + "target");
  edges.weighted = store.has(group + "weight");
  if (edges.weighted) edges.weight = store.read_array<double>(group + "weight");
  return build_graph(comm, std::move(edges), kind);
}

}  // namespace

void save_state(const Communicator& comm, const std::string& path, const TimeState& state,
                const VertexNames& names) {
  StoreWriter store(comm, path, kContent);
  std::vector<std::uint32_t> held;
  for (const Snapshot& snapshot : state.window.held()) {
    const std::string group = snapshot_group(held.emplace_back(snapshot.index));
    const EdgeList edges = rows_of(snapshot.graph);
    store.write_array<VertexId>(group + "source", edges.source);
    store.write_array<VertexId>(group + "target", edges.target);
    if (edges.weighted) store.write_array<double>(group + "weight", edges.weight);
  }
  save_names(comm, state, names, store);
  const std::size_t width = width_of(state.start.vectors);
  if (width > 0) {
    store.write_array<VertexId>("start/vertex", state.start.vertices);
    write_vectors(store, "start/vectors", state.start.vectors);
  }
  if (state.start.spectrum) {
    WordWriter spectrum;
    if (comm.is_root()) transfer_spectrum(spectrum, *state.start.spectrum);
    store.write_array<std::uint64_t>("start/spectrum", spectrum.words());
  }
  WordWriter archive;
  if (comm.is_root()) {
    archive(kFormatVersion, state.recipe, held, width,
            std::holds_alternative<Panel<float>>(state.start.vectors));
    transfer_steps(archive, state);
  }
  store.write_array<std::uint64_t>("steps", archive.words());
  WordWriter sketches;
  if (comm.is_root()) transfer_sketches(sketches, state.steps);
  store.write_array<std::uint64_t>("sketches", sketches.words());
  WordWriter shown;
  if (comm.is_root()) transfer_shown(shown, state.shown);
  store.write_array<std::uint64_t>("shown", shown.words());
  store.commit_to_disk();
}

void load_state(const Communicator& comm, const std::string& path, GraphKind kind, TimeState& state,
                VertexNames& names) {
  const StoreReader store(comm, path, "restore it, or remove it and run all the rows again");
  require_input(store.content() == kContent, path + ": this is not a saved run; give --state another name");
  WordReader archive(comm.gather_all(store.read_array<std::uint64_t>("steps")), path);
  std::uint64_t version = 0;
  archive(version);
  require_input(
      version == kFormatVersion,
      fmt::format("{}: the run was saved in format {}, and this program reads {}; name a new --state file",
                  path, version, kFormatVersion));
  Recipe recipe;
  std::vector<std::uint32_t> held;
  std::size_t width = 0;
  bool single = false;
  archive(recipe, held, width, single);
  require_same_recipe(recipe, state.recipe, path + ": the saved run", "name a new --state file");
  state.grid.emplace();
  transfer_steps(archive, state);
  if (store.has("sketches")) {
    WordReader sketches(comm.gather_all(store.read_array<std::uint64_t>("sketches")), path);
    transfer_sketches(sketches, state.steps);
  }
  if (store.has("shown")) {
    WordReader shown(comm.gather_all(store.read_array<std::uint64_t>("shown")), path);
    transfer_shown(shown, state.shown);
  }

  load_names(comm, store, path, names);
  for (const std::uint32_t index : held) {
    state.window.advance_to(index);
    state.window.set_newest(load_snapshot(comm, store, index, kind));
  }
  if (width == 0) return;
  const SavedRows start(comm, store, "start/vertex");
  state.start = {start.vertices(), start.read_vectors("start/vectors", width, single)};
  if (!store.has("start/spectrum")) return;
  WordReader spectrum(comm.gather_all(store.read_array<std::uint64_t>("start/spectrum")), path);
  transfer_spectrum(spectrum, state.start.spectrum.emplace());
}

}  // namespace residua

#include "pipeline/checkpoints/checkpoint.hpp"
#include "pipeline/checkpoints/resumable.hpp"
#include "pipeline/checkpoints/saved_rows.hpp"
#include "pipeline/fitting.hpp"

namespace residua {
namespace {

constexpr const char* kModel = "model";
constexpr const char* kPartition = "partition";

/// The part of a model that every rank holds. The bindings fail to compile if a field is left out.
template <class Archive, class Model>
void transfer_model(Archive& archive, Model& model) {
  auto& [expectation, summary] = model;
  auto& [factor, group, coupling] = expectation;
  archive(coupling.offsets, coupling.columns, coupling.weights);

  auto& [name, category, covariates, categories, matches_degrees, strain, coefficients, pair_terms, dropped,
         dispersion] = summary;
  archive(name, category, covariates, categories, matches_degrees, strain.pairs, strain.edges, dispersion);
  const auto transfer_term = [&](auto& term) { archive(term.term, term.estimate, term.standard_error); };
  archive.each(coefficients, transfer_term);
  archive.each(pair_terms, transfer_term);
  archive.each(dropped, [&](auto& term) { archive(term.term, term.reason); });
}

template <class Archive, class Known>
void transfer_partition(Archive& archive, Known& known) {
  auto& [grid, method, fresh_ratio, seconds, ids, parts] = known;
  archive(grid.rows, grid.columns, method, fresh_ratio, seconds);
}

}  // namespace

FittedModel fit_resumably(Job& job, const Graph& graph, const InputRows& rows, const ModelOptions& options) {
  if (!job.checkpoints) return fit_model(job, graph, rows, options);
  FittedModel model;
  Expectation& expectation = model.expectation;
  const bool resumed = job.checkpoints->load(job, kModel, [&](WordReader& record, const StoreReader& store) {
    transfer_model(record, model);
    const SavedRows saved(job.comm, store, "vertex");
    require_input(saved.are_of(graph.owned_ids()),
                  job.checkpoints->path_of(job, kModel) +
                      ": the model is of other vertices; remove the file to fit it again");
    expectation.factor = saved.read<double>("factor");
    if (store.has("group")) expectation.group = saved.read<std::uint32_t>("group");
  });
  if (resumed) {
    job.checkpoints->note_resumed(job, "the fitted model");
    return model;
  }
  model = fit_model(job, graph, rows, options);
  job.checkpoints->save(job, kModel, [&](WordWriter& record, StoreWriter& store) {
    transfer_model(record, model);
    store.write_array<VertexId>("vertex", graph.owned_ids());
    store.write_array<double>("factor", expectation.factor);
    if (!job.comm.any(!expectation.group.empty())) return;
    expectation.group.resize(graph.owned(), 0);
    store.write_array<std::uint32_t>("group", expectation.group);
  });
  end_stage(job);
  return model;
}

void save_partition_checkpoint(Job& job, const KnownParts& known) {
  if (!job.checkpoints) return;
  job.checkpoints->save(job, kPartition, [&](WordWriter& record, StoreWriter& store) {
    transfer_partition(record, known);
    store.write_array<VertexId>("vertex", known.ids);
    store.write_array<std::uint32_t>("part", known.parts);
  });
  end_stage(job);
}

std::optional<KnownParts> load_partition_checkpoint(Job& job, std::optional<PartitionMethod> wanted) {
  std::optional<KnownParts> known;
  if (!job.checkpoints) return known;
  job.checkpoints->load(job, kPartition, [&](WordReader& record, const StoreReader& store) {
    transfer_partition(record, known.emplace());
    if (wanted && wanted != known->method) return known.reset();
    const SavedRows saved(job.comm, store, "vertex");
    known->ids = saved.vertices();
    known->parts = saved.read<std::uint32_t>("part");
    job.checkpoints->note_resumed(job, "the partition");
  });
  return known;
}

}  // namespace residua

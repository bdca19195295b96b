#include <fmt/core.h>

#include "apps/frame/checkpoint_settings.hpp"
#include "apps/frame/command.hpp"
#include "apps/frame/graph_settings.hpp"
#include "apps/frame/model_settings.hpp"
#include "apps/frame/partition_settings.hpp"
#include "apps/frame/time_settings.hpp"
#include "pipeline/ranges.hpp"
#include "pipeline/sizing/memory_guard.hpp"
#include "report/results/results.hpp"
#include "report/results/time_results.hpp"

namespace residua {
namespace {

/// Adds the vectors for -o, and the complaint if they fall short.
Outcome conclude(Job& job, Document document, EigsResult solved, const EigsSettings& eigs) {
  const auto result = std::make_shared<const EigsResult>(std::move(solved));
  Outcome outcome{std::move(document)};
  outcome.full_table = eigenvector_table(job.comm, *result);
  outcome.store_arrays = [&job, result](StoreWriter& store) { store_eigenpairs(job.comm, *result, store); };
  if (!result->pairs.converged) {
    outcome.code = ExitCode::not_converged;
    outcome.complaint =
        fmt::format("the solve did not converge to {} in {} products; raise --max-products or --tol",
                    eigs.solver.tolerance, result->pairs.products);
  }
  return outcome;
}

Outcome run(Job& job, const GraphFiles& files, const EigsSettings& eigs, const TimeSettings& time) {
  expect_workload(job, eigs);
  InputRows rows = load_rows(job, files);
  if (files.read.time.empty()) {
    EigsResult result = run_eigs(job, std::move(rows), eigs);
    Document document = describe_eigenvalues(result);
    return conclude(job, std::move(document), std::move(result), eigs);
  }
  EigsSeries result = run_eigs_in_time(job, std::move(rows), eigs, time);
  Document document = describe_eigenvalues(result);
  return conclude(job, std::move(document), std::move(result.last), eigs);
}

}  // namespace

Command eigs_command() {
  Command command{"eigs", "Compute the largest eigenpairs of a graph's residual, A - dd'/2m",
                  "residua eigs edges.csv -k 10 --tol 1e-6 -o vectors.h5"};
  Settings& settings = command.settings;
  GraphFiles& files = add_graph_input(settings);
  auto& eigs = settings.make<EigsSettings>();
  settings.add("k", eigs.solver.count, "How many eigenpairs");
  settings.add("tol", eigs.solver.tolerance, "The largest relative residual");
  settings.add_choice("scaling", eigs.scaling, {{"none", Scaling::none}, {"degree", Scaling::degree}},
                      "Whether to scale the residual by regularised degrees, as detect does");
  settings.add("max-products", eigs.solver.max_products,
               "Give up after about this many products; 0 chooses a limit");
  add_model_settings(settings, eigs.model);
  const TimeSettings& time = add_step_settings(settings, files.read);
  settings.limit(ranges_of(eigs));
  command.run = [&files, &eigs, &time](Job& job) { return run(job, files, eigs, time); };
  add_partition_settings(command);
  add_checkpoint_settings(command);
  return command;
}

}  // namespace residua

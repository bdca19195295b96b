#include <fmt/core.h>

#include "linalg/sparse_matrix.hpp"
#include "pipeline/checkpoints/checkpoint.hpp"
#include "pipeline/checkpoints/resumable.hpp"
#include "pipeline/checkpoints/saved_rows.hpp"
#include "pipeline/layout.hpp"

namespace residua {
namespace {

/// A solve cut off this early is meant to give a rough mixture, which depends on its start. It runs to its
/// end without a pause, so that a resumed search finds what an unbroken one does.
constexpr std::uint64_t kBriefProductsPerVector = 32;

bool is_brief(const EigenOptions& options) {
  return options.max_products > 0 && options.max_products <= kBriefProductsPerVector * options.count;
}

/// One solve and its piece of the checkpoints, which holds pairs that have only vectors until it has ended.
class SavedSolve {
 public:
  SavedSolve(Job& job, std::string piece, Span<const VertexId> owned, const SparseMatrix& matrix,
             const EigenOptions& options)
      : job_(job), piece_(std::move(piece)), owned_(owned), matrix_(matrix), options_(options) {}

  /// Passes over what a solve of another matrix has left.
  void load() {
    job_.checkpoints->load(job_, piece_, [&](WordReader& record, const StoreReader& store) {
      std::uint64_t nonzeros = 0;
      std::size_t width = 0;
      bool single = false;
      Eigenpairs pairs;
      record(nonzeros, width, single, saved_limit_, pairs.values, pairs.residuals, pairs.converged);
      if (nonzeros != matrix_.nonzeros()) return;
      const SavedRows rows(job_.comm, store, "vertex");
      if (!rows.are_of(owned_)) return;
      pairs.vectors = rows.read_vectors("vectors", width, single);
      saved_ = std::move(pairs);
    });
  }

  /// A solve that ran out of products goes on only under another limit.
  [[nodiscard]] bool has_ended() const {
    return saved_ && !saved_->values.empty() && (saved_->converged || saved_limit_ == options_.max_products);
  }

  Eigenpairs take() { return *std::exchange(saved_, std::nullopt); }

  void save(const Eigenpairs& pairs) const {
    if (width_of(pairs.vectors) == 0) return;
    job_.checkpoints->save(job_, piece_, [&](WordWriter& record, StoreWriter& store) {
      record(matrix_.nonzeros(), width_of(pairs.vectors), std::holds_alternative<Panel<float>>(pairs.vectors),
             options_.max_products, pairs.values, pairs.residuals, pairs.converged);
      store.write_array<VertexId>("vertex", owned_);
      write_vectors(store, "vectors", pairs.vectors);
    });
  }

  Eigenpairs run(const OperatorTerms& terms) {
    EigenOptions options = options_;
    if (saved_) {
      job_.checkpoints->note_resumed(job_, "the solver's subspace");
      options.start = &saved_->vectors;
    }
    options.on_pause = [&](const std::function<Vectors()>& estimates) {
      if (options_.on_pause) options_.on_pause(estimates);
      if (!is_brief(options_)) job_.checkpoints->pause(job_, [&] { save({{}, {}, estimates()}); });
    };
    return solve_eigenproblem(job_, matrix_, terms, options);
  }

 private:
  Job& job_;
  std::string piece_;
  Span<const VertexId> owned_;
  const SparseMatrix& matrix_;
  const EigenOptions& options_;
  std::optional<Eigenpairs> saved_;
  std::uint64_t saved_limit_ = 0;
};

}  // namespace

void end_stage(Job& job) {
  if (job.checkpoints) job.checkpoints->end_stage(job);
}

Eigenpairs solve_resumably(Job& job, Span<const VertexId> owned, const SparseMatrix& matrix,
                           const OperatorTerms& terms, const EigenOptions& options, int number) {
  if (!job.checkpoints) return solve_eigenproblem(job, matrix, terms, options);
  SavedSolve solve(job, number == 1 ? "solve" : fmt::format("solve-{}", number), owned, matrix, options);
  solve.load();
  if (solve.has_ended()) {
    job.checkpoints->note_resumed(job, "the eigenvectors");
    return solve.take();
  }
  Eigenpairs pairs = solve.run(terms);
  solve.save(pairs);
  return pairs;
}

Eigenpairs solve_step_resumably(Job& job, Span<const VertexId> owned, const SparseMatrix& matrix,
                                const OperatorTerms& terms, const EigenOptions& options) {
  if (!job.checkpoints) return solve_eigenproblem(job, matrix, terms, options);
  SavedSolve solve(job, kStepSolvePiece, owned, matrix, options);
  if (!is_brief(options)) solve.load();
  return solve.run(terms);
}

}  // namespace residua

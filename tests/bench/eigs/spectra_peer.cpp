#include <Spectra/SymEigsSolver.h>

#include <Eigen/SparseCore>

#include "core/resources.hpp"
#include "peer.hpp"

namespace {

struct Residual {
  using Scalar = double;

  [[nodiscard]] Eigen::Index rows() const { return adjacency.rows(); }
  void perform_op(const double* in, double* out) const {
    const Eigen::Map<const Eigen::VectorXd> x(in, rows());
    Eigen::Map<Eigen::VectorXd> y(out, rows());
    y.noalias() = adjacency * x;
    y -= degrees.dot(x) / static_cast<double>(adjacency.nonZeros()) * degrees;
  }

  Eigen::SparseMatrix<double, Eigen::RowMajor> adjacency;
  Eigen::VectorXd degrees;
};

}  // namespace

int main(int /*count*/, char** words) {
  const residua::bench::PeerRequest request(words, 0);
  std::vector<Eigen::Triplet<double>> entries;
  for (std::size_t entry = 0; entry < request.rows.size(); ++entry) {
    entries.emplace_back(request.rows[entry], request.columns[entry], 1);
  }

  const residua::Stopwatch watch;
  Residual residual;
  residual.adjacency.resize(request.last_row, request.last_row);
  residual.adjacency.setFromTriplets(entries.begin(), entries.end());
  residual.degrees = residual.adjacency * Eigen::VectorXd::Ones(request.last_row);
  Spectra::SymEigsSolver<Residual> solver(residual, request.count, request.basis_size());
  solver.init();
  solver.compute(Spectra::SortRule::LargestAlge, 100000, request.tolerance);
  const Eigen::Matrix<double, Eigen::Dynamic, Eigen::Dynamic, Eigen::RowMajor> vectors =
      solver.eigenvectors();
  const double seconds = watch.seconds();

  const Eigen::VectorXd values = solver.eigenvalues();
  if (values.size() < request.count) return 1;
  request.write_vectors(vectors.data());
  residua::bench::PeerRequest::print_result(seconds, {values.begin(), values.end()});
}

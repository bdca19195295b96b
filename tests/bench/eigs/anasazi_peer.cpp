// Anasazi as it comes: its own solver manager, on Tpetra's CrsMatrix and MultiVector.
#include <AnasaziBasicEigenproblem.hpp>
#include <AnasaziBlockKrylovSchurSolMgr.hpp>
#include <AnasaziTpetraAdapter.hpp>
#include <Tpetra_Core.hpp>
#include <Tpetra_CrsMatrix.hpp>
#include <numeric>

#include "core/resources.hpp"
#include "peer.hpp"

namespace {

using Teuchos::RCP;
using Teuchos::rcp;
using Map = Tpetra::Map<>;
using Vectors = Tpetra::MultiVector<double>;
using Operator = Tpetra::Operator<double>;

class Residual final : public Operator {
 public:
  Residual(const RCP<const Map>& map, const residua::bench::PeerRequest& request) : map_(map), degrees_(map) {
    std::vector<std::size_t> lengths(static_cast<std::size_t>(request.last_row - request.first_row));
    for (const int row : request.rows) ++lengths[static_cast<std::size_t>(row)];
    std::vector<std::size_t> ends(lengths.size());
    std::exclusive_scan(lengths.begin(), lengths.end(), ends.begin(), std::size_t{0});
    std::vector<Map::global_ordinal_type> columns(request.rows.size());
    for (std::size_t entry = 0; entry < columns.size(); ++entry) {
      columns[ends[static_cast<std::size_t>(request.rows[entry])]++] = request.columns[entry];
    }
    const std::vector<double> ones(*std::max_element(lengths.begin(), lengths.end()), 1);
    adjacency_ = rcp(new Tpetra::CrsMatrix<double>(map, Teuchos::ArrayView<const std::size_t>(lengths)));
    for (std::size_t row = 0; row < lengths.size(); ++row) {
      adjacency_->insertGlobalValues(request.first_row + static_cast<int>(row),
                                     static_cast<int>(lengths[row]), ones.data(),
                                     &columns[ends[row] - lengths[row]]);
    }
    adjacency_->fillComplete();
    Tpetra::Vector<double> all(map);
    all.putScalar(1);
    adjacency_->apply(all, degrees_);
    volume_ = degrees_.norm1();
  }

  [[nodiscard]] RCP<const Map> getDomainMap() const override { return map_; }
  [[nodiscard]] RCP<const Map> getRangeMap() const override { return map_; }
  void apply(const Vectors& in, Vectors& out, Teuchos::ETransp mode, double alpha,
             double beta) const override {
    adjacency_->apply(in, out, mode, alpha, beta);
    for (std::size_t column = 0; column < in.getNumVectors(); ++column) {
      out.getVectorNonConst(column)->update(-alpha * degrees_.dot(*in.getVector(column)) / volume_, degrees_,
                                            1);
    }
  }

 private:
  RCP<const Map> map_;
  RCP<Tpetra::CrsMatrix<double>> adjacency_;
  Tpetra::Vector<double> degrees_;
  double volume_ = 0;
};

}  // namespace

int main(int count, char** words) {
  const Tpetra::ScopeGuard scope(&count, &words);
  const auto comm = Tpetra::getDefaultComm();
  const residua::bench::PeerRequest request(words, comm->getRank());
  const auto local_rows = static_cast<std::size_t>(request.last_row - request.first_row);

  comm->barrier();
  const residua::Stopwatch watch;
  const RCP<const Map> map =
      rcp(new Map(Teuchos::OrdinalTraits<Tpetra::global_size_t>::invalid(), local_rows, 0, comm));
  const auto start = rcp(new Vectors(map, 1));
  start->randomize();
  const auto problem =
      rcp(new Anasazi::BasicEigenproblem<double, Vectors, Operator>(rcp(new Residual(map, request)), start));
  problem->setHermitian(true);
  problem->setNEV(request.count);
  problem->setProblem();
  Teuchos::ParameterList parameters;
  parameters.set("Which", "LR").set("Block Size", 1).set("Num Blocks", request.basis_size());
  parameters.set("Convergence Tolerance", request.tolerance).set("Maximum Restarts", 100000);
  if (Anasazi::BlockKrylovSchurSolMgr<double, Vectors, Operator>(problem, parameters).solve() !=
      Anasazi::Converged)
    return 1;
  const double seconds = watch.seconds();

  const auto wanted = static_cast<std::size_t>(request.count);
  std::vector<double> values;
  std::vector<double> vectors(local_rows * wanted);
  for (std::size_t pair = 0; pair < wanted; ++pair) {
    values.push_back(problem->getSolution().Evals[pair].realpart);
    const auto column = problem->getSolution().Evecs->getData(pair);
    for (std::size_t row = 0; row < local_rows; ++row) vectors[row * wanted + pair] = column.get()[row];
  }
  request.write_vectors(vectors.data());
  if (comm->getRank() == 0) residua::bench::PeerRequest::print_result(seconds, values);
}

#include "partition/zoltan.hpp"

#include <Teuchos_DefaultMpiComm.hpp>
#include <Zoltan2_AlgZoltan.hpp>
#include <limits>

#include "core/error.hpp"
#include "core/page_reuse.hpp"

namespace residua {
namespace {

using Types = Zoltan2::BasicUserTypes<double, int, long long>;

/// Lets Zoltan2 read the arrays in place. Its own adapters need a Tpetra matrix, which would be a second
/// copy.
class Adapter : public Zoltan2::GraphAdapter<Types> {
 public:
  explicit Adapter(const Hypergraph& hypergraph)
      : hypergraph_(hypergraph), offsets_(hypergraph.offsets.begin(), hypergraph.offsets.end()) {}

  std::size_t getLocalNumVertices() const override { return hypergraph_.ids.size(); }
  std::size_t getLocalNumEdges() const override { return hypergraph_.pins.size(); }
  void getVertexIDsView(const gno_t*& ids) const override { ids = hypergraph_.ids.data(); }
  void getEdgesView(const offset_t*& offsets, const gno_t*& pins) const override {
    offsets = offsets_.data();
    pins = hypergraph_.pins.data();
  }
  int getNumWeightsPerVertex() const override { return 1; }
  void getVertexWeightsView(const scalar_t*& weights, int& stride, int /*index*/) const override {
    weights = hypergraph_.weights.data();
    stride = 1;
  }

 private:
  const Hypergraph& hypergraph_;
  std::vector<offset_t> offsets_;  ///< Their type differs between releases.
};

Teuchos::ParameterList parameters_for(ZoltanAlgorithm algorithm, int parts, std::uint64_t seed) {
  Teuchos::ParameterList parameters;
  parameters.set("num_global_parts", parts);
  parameters.set("imbalance_tolerance", 1.02);
  parameters.set("partitioning_approach", "partition");
  Teuchos::ParameterList& zoltan = parameters.sublist("zoltan_parameters");
  zoltan.set("DEBUG_LEVEL", "0");
  zoltan.set("SEED", std::to_string(mix_bits(seed) >> 33));
  // Renumbering the parts to match the ranks would scatter the parts that share a column of the grid.
  zoltan.set("REMAP", "0");
  if (algorithm == ZoltanAlgorithm::phg) {
    zoltan.set("LB_METHOD", "HYPERGRAPH");
    zoltan.set("PHG_EDGE_SIZE_THRESHOLD", "1.0");
  } else {
    zoltan.set("LB_METHOD", algorithm == ZoltanAlgorithm::block ? "BLOCK" : "RANDOM");
  }
  return parameters;
}

}  // namespace

Buffer<std::uint32_t> call_zoltan(const Communicator& comm, const Hypergraph& hypergraph,
                                  ZoltanAlgorithm algorithm, int parts, std::uint64_t seed) {
  const std::uint64_t pins = comm.max<std::uint64_t>(hypergraph.pins.size() + hypergraph.ids.size());
  require_input(pins <= std::numeric_limits<int>::max() / 2,
                "a rank has more edges than Zoltan can count; run on more ranks, or use fast-hypergraph");
  PageReuse::release_kept();
  const auto wrap = [](MPI_Comm handle) -> Teuchos::RCP<const Teuchos::Comm<int>> {
    return Teuchos::rcp(new Teuchos::MpiComm<int>(Teuchos::opaqueWrapper(handle)));
  };
  Teuchos::ParameterList parameters = parameters_for(algorithm, parts, seed);
  const auto ranks = wrap(comm.handle());
  const auto environment = Teuchos::rcp(new Zoltan2::Environment(parameters, ranks));
  const Teuchos::RCP<const Adapter::base_adapter_t> adapter = Teuchos::rcp(new Adapter(hypergraph));
  // A solution on all ranks would also map parts to ranks, and overruns an array there if a part is empty.
  const auto solution =
      Teuchos::rcp(new Zoltan2::PartitioningSolution<Adapter>(environment, wrap(MPI_COMM_SELF), 1));
  Zoltan2::AlgZoltan<Adapter>(environment, ranks, adapter).partition(solution);
  const int* found = solution->getPartListView();
  return {found, found + hypergraph.ids.size()};
}

}  // namespace residua

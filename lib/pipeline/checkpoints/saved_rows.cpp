#include "pipeline/checkpoints/saved_rows.hpp"

#include <numeric>

#include "core/homes.hpp"

namespace residua {
namespace {

template <class Scalar>
Panel<Scalar> read_panel(const SavedRows& rows, const std::string& name, std::size_t width) {
  Panel<Scalar> panel(0, width);
  panel.values = rows.read<Scalar>(name, width);
  panel.rows = rows.vertices().size();
  return panel;
}

}  // namespace

SavedRows::SavedRows(const Communicator& comm, const StoreReader& store, const std::string& ids)
    : SavedRows(comm, store, store.read_array<VertexId>(ids)) {}

SavedRows::SavedRows(const Communicator& comm, const StoreReader& store, const Buffer<VertexId>& saved)
    : comm_(comm),
      store_(store),
      router_(route_home(comm, saved.size(), [&](std::size_t row) { return saved[row]; })),
      order_(router_.received()) {
  const Buffer<VertexId> ids = router_.send(saved);
  std::iota(order_.begin(), order_.end(), 0);
  const auto ascending = [&](LocalId a, LocalId b) { return ids[a] < ids[b]; };
  if (!std::is_sorted(ids.begin(), ids.end())) std::stable_sort(order_.begin(), order_.end(), ascending);
  vertices_ = in_order(ids, 1);
}

bool SavedRows::are_of(Span<const VertexId> owned) const {
  return !comm_.any(!std::equal(owned.begin(), owned.end(), vertices_.begin(), vertices_.end()));
}

Vectors SavedRows::read_vectors(const std::string& name, std::size_t width, bool single) const {
  if (single) return read_panel<float>(*this, name, width);
  return read_panel<double>(*this, name, width);
}

void write_vectors(StoreWriter& store, const std::string& name, const Vectors& vectors) {
  std::visit(
      [&](const auto& panel) {
        store.write_array(name, Span(panel.values.data(), panel.values.size()), panel.width);
      },
      vectors);
}

}  // namespace residua

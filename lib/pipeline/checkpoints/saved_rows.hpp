#pragma once

#include <algorithm>
#include <string>

#include "core/exchange.hpp"
#include "io/store.hpp"
#include "linalg/panel.hpp"

namespace residua {

/// Arrays that a store holds with a row for each vertex, in any order. It brings the rows to their vertices'
/// homes, so any rank count can read what another wrote. All but the accessor are collective.
class SavedRows {
 public:
  /// `ids` names the array of the rows' vertices.
  SavedRows(const Communicator& comm, const StoreReader& store, const std::string& ids);

  /// Of this rank's rows, ascending.
  [[nodiscard]] const Buffer<VertexId>& vertices() const { return vertices_; }

  /// Whether every rank has the rows of just the vertices that it gives.
  [[nodiscard]] bool are_of(Span<const VertexId> owned) const;

  template <class T>
  [[nodiscard]] Buffer<T> read(const std::string& name, std::size_t width = 1) const {
    return in_order(router_.send(store_.read_array<T>(name), width), width);
  }

  /// What `write_vectors` wrote; `single` is its precision.
  [[nodiscard]] Vectors read_vectors(const std::string& name, std::size_t width, bool single) const;

 private:
  SavedRows(const Communicator& comm, const StoreReader& store, const Buffer<VertexId>& saved);

  template <class T>
  [[nodiscard]] Buffer<T> in_order(const Buffer<T>& arrivals, std::size_t width) const {
    Buffer<T> rows(arrivals.size());
    for (std::size_t row = 0; row < order_.size(); ++row)
      std::copy_n(&arrivals[order_[row] * width], width, &rows[row * width]);
    return rows;
  }

  Communicator comm_;
  const StoreReader& store_;
  Router router_;
  Buffer<LocalId> order_;
  Buffer<VertexId> vertices_;
};

/// Collective. There must be at least one vector.
void write_vectors(StoreWriter& store, const std::string& name, const Vectors& vectors);

}  // namespace residua

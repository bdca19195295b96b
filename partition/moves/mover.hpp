#pragma once

#include <cstdint>
#include <vector>

#include "partition/moves/choice.hpp"
#include "partition/parts.hpp"

namespace residua {

/// A partition in motion. In a step, the members of one batch choose their moves from the same position on
/// all ranks, so nothing depends on which rank has which vertex. All but the accessors are collective.
class Mover {
 public:
  Mover(const Graph& graph, Grid grid, double imbalance, const Parts& parts, std::vector<Batch> batches);

  /// `salt` is random, and the same on all ranks.
  void step(std::size_t batch, double softness, std::uint64_t salt);

  /// From now on, puts balance before volume.
  void tighten();

  /// How far the fullest parts are over their limits; 0 when balanced.
  [[nodiscard]] double overload() const { return nonzeros_.overload() + vertices_.overload(); }
  [[nodiscard]] Parts parts() const;

 private:
  using Amounts = std::vector<std::int64_t>;

  Amounts count_pins(const Parts& parts);
  [[nodiscard]] Amounts count_vertices() const;
  void fetch_nets(const Batch& batch);
  void admit_moves(std::uint64_t salt);
  void move_pins(const Batch& batch);
  void apply_moves(const Batch& batch);

  template <class Shift>
  void shift_by_row(const Move& move, const Shift& shift) const;
  template <class Shift>
  void shift_by_column(const Move& move, const Shift& shift) const;
  template <class Shift>
  void shift_nonzeros(const Move& move, const Shift& shift);

  const Graph& graph_;
  Board board_;
  std::vector<Batch> batches_;
  Buffer<Cell> cells_;
  NetCounts counts_;
  Load nonzeros_;
  Load vertices_;
  std::vector<Move> moves_;
  std::vector<std::int32_t> neighbours_;  ///< Of one vertex, in each line.
  Buffer<std::uint8_t> outgoing_nets_;
  struct PinMove {
    Cell from, to;
  };
  Buffer<PinMove> outgoing_pins_;
  Buffer<PinMove> incoming_pins_;
};

}  // namespace residua

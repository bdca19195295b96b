#include "partition/moves/mover.hpp"

#include <algorithm>
#include <cstring>

namespace residua {
namespace {

// Two neighbours in one batch would swap places for ever, if neither sometimes stood still.
constexpr float kLargestAdmission = 0.9F;

std::size_t most_guests(const std::vector<Batch>& batches) {
  std::size_t most = 0;
  for (const Batch& batch : batches) most = std::max(most, batch.exchange.sent());
  return most;
}

double mean_degree(const Graph& graph) {
  return 2 * static_cast<double>(graph.counts.edges) / static_cast<double>(graph.counts.connected);
}

}  // namespace

Mover::Mover(const Graph& graph, Grid grid, double imbalance, const Parts& parts, std::vector<Batch> batches)
    : graph_(graph),
      board_(grid),
      batches_(std::move(batches)),
      cells_(graph.owned()),
      counts_(graph, board_, most_guests(batches_)),
      nonzeros_(board_, count_pins(parts), imbalance, mean_degree(graph)),
      vertices_(board_, count_vertices(), imbalance, 1),
      neighbours_(board_.lines) {}

/// Fills the cells and the nets' counts, and returns the nonzeros in each part.
Mover::Amounts Mover::count_pins(const Parts& parts) {
  std::vector<Cell> cell_of(board_.parts);
  for (std::size_t part = 0; part < board_.parts; ++part) cell_of[part] = board_.cell_of(part);
  const Parts part_of = with_ghosts(graph_, parts);
  Amounts nonzeros(board_.parts);
  for (LocalId vertex = 0; vertex < graph_.owned(); ++vertex) {
    const Cell own = cells_[vertex] = cell_of[parts[vertex]];
    counts_.add(vertex, own.row);
    counts_.add(vertex, own.column);
    for (const LocalId neighbour : graph_.neighbours(vertex)) {
      const Cell cell = cell_of[part_of[neighbour]];
      counts_.add(vertex, cell.row);
      counts_.add(vertex, cell.column);
      ++nonzeros[board_.part_at(own.row, board_.whole_rows ? own.column : cell.column)];
    }
  }
  graph_.comm.sum_each(nonzeros);
  return nonzeros;
}

/// Isolated vertices are left out, as they are from the solver's vectors.
Mover::Amounts Mover::count_vertices() const {
  Amounts vertices(board_.parts);
  for (LocalId vertex = 0; vertex < graph_.owned(); ++vertex) {
    if (graph_.degree(vertex) > 0) ++vertices[board_.part_at(cells_[vertex])];
  }
  graph_.comm.sum_each(vertices);
  return vertices;
}

Parts Mover::parts() const {
  Parts parts(cells_.size());
  std::transform(cells_.begin(), cells_.end(), parts.begin(),
                 [&](Cell cell) { return static_cast<std::uint32_t>(board_.part_at(cell)); });
  return parts;
}

void Mover::tighten() {
  nonzeros_.tighten();
  vertices_.tighten();
}

void Mover::step(std::size_t batch, double softness, std::uint64_t salt) {
  fetch_nets(batches_[batch]);
  choose_moves({board_, cells_, counts_, nonzeros_, vertices_}, batches_[batch], softness, moves_);
  admit_moves(salt);
  apply_moves(batches_[batch]);
}

void Mover::fetch_nets(const Batch& batch) {
  const Buffer<LocalId>& nets = batch.requested;
  outgoing_nets_.resize(nets.size() * board_.lines);
  for (std::size_t request = 0; request < nets.size(); ++request) {
    __builtin_prefetch(counts_.net(nets[std::min(request + Batch::kLookAhead, nets.size() - 1)]));
    for (std::size_t line = 0; line < board_.lines; line += Board::kChunk) {
      std::memcpy(&outgoing_nets_[request * board_.lines + line], counts_.net(nets[request]) + line,
                  Board::kChunk);
    }
  }
  batch.exchange.backward(outgoing_nets_.data(), counts_.net(graph_.owned()), board_.lines);
}

// These three call `shift(from, to, amount)` for the nonzeros that a move takes from one part to another.
template <class Shift>
void Mover::shift_by_row(const Move& move, const Shift& shift) const {
  if (board_.whole_rows) return shift(board_.part_at(move.from), board_.part_at(move.to), move.member.degree);
  if (move.from.row == move.to.row) return;
  for (std::size_t column = board_.first_column; column < board_.end_column(); ++column) {
    shift(board_.part_at(move.from.row, column), board_.part_at(move.to.row, column), neighbours_[column]);
  }
}

template <class Shift>
void Mover::shift_by_column(const Move& move, const Shift& shift) const {
  if (board_.whole_rows || move.from.column == move.to.column) return;
  for (std::size_t row = 0; row < board_.rows; ++row) {
    shift(board_.part_at(row, move.from.column), board_.part_at(row, move.to.column), neighbours_[row]);
  }
}

template <class Shift>
void Mover::shift_nonzeros(const Move& move, const Shift& shift) {
  counts_.count_neighbours(move.member.vertex, move.member.degree, move.from, neighbours_.data());
  shift_by_row(move, shift);
  shift_by_column(move, shift);
}

/// Where more would arrive in a part than it has room for, drops moves at random.
void Mover::admit_moves(std::uint64_t salt) {
  enum Flow { nonzeros_in, nonzeros_out, vertices_in, vertices_out, flows };
  Amounts flow(flows * board_.parts);
  for (const Move& move : moves_) {
    shift_nonzeros(move, [&](std::size_t from, std::size_t to, std::int64_t amount) {
      flow[flows * from + nonzeros_out] += amount;
      flow[flows * to + nonzeros_in] += amount;
    });
    ++flow[flows * board_.part_at(move.from) + vertices_out];
    ++flow[flows * board_.part_at(move.to) + vertices_in];
  }
  graph_.comm.sum_each(flow);
  std::vector<float> for_nonzeros(board_.parts);
  bool nonzeros_crowd = false;
  for (std::size_t part = 0; part < board_.parts; ++part) {
    for_nonzeros[part] =
        nonzeros_.admitted(part, flow[flows * part + nonzeros_in], flow[flows * part + nonzeros_out]);
    nonzeros_crowd = nonzeros_crowd || for_nonzeros[part] < 1;
  }
  const auto refused = [&](const Move& move) {
    const std::size_t part = board_.part_at(move.to);
    float chance =
        vertices_.admitted(part, flow[flows * part + vertices_in], flow[flows * part + vertices_out]);
    if (nonzeros_crowd) {
      shift_nonzeros(move, [&](std::size_t /*from*/, std::size_t to, std::int64_t amount) {
        chance = std::min(chance, amount > 0 ? for_nonzeros[to] : 1);
      });
    }
    return RandomStream(move.member.key ^ salt).uniform() >= std::min(chance, kLargestAdmission);
  };
  moves_.erase(std::remove_if(moves_.begin(), moves_.end(), refused), moves_.end());
}

void Mover::move_pins(const Batch& batch) {
  const LocalId owned = graph_.owned();
  outgoing_pins_.assign(batch.exchange.sent(), {});
  for (std::size_t index = 0; index < moves_.size(); ++index) {
    const Move& later = moves_[std::min(index + 2, moves_.size() - 1)];
    for (LocalId pin = 0; pin <= std::min<LocalId>(later.member.degree, 16); ++pin)
      __builtin_prefetch(counts_.net(batch.nets[later.first_net + pin]), 1);
    const Move& move = moves_[index];
    for (const LocalId net :
         Span<const LocalId>(&batch.nets[move.first_net], std::size_t{move.member.degree} + 1)) {
      if (net < owned) {
        counts_.move_pin(net, move.from, move.to);
      } else {
        outgoing_pins_[net - owned] = {move.from, move.to};
      }
    }
    cells_[move.member.vertex] = move.to;
  }
  incoming_pins_.resize(batch.exchange.received());
  batch.exchange.forward(outgoing_pins_.data(), incoming_pins_.data());
  for (std::size_t pin = 0; pin < incoming_pins_.size(); ++pin) {
    const auto [from, to] = incoming_pins_[pin];
    if (from != to) counts_.move_pin(batch.requested[pin], from, to);
  }
}

// Neighbours may move together. The nonzeros still come out exact if all rows change first, against the old
// columns, and then all columns, against the new rows.
void Mover::apply_moves(const Batch& batch) {
  Amounts changes(2 * board_.parts);
  const auto shift = [&](std::size_t from, std::size_t to, std::int64_t amount) {
    changes[from] -= amount;
    changes[to] += amount;
  };
  for (const Move& move : moves_) {
    counts_.count_neighbours(move.member.vertex, move.member.degree, move.from, neighbours_.data());
    shift_by_row(move, shift);
    shift(board_.parts + board_.part_at(move.from), board_.parts + board_.part_at(move.to), 1);
  }
  move_pins(batch);
  for (const Move& move : moves_) {
    counts_.count_neighbours(move.member.vertex, move.member.degree, move.to, neighbours_.data());
    shift_by_column(move, shift);
  }
  graph_.comm.sum_each(changes);
  nonzeros_.update({changes.data(), board_.parts});
  vertices_.update({changes.data() + board_.parts, board_.parts});
}

}  // namespace residua

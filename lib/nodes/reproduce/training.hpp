#pragma once

#include <cstdint>
#include <functional>
#include <string_view>

#include "nodes/reproduce/graph_network.hpp"

namespace residua::nodes {

/// What the networks of one fold make of a vertex's values.
enum class Role : std::uint8_t {
  taught,    ///< They are in the loss that is minimised.
  held_out,  ///< They are in the loss that stops the training.
  unseen,    ///< They are in neither.
};

/// The vertices of one round of cross-fitting. A lone fold has no unseen vertex, and predicts them all.
class Fold {
 public:
  Fold(const Problem& problem, std::uint32_t index);

  [[nodiscard]] Role role(std::size_t vertex) const { return roles_[vertex]; }
  [[nodiscard]] bool predicts(std::size_t vertex) const { return alone_ || role(vertex) == Role::unseen; }

 private:
  Buffer<Role> roles_;
  bool alone_;
};

/// An input for a network, and what it should predict from that: NaN where nothing is asked.
struct Exercise {
  Precise input;
  Precise targets;
};

using Draw = std::function<const Exercise&(std::uint32_t epoch)>;

/// Collective. The mean squared error at the vertices of one role, or 0 if nothing is asked of them.
/// `slopes`, unless null, gets its derivatives by the prediction.
double squared_error(const Communicator& comm, const Precise& prediction, const Precise& targets,
                     const Fold& fold, Role role, Precise* slopes = nullptr);

/// Collective. Trains until the held-out loss on `check` has stopped falling, and leaves the network where
/// that was least. `draw` gives each epoch's exercise; if it is empty, that is `check` too.
void train(const Problem& problem, std::string_view phase, const Fold& fold, const Exercise& check,
           const Draw& draw, GraphNetwork& network);

/// A prediction on a grid so coarse that the rounding of the training, which follows the rank count, is gone.
float rounded_prediction(double prediction);

}  // namespace residua::nodes

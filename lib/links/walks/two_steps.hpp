#pragma once

#include <algorithm>
#include <array>
#include <cstdint>
#include <limits>
#include <vector>

#include "core/bits.hpp"
#include "links/queries.hpp"
#include "links/walks/relay.hpp"

namespace residua::links {

/// What a walk's weight is multiplied by at each vertex that it passes through.
struct Damping {
  double constant = 1;
  bool by_strength = false;  ///< Also divides by the vertex's strength.

  [[nodiscard]] double at(double strength) const {
    return !by_strength ? constant : strength > 0 ? constant / strength : 0;
  }

  /// By owned vertex.
  [[nodiscard]] Buffer<double> factors(const Network& network) const {
    return network.by_owned([&](LocalId vertex) { return at(network.whole_strength(vertex)); });
  }
};

/// The walks of two steps, from anywhere, that end at one of this rank's vertices. A rank learns those of a
/// start's neighbours that have a link to it, and follows them over its own links, so no row ever travels
/// whole and each sum is complete on the rank that owns its end. Memory grows with the rank's links.
///
/// The ends have numbers of their own, one for both roles of a directed graph's vertex. The busiest come
/// first, and so share cache lines.
class TwoSteps {
 public:
  /// The walks through one neighbour: a range of entries, each with an end.
  struct Step {
    std::uint64_t first;
    std::uint64_t last;
    double value;  ///< The weight of the link to the neighbour, times the neighbour's factor.
  };

  /// Collective. `factor` is by owned vertex, and the same for both its roles. Refers to `network`.
  TwoSteps(const Network& network, Buffer<double> factor);

  [[nodiscard]] LocalId ends() const { return static_cast<LocalId>(vertices_.size()); }
  /// The end that an owned vertex is, and an owned vertex that an end is.
  [[nodiscard]] LocalId end_of(LocalId vertex) const { return end_of_[vertex]; }
  [[nodiscard]] LocalId vertex_of(LocalId end) const { return vertices_[end]; }
  /// The owned vertex from which a walk that began at `start` leaves an end; `kAbsent` if it cannot.
  [[nodiscard]] LocalId in_role_of(VertexId start, LocalId end) const {
    return network_.directed() ? roles_[end][is_target(start) ? 1 : 0] : vertices_[end];
  }
  /// The id of an end, in the role in which walks reach it.
  [[nodiscard]] VertexId target_of(LocalId end) const {
    return network_.id(vertices_[end]) | (network_.directed() ? kTargetBit : 0);
  }

  /// By entry. They ascend within a step.
  [[nodiscard]] const LocalId* entry_ends() const { return entry_ends_.data(); }
  /// By entry; null in an unweighted graph.
  [[nodiscard]] const double* entry_weights() const { return weights_.empty() ? nullptr : weights_.data(); }
  [[nodiscard]] double entry_weight(std::uint64_t entry) const {
    return weights_.empty() ? 1 : weights_[entry];
  }

  /// Of a local id.
  [[nodiscard]] double factor_of(LocalId vertex) const { return slices_[vertex].factor; }

  /// The links from a vertex, in the role given, to this rank's.
  [[nodiscard]] Step step_from(VertexId id, double weight) const {
    return step_at(network_.finder()(id), weight);
  }
  /// The same by local id, which may be `kAbsent`.
  [[nodiscard]] Step step_at(LocalId vertex, double weight) const {
    const Slice* slice = &slices_[std::min<std::size_t>(vertex, slices_.size() - 2)];
    return {slice[0].first, slice[1].first, weight * slice->factor};
  }

  /// Collective. Sets `steps` to the walks from starts that all ranks name alike, and returns where each
  /// start's are. Those through the first `hub_ends` ends of each rank are left out. `inner`, if given, gets
  /// the local id of each step's vertex.
  std::vector<Share> follow(Span<const VertexId> starts, LocalId hub_ends, Buffer<Step>& steps,
                            Buffer<LocalId>* inner = nullptr);

  /// A start that one rank names. Queries differ over all ranks.
  struct Query {
    VertexId source;
    std::uint32_t query;
    bool goes_on;  ///< Whether its steps are wanted.
  };
  struct Arrival {
    std::uint32_t query;
    Share steps;
  };

  /// Collective. As `follow`, but only the ranks that own a start, a neighbour of it or an end hear of it.
  /// Returns those that this rank has heard of, ascending.
  std::vector<Arrival> follow_own(Buffer<Query> starts, LocalId hub_ends, Buffer<Step>& steps);

  /// Walks of this weight are to go on from an owned vertex, or from none for `kAbsent`.
  void post(LocalId vertex, double weight) { relay_.post(vertex, 0, weight); }
  /// Collective. Sets `steps` to this rank's part of all that the ranks have posted.
  void follow_posted(Buffer<Step>& steps);

  /// Calls `visit(end, weight)` for the step's entries.
  template <class Visit>
  void for_each_end(const Step& step, const Visit& visit) const {
    if (weights_.empty()) {
      for (std::uint64_t entry = step.first; entry < step.last; ++entry) visit(entry_ends_[entry], 1.0);
    } else {
      for (std::uint64_t entry = step.first; entry < step.last; ++entry)
        visit(entry_ends_[entry], weights_[entry]);
    }
  }

  /// Asks the memory for a step that comes a little after `steps[index]`.
  [[gnu::always_inline]] void prefetch_after(const Buffer<Step>& steps, std::size_t index) const {
    constexpr std::size_t kLookAhead = 6;
    const LocalId* first = entry_ends_.data() + steps[std::min(index + kLookAhead, steps.size() - 1)].first;
    __builtin_prefetch(first);
    __builtin_prefetch(first + 16);
  }

 private:
  struct Slice {
    std::uint64_t first;
    double factor;
  };

  void post_neighbours(VertexId start, const Step& links, std::uint32_t query, LocalId hub_ends);
  void number_ends();
  void transpose(const Buffer<double>& factor);

  const Network& network_;
  Buffer<LocalId> end_of_;
  Buffer<LocalId> vertices_;
  Buffer<std::array<LocalId, 2>> roles_;  ///< By end, in a directed graph: its source and its target.
  Buffer<Slice> slices_;                  ///< By local id, and then an empty one for absent vertices.
  Buffer<LocalId> entry_ends_;
  Buffer<double> weights_;
  Relay relay_;
};

/// Positive sums by end, most of them zero, that are cleared in the time it took to add them.
class SparseSums {
 public:
  explicit SparseSums(LocalId size) : sums_(size, 0.0), touched_(std::size_t{size} + 1) {}

  /// Adds `amount(i)` at the end in place i.
  template <class Amount>
  void add_each(Span<const LocalId> ends, const Amount& amount) {
    double* sums = sums_.data();
    LocalId* next = touched_.data() + count_;
    for (std::size_t index = 0; index < ends.size(); ++index) {
      const LocalId end = *next = ends[index];
      const double sum = sums[end];
      // The bits of a sum, which is never -0, are quicker to test.
      next += bits_of(sum) == 0 ? 1 : 0;
      // A product of weights may underflow, and a sum must not look untouched twice.
      sums[end] = sum + std::max(amount(index), std::numeric_limits<double>::min());
    }
    count_ = static_cast<std::size_t>(next - touched_.data());
  }

  void add(LocalId end, double amount) {
    add_each({&end, 1}, [=](std::size_t) { return amount; });
  }

  double& operator[](LocalId end) { return sums_[end]; }
  [[nodiscard]] Span<const LocalId> touched() const { return {touched_.data(), count_}; }

  void clear() {
    for (const LocalId end : touched()) sums_[end] = 0;
    count_ = 0;
  }

 private:
  Buffer<double> sums_;
  Buffer<LocalId> touched_;
  std::size_t count_ = 0;
};

}  // namespace residua::links

#pragma once

#include <algorithm>
#include <limits>

#include "learning/search/tables.hpp"

namespace residua::learning {

/// What the aggregates need to know of some rows and of one measure on them.
struct Tally {
  float count = 0;
  float sum = 0;
  float least = std::numeric_limits<float>::infinity();
  float greatest = -std::numeric_limits<float>::infinity();

  /// The rows of both.
  Tally& operator+=(const Tally& other) {
    return *this = {count + other.count, sum + other.sum, std::min(least, other.least),
                    std::max(greatest, other.greatest)};
  }

  /// Each row of one joined with each of the other. At most one of them has the measure.
  friend Tally operator*(const Tally& a, const Tally& b) {
    if (a.count == 0 || b.count == 0) return {};
    return {a.count * b.count, a.sum * b.count + b.sum * a.count, std::min(a.least, b.least),
            std::max(a.greatest, b.greatest)};
  }
};

/// The rows that lead to an entity.
struct Reached {
  Entity entity;
  Tally tally;
};

/// Lists that each ascend by entity.
struct ReachedLists {
  Buffer<Reached> items;
  Buffer<std::uint64_t> ends;

  Span<const Reached> operator[](std::size_t list) const {
    const std::uint64_t start = list == 0 ? 0 : ends[list - 1];
    return {items.data() + start, ends[list] - start};
  }
};

/// Two key columns of a table, indexed by the first. The rows of an entity are on its home rank. All but the
/// accessors are collective.
class Relation {
 public:
  struct Size {
    float entities;
    float rows;
  };

  /// Leaves out rows that lack a key, or the measure if there is one.
  Relation(const Communicator& comm, Span<const Entity> from, Span<const Entity> to,
           Span<const double> measure = {});

  /// How far each entity leads.
  [[nodiscard]] Buffer<Size> sizes(Span<const Entity> from) const;

  /// The rows from each pair's source to its target.
  [[nodiscard]] Buffer<Tally> between(const links::Pairs& pairs) const;

  /// Where each source leads, up to the entity that is its target. The cost follows the answer.
  [[nodiscard]] ReachedLists fetch(const links::Pairs& ranges) const;

  /// To how many entities the first key of an average row leads.
  [[nodiscard]] double fan_out() const { return fan_out_; }

  /// The entities whose rows are on this rank, and where one of them leads.
  [[nodiscard]] const Buffer<Entity>& local() const { return from_; }
  [[nodiscard]] Span<const Reached> local_row(Entity from) const;

 private:
  /// `fetch`, for sources that are on this rank.
  [[nodiscard]] ReachedLists local_rows(const links::Pairs& ranges) const;

  Communicator comm_;
  Buffer<Entity> from_;
  Buffer<float> rows_;
  ReachedLists to_;
  links::VertexFinder finder_;
  double fan_out_ = 0;
};

}  // namespace residua::learning

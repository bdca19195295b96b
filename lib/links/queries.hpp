#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <vector>

#include "core/homes.hpp"
#include "links/network.hpp"

namespace residua::links {

// Questions to the owners of vertices. Everything here is collective.

/// The vertex at whose home an item belongs: the id itself, or the item's `source`.
inline VertexId addressee(VertexId id) { return id; }
template <class Item>
VertexId addressee(const Item& item) {
  return item.source;
}

/// The items that belong on this rank.
template <class Item>
Buffer<Item> deliver(const Communicator& comm, Buffer<Item> items) {
  if (comm.size() == 1) return items;
  return route_home(comm, items.size(), [&](std::size_t item) { return addressee(items[item]); }).send(items);
}

/// For each i below `count`, `answer(question(i))` as the rank where that question belongs gives it.
template <class Question, class Answer>
auto ask(const Communicator& comm, std::size_t count, const Question& question, const Answer& answer) {
  using Answers = Buffer<decltype(answer(question(0)))>;
  if (comm.size() == 1) {
    Answers answers(count);
    for (std::size_t item = 0; item < count; ++item) answers[item] = answer(question(item));
    return answers;
  }
  const Router router = route_home(comm, count, [&](std::size_t item) { return addressee(question(item)); });
  const auto asked = router.send_each(question);
  Answers answers(asked.size());
  for (std::size_t item = 0; item < asked.size(); ++item) answers[item] = answer(asked[item]);
  return router.reply(answers);
}

template <class Value>
struct AtEnds {
  Buffer<Value> source;
  Buffer<Value> target;
};

/// `answer(pair)` from the owner of each pair's source, and `answer(pair.reversed())` from that of its
/// target.
template <class Answer, class Value = decltype(std::declval<Answer>()(Pair{}))>
AtEnds<Value> ask_ends(const Communicator& comm, const Pairs& pairs, const Answer& answer) {
  const auto forward = [&](std::size_t pair) { return pairs[pair]; };
  const auto backward = [&](std::size_t pair) { return pairs[pair].reversed(); };
  return {ask(comm, pairs.size(), forward, answer), ask(comm, pairs.size(), backward, answer)};
}

/// The weight of each pair that is a link, and 0 for the others.
Buffer<double> link_weights(const Network& network, const Pairs& pairs);

/// The links of each end, in its role.
AtEnds<LocalId> end_degrees(const Network& network, const Pairs& pairs);

/// Gives every rank the values, by owned vertex, of vertices that all ranks name alike; 0 for absent ones.
std::vector<double> share_values(const Network& network, Span<const double> values, Span<const VertexId> ids);

/// Copies of some vertices' rows, in the order asked for. An absent vertex has an empty row.
struct RowCopies {
  std::vector<Share> rows;  ///< Where each is in the two arrays.
  std::vector<VertexId> ids;
  std::vector<double> weights;  ///< None in an unweighted graph.

  [[nodiscard]] double weight(std::uint64_t entry) const { return weights.empty() ? 1 : weights[entry]; }
};

/// The whole rows of the vertices that this rank names, with their weights in full precision.
RowCopies fetch_rows(const Network& network, Span<const VertexId> vertices);

/// An amount at a vertex, for one of several queries.
struct Amount {
  VertexId source;
  std::uint64_t query;
  double value;

  friend bool operator<(const Amount& a, const Amount& b) {
    return std::tie(a.query, a.source) < std::tie(b.query, b.source);
  }
};

/// Takes amounts to their vertices' homes, and adds up those of one query and vertex. The result is sorted.
Buffer<Amount> add_up(const Communicator& comm, Buffer<Amount> amounts);

/// Not collective. A copy of each amount that is at an owned vertex for each of its neighbours; with
/// `weighted`, times the link's weight.
Buffer<Amount> pass_to_neighbours(const Network& network, const Buffer<Amount>& amounts, bool weighted);

/// Pairs on the rank that owns their heavier end, the anchor, and grouped by it. Work that is done once for
/// an anchor then serves all its pairs, and each costs only what its lighter end does.
class AnchoredPairs {
 public:
  struct Item {
    VertexId other;
    LocalId anchor;
    std::uint32_t place;  ///< Among the arrivals.
  };

  /// `load` is by owned vertex. A pair with an end that is absent or has no links arrives, but is no item.
  AnchoredPairs(const Network& network, const Pairs& pairs, Span<const double> load);

  [[nodiscard]] const Buffer<Item>& items() const { return items_; }
  [[nodiscard]] std::size_t arrivals() const { return arrivals_; }

  /// Takes a score for each arrival, and gives one for each of the pairs that this rank passed.
  [[nodiscard]] Scores send_back(Scores scores) const;

 private:
  template <class Arrival>
  void group(const Network& network, const Arrival& arrival);

  std::optional<Router> router_;
  std::size_t arrivals_;
  Buffer<Item> items_;
};

}  // namespace residua::links

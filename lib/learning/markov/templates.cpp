#include "learning/markov/templates.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <bitset>
#include <numeric>
#include <utility>

#include "core/error.hpp"

namespace residua::learning {
namespace {

/// Of the pairs that join a vertex to similar ones, each shares a clique with this many that follow it.
constexpr std::size_t kSimilarFollowers = 4;

/// A known link or a candidate, between places in `Instance::vertices`.
struct Arc {
  std::uint32_t from;
  std::uint32_t to;
  std::uint32_t variable;  ///< `kUnset` for a known link.
};

class Unroller {
 public:
  Unroller(const Communicator& comm, const Instance& instance)
      : instance_(instance), field_{comm, instance.flat} {
    const auto place_of = [&](VertexId id) {
      if (directed()) id = without_role(id);
      const auto is_before = [&](const Instance::Vertex& vertex) { return vertex.id < id; };
      const auto& all = instance.vertices;
      return static_cast<std::uint32_t>(std::partition_point(all.begin(), all.end(), is_before) -
                                        all.begin());
    };
    for (const links::Pair pair : instance.known)
      arcs_.push_back({place_of(pair.source), place_of(pair.target), kUnset});
    std::uint32_t variable = 0;
    for (const links::Pair pair : instance.candidates)
      arcs_.push_back({place_of(pair.source), place_of(pair.target), variable++});
  }

  /// Pairs u-v, v-w and u-w. An undirected pair ascends, so its triangles too are found once.
  void add_triads() {
    const std::size_t first = add_link_template(3, [&](unsigned known, unsigned linked) {
      if (!directed()) return fmt::format("a triad with {}", census(3, known, linked));
      const auto state = [&](unsigned bit) {
        return (known & bit) != 0 ? "known" : (linked & bit) != 0 ? "linked" : "not";
      };
      return fmt::format("a triad with u to v {}, v to w {}, u to w {}", state(1), state(2), state(4));
    });
    const Lists out = lists_by(&Arc::from, &Arc::to);
    const Lists in = lists_by(&Arc::to, &Arc::from);
    for_each_mine(arcs_.size(), [&](std::size_t index) {
      const Arc& across = arcs_[index];
      const bool scans_out = out[across.from].size() <= in[across.to].size();
      const Span<const Arc> searched = scans_out ? in[across.to] : out[across.from];
      const Arc* found = searched.begin();
      for (const Arc& arc : scans_out ? out[across.from] : in[across.to]) {
        const auto gap = [&](const Arc& other) {
          return scans_out ? std::int64_t{arc.to} - other.from : std::int64_t{arc.from} - other.to;
        };
        found = std::partition_point(found, searched.end(), [&](const Arc& other) { return gap(other) > 0; });
        if (found == searched.end()) break;
        if (gap(*found) == 0)
          add_link_clique(first, {scans_out ? &arc : found, scans_out ? found : &arc, &across});
      }
    });
  }

  void add_similarity() {
    Buffer<Arc> sides;
    for (const bool at_target : {false, true}) {
      for (const Arc& arc : arcs_) sides.push_back(at_target ? Arc{arc.to, arc.from, arc.variable} : arc);
      if (instance_.kind == GraphKind::undirected && !at_target) continue;
      const char* ends = instance_.kind == GraphKind::undirected ? "vertices"
                         : at_target                             ? "sources"
                                                                 : "targets";
      const std::size_t first = add_link_template(2, [&](unsigned known, unsigned linked) {
        return fmt::format("two pairs with similar {}, with {}", ends, census(2, known, linked));
      });
      const auto group = [&](const Arc& arc) {
        return std::pair(arc.from, instance_.vertices[arc.to].group);
      };
      const auto order = [&](const Arc& arc) {
        return std::pair(group(arc), mix_bits(pack_entry(arc.from, arc.to)));
      };
      std::sort(sides.begin(), sides.end(), [&](const Arc& a, const Arc& b) { return order(a) < order(b); });
      for_each_mine(sides.size(), [&](std::size_t index) {
        const std::size_t last = std::min(sides.size(), index + 1 + kSimilarFollowers);
        for (std::size_t next = index + 1; next < last && group(sides[next]) == group(sides[index]); ++next) {
          if (group(sides[index]).second != kUnset) add_link_clique(first, {&sides[index], &sides[next]});
        }
      });
      sides.clear();
    }
  }

  void add_labels(const std::vector<std::string>& names) {
    const auto states = field_.label_states = static_cast<std::uint32_t>(names.size());
    field_.labels = instance_.vertices.size();
    Cliques alone{{states, 1, 1}, {}};
    Cliques known{{states, states, 1}, {}};
    Cliques candidates{{states, states, 2}, {}};
    for (std::uint32_t a = 0; a < states; ++a) {
      alone.features.push_back(feature(fmt::format("the label {:?}", names[a])));
      for (std::uint32_t b = 0; b < states; ++b) {
        const std::string ends =
            instance_.kind == GraphKind::undirected
                ? fmt::format("between {:?} and {:?}", names[std::min(a, b)], names[std::max(a, b)])
                : fmt::format("from {:?} to {:?}", names[a], names[b]);
        known.features.push_back(feature("a known link " + ends));
        candidates.features.insert(candidates.features.end(),
                                   {kUnset, feature("a linked candidate " + ends)});
      }
    }
    const std::size_t first = field_.cliques.size();
    field_.cliques.insert(field_.cliques.end(), {alone, known, candidates});
    const auto label = [&](std::size_t vertex) {
      return static_cast<std::uint32_t>(field_.flat.size() + vertex);
    };
    for_each_mine(field_.labels, [&](std::size_t vertex) { add_clique(first, {label(vertex)}); });
    for_each_mine(arcs_.size(), [&](std::size_t index) {
      const Arc& arc = arcs_[index];
      add_clique(first + (arc.variable == kUnset ? 1 : 2), {label(arc.from), label(arc.to), arc.variable});
    });
  }

  Field take() { return std::move(field_); }

 private:
  struct Lists {
    Buffer<Arc> arcs;
    Buffer<std::size_t> starts;

    Span<const Arc> operator[](std::size_t vertex) const {
      return {arcs.data() + starts[vertex], starts[vertex + 1] - starts[vertex]};
    }
  };

  [[nodiscard]] bool directed() const { return instance_.kind == GraphKind::directed; }

  static std::string census(std::size_t size, unsigned known, unsigned linked) {
    const std::size_t given = std::bitset<3>(known).count();
    const std::size_t found = std::bitset<3>(linked).count();
    return given == 0 ? fmt::format("{} of {} candidates linked", found, size)
                      : fmt::format("{} known and {} of {} linked", given, found, size - given);
  }

  [[nodiscard]] Lists lists_by(std::uint32_t Arc::*end, std::uint32_t Arc::*other) const {
    Lists lists{arcs_, Buffer<std::size_t>(instance_.vertices.size() + 1, 0)};
    std::sort(lists.arcs.begin(), lists.arcs.end(), [&](const Arc& a, const Arc& b) {
      return pack_entry(a.*end, a.*other) < pack_entry(b.*end, b.*other);
    });
    for (const Arc& arc : arcs_) ++lists.starts[arc.*end + 1];
    std::partial_sum(lists.starts.begin(), lists.starts.end(), lists.starts.begin());
    return lists;
  }

  /// Features with the same words are one.
  std::uint32_t feature(const std::string& words) {
    std::vector<std::string>& all = field_.features;
    const auto place = static_cast<std::uint32_t>(std::find(all.begin(), all.end(), words) - all.begin());
    if (place == all.size()) all.push_back(words);
    return place;
  }

  /// A group of cliques for each set of a template's pairs that may be known links, in the order of those
  /// sets as bits. `name(known, linked)` is the feature of a state in which some candidates link.
  template <class Name>
  std::size_t add_link_template(unsigned size, const Name& name) {
    const std::size_t first = field_.cliques.size();
    for (unsigned known = 0; known + 1 < 1U << size; ++known) {
      Cliques cliques{{1, 1, 1}, {}};
      std::vector<unsigned> states = {0};
      for (unsigned pair = 0, member = 0; pair < size; ++pair) {
        if ((known >> pair & 1) != 0) continue;
        cliques.states[member++] = 2;
        for (const unsigned linked : std::exchange(states, {}))
          states.insert(states.end(), {linked, linked | 1U << pair});
      }
      for (const unsigned linked : states)
        cliques.features.push_back(linked == 0 ? kUnset : feature(name(known, linked)));
      field_.cliques.push_back(std::move(cliques));
    }
    return first;
  }

  void add_link_clique(std::size_t first, std::initializer_list<const Arc*> arcs) {
    Cliques::Three members{};
    std::size_t count = 0;
    std::size_t known = 0;
    std::size_t bit = 1;
    for (const Arc* arc : arcs) {
      if (arc->variable == kUnset) known |= bit;
      if (arc->variable != kUnset) members[count++] = arc->variable;
      bit <<= 1;
    }
    if (count > 0) add_clique(first + known, members);
  }

  void add_clique(std::size_t group, Cliques::Three members) {
    field_.cliques[group].members.push_back(members);
    states_ += field_.cliques[group].features.size();
  }

  /// Collective. Visits this rank's share of the items, in rounds after each of which the limit is checked.
  template <class Visit>
  void for_each_mine(std::size_t count, const Visit& visit) {
    constexpr std::size_t kRound = 1 << 14;
    for (std::size_t first = 0; first < count; first += kRound) {
      // In turns, since neighbouring items make about as many cliques.
      for (std::size_t item = first + static_cast<std::size_t>(field_.comm.rank());
           item < std::min(count, first + kRound); item += static_cast<std::size_t>(field_.comm.size()))
        visit(item);
      require_input(field_.comm.sum(states_) <= kMostCliqueStates,
                    "the Markov network's cliques have more than 2^28 joint states, as 2^25 triads do; lower "
                    "--candidates, or learn it with fewer templates or labels");
    }
  }

  const Instance& instance_;
  Field field_;
  Buffer<Arc> arcs_;
  std::uint64_t states_ = 0;
};

}  // namespace

Field unroll(const Communicator& comm, const Instance& instance, const Templates& templates) {
  Unroller unroller(comm, instance);
  if (!templates.labels.empty()) unroller.add_labels(templates.labels);
  if (templates.similarity) unroller.add_similarity();
  if (templates.triads) unroller.add_triads();
  return unroller.take();
}

}  // namespace residua::learning

#include "subgraphs/search/patch.hpp"

#include <algorithm>
#include <numeric>
#include <unordered_map>

#include "subgraphs/search/heavy_edges.hpp"
#include "subgraphs/search/level_odds.hpp"

namespace residua {

Patch::Patch(SearchSpace& space, Span<const Slot> pool, Clue clue) : clue_(clue) {
  add_vertices(space, pool);
  std::vector<Link> links = find_links(space);
  if (clue != Clue::edges) choose_level(links, space.levels);
  add_edges(space, links);
}

void Patch::add_vertices(const SearchSpace& space, Span<const Slot> pool) {
  std::unordered_map<std::uint32_t, std::uint32_t> group_numbers;
  std::unordered_map<VertexId, Member> by_name;
  for (const Slot slot : pool) {
    const VertexId id = space.rows.id(slot);
    const auto [group, is_new] = group_numbers.try_emplace(space.rows.row(slot).group, groups_.size());
    if (is_new) groups_.push_back(group->first);
    Member twin = kNobody;
    if (space.model.kind() == GraphKind::directed) {
      const auto [first_role, is_first] = by_name.try_emplace(without_role(id), size());
      if (!is_first) twin = first_role->second;
      if (!is_first) vertices_[twin].twin = size();
    }
    vertices_.push_back({slot, space.rows.degree(slot), group->second, twin, is_target(id)});
  }
}

// An edge is read from its end of lesser degree, whose row is sure to list it.
std::vector<Patch::Link> Patch::find_links(SearchSpace& space) const {
  for (Member member = 0; member < size(); ++member) space.positions[vertices_[member].slot] = member + 1;
  std::vector<Link> links;
  for (Member from = 0; from < size(); ++from) {
    const Neighbourhoods::Row row = space.rows.row(vertices_[from].slot);
    space.work += row.neighbours.size();
    for (std::size_t entry = 0; entry < row.neighbours.size(); ++entry) {
      const Member to = space.positions[row.neighbours[entry]] - 1;
      if (to != kNobody && std::pair(vertices_[from].degree, from) < std::pair(vertices_[to].degree, to)) {
        links.push_back({from, to, static_cast<std::uint32_t>(row.weight(entry))});
      }
    }
  }
  for (const Vertex& vertex : vertices_) space.positions[vertex.slot] = 0;
  return links;
}

void Patch::choose_level(std::vector<Link>& links, std::uint32_t levels) {
  std::vector<std::uint32_t> counts(levels + 1);
  for (const Link& link : links) ++counts[link.weight];
  level_ = heaviest_excess(counts).level;
  const auto is_light = [&](const Link& link) {
    return level_ == 0 || (clue_ == Clue::heavy_edges && link.weight < level_);
  };
  links.erase(std::remove_if(links.begin(), links.end(), is_light), links.end());
}

void Patch::add_edges(const SearchSpace& space, const std::vector<Link>& links) {
  offsets_.assign(size() + 2, 0);
  for (const Link& link : links) {
    ++offsets_[link.from + 2];
    ++offsets_[link.to + 2];
  }
  std::partial_sum(offsets_.begin(), offsets_.end(), offsets_.begin());
  edges_.resize(2 * links.size());
  const NullModel& model = space.model;
  std::unordered_map<std::uint64_t, std::uint32_t> block_numbers;
  for (const Link& link : links) {
    const Neighbourhoods::Row from = space.rows.row(vertices_[link.from].slot);
    const Neighbourhoods::Row to = space.rows.row(vertices_[link.to].slot);
    const Coupling coupling = coupling_between(model.expectation(), from.group, to.group);
    const auto [block, is_new] = block_numbers.try_emplace(coupling.entry, block_edges_.size());
    if (is_new) {
      block_edges_.push_back(coupling.rate * model.group(from.group).mass * model.group(to.group).mass /
                             (from.group == to.group ? 2 : 1));
    }
    const std::uint32_t height =
        space.levels == 0 ? 0 : link.weight - (clue_ == Clue::heavy_edges ? level_ : 0);
    const double surprise = clue_ == Clue::weights ? level_odds(link.weight, level_)
                                                   : model.surprise(from.factor * to.factor * coupling.rate);
    edges_[offsets_[link.from + 1]++] = {link.to, block->second, height, surprise};
    edges_[offsets_[link.to + 1]++] = {link.from, block->second, height, surprise};
  }
}

}  // namespace residua

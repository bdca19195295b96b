#include "learning/search/database.hpp"

#include <fmt/core.h>

#include "core/error.hpp"

namespace residua::learning {
namespace {

/// A chain echoes the links if this share of the pairs that it joins are linked.
constexpr double kEchoShare = 0.9;
/// The same where it may also join pairs that link after the later period.
constexpr double kUndatedEchoShare = 0.5;
constexpr std::uint64_t kLeastDrawn = 10;

/// Collective. For each pair, whether it is a row of the relation, in either direction if `both_ways`.
Buffer<std::uint8_t> are_rows(const Relation& relation, links::Pairs pairs, bool both_ways) {
  const std::size_t count = pairs.size();
  for (std::size_t pair = 0; both_ways && pair < count; ++pair) pairs.push_back(pairs[pair].reversed());
  const Buffer<Tally> tallies = relation.between(pairs);
  Buffer<std::uint8_t> found(count, 0);
  for (std::size_t pair = 0; pair < pairs.size(); ++pair) {
    if (tallies[pair].count > 0) found[pair % count] = 1;
  }
  return found;
}

/// The chains of one or two steps from a source to a target that use side tables alone.
std::vector<Chain> short_chains(const Schema& schema) {
  const auto is_plain = [](Step step) { return step.table != 0 && step.measure == 0; };
  std::vector<Chain> chains;
  for (const Step first : schema.steps_from(schema.kind_of_end(false))) {
    if (!is_plain(first)) continue;
    if (schema.kind_after(first) == schema.kind_of_end(true)) chains.push_back({first});
    if (schema.kind_after(first) <= kTargets) continue;
    for (const Step second : schema.steps_from(schema.kind_after(first))) {
      if (is_plain(second) && schema.kind_after(second) == schema.kind_of_end(true))
        chains.push_back({first, second});
    }
  }
  return chains;
}

}  // namespace

Database::Database(links::SharedNetwork network, std::vector<SideTable> tables)
    : network_(std::move(network)), schema_{network_->graph().kind, {}}, tables_(std::move(tables)) {
  tables_.insert(tables_.begin(), table_of_links(*network_));
  for (const SideTable& table : tables_) schema_.tables.push_back(table.schema);
}

const Relation& Database::relation(Step step) {
  const SideTable& table = tables_[step.table];
  const auto measure = step.measure == 0 ? Span<const double>() : table.measures[step.measure - 1];
  return relations_.try_emplace(step, comm(), table.keys[step.from], table.keys[step.to], measure)
      .first->second;
}

std::string Database::spell(Entity value) const {
  StringList found;
  for (const SideTable& table : tables_) {
    for (const StringList& cells : table.spellings) {
      for (std::size_t row = 0; row < cells.size() && found.size() == 0; ++row) {
        if (value_entity(cells[row]) == value) found.push_back(cells[row]);
      }
    }
  }
  return gather_strings(comm(), found).strings().at(0);
}

links::Pairs Database::draw_pairs(const Chain& chain) {
  const Relation& onward = relation(chain.back());
  const Relation* back = chain.size() == 2 ? &relation(schema_.reversed(chain[0])) : nullptr;
  links::Pairs pairs;
  for (const Entity middle : onward.local()) {
    const Reached itself{middle, {}};
    const Span<const Reached> sources =
        back != nullptr ? back->local_row(middle) : Span<const Reached>(&itself, 1);
    const Span<const Reached> targets = onward.local_row(middle);
    if (sources.empty()) continue;
    RandomStream random(middle);
    const Entity source = sources[random.below(sources.size())].entity;
    const std::size_t place = random.below(targets.size());
    const Entity target =
        targets[(place + (targets[place].entity == source ? 1 : 0)) % targets.size()].entity;
    if (source != target) pairs.push_back({source, target});
  }
  return pairs;
}

std::vector<Chain> Database::find_echoes(const links::Network& later) {
  const SideTable later_table = table_of_links(later);
  const Relation later_links(comm(), later_table.keys[0], later_table.keys[1]);
  Buffer<Entity> linked_vertices;
  for (LocalId vertex = 0; vertex < network_->owned(); ++vertex) {
    if (network_->degree(vertex) > 0) linked_vertices.push_back(vertex_entity(network_->id(vertex)));
  }
  const Relation vertices(comm(), linked_vertices, linked_vertices);
  const auto in_graph = [&](const links::Pairs& pairs, Entity links::Pair::*end) {
    links::Pairs loops = pairs;
    for (links::Pair& pair : loops) pair = {pair.*end, pair.*end};
    const Buffer<std::uint8_t> found = are_rows(vertices, loops, false);
    return links::select_pairs(pairs, [&](std::size_t pair) { return found[pair] != 0; });
  };
  std::vector<Chain> echoes;
  for (const Chain& chain : short_chains(schema_)) {
    const links::Pairs pairs =
        in_graph(in_graph(draw_pairs(chain), &links::Pair::source), &links::Pair::target);
    const Buffer<std::uint8_t> before = are_rows(relation({0, 0, 1}), pairs, network_->directed());
    const Buffer<std::uint8_t> after = are_rows(later_links, pairs, network_->directed());
    std::uint64_t linked = 0;
    bool foretells = false;
    for (std::size_t pair = 0; pair < pairs.size(); ++pair) {
      linked += before[pair] | after[pair];
      foretells = foretells || after[pair] > before[pair];
    }
    const auto drawn = comm().sum<std::uint64_t>(pairs.size());
    if (drawn < kLeastDrawn) continue;
    const double share = static_cast<double>(comm().sum(linked)) / static_cast<double>(drawn);
    const SideTable& table =
        tables_[(tables_[chain[0].table].may_hold_later_rows ? chain[0] : chain.back()).table];
    require_input(
        !(table.may_hold_later_rows && share > kUndatedEchoShare && comm().any(foretells)),
        fmt::format("{}: {:.0f}% of the vertices that it joins are linked, some only after the split, "
                    "and its rows have no times; add a column of times, so that the later rows can be "
                    "kept out of training",
                    table.schema.name, 100 * share));
    if (share >= kEchoShare) echoes.push_back(chain);
  }
  return echoes;
}

}  // namespace residua::learning

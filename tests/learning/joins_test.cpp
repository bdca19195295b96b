#include <gtest/gtest.h>

#include <algorithm>
#include <cmath>
#include <numeric>
#include <set>

#include "learning/search/pair_batch.hpp"
#include "support/world.hpp"

namespace residua::learning {
namespace {

using links::Pair;

constexpr std::uint32_t kPapers = 2;
constexpr std::uint32_t kWords = 3;

/// A whole table, the same on every rank. Its two keys are small numbers.
struct Rows {
  TableSchema schema;
  std::vector<std::array<std::uint64_t, 2>> keys = {};
  std::vector<double> amounts = {};  ///< Its measure or its times, if it has either.

  /// This rank's share.
  [[nodiscard]] SideTable spread() const {
    SideTable table{schema, {{}, {}}, std::vector<Buffer<double>>(schema.measures.size())};
    const Share share = even_share(keys.size(), test::world());
    for (std::size_t row = share.first; row < share.last; ++row) {
      for (std::size_t key = 0; key < 2; ++key) table.keys[key].push_back(vertex_entity(keys[row][key]));
      if (!schema.measures.empty()) table.measures[0].push_back(amounts[row]);
      if (!schema.time.empty()) table.times.push_back(amounts[row]);
    }
    return table;
  }
};

links::SharedNetwork network_of(const Rows& links, GraphKind kind) {
  EdgeList edges;
  for (const auto [source, target] : links.keys) {
    if (!test::world().is_root()) break;
    edges.source.push_back(source);
    edges.target.push_back(target);
  }
  return std::make_shared<const links::Network>(build_graph(test::world(), std::move(edges), kind));
}

Rows random_rows(TableSchema schema, std::size_t count, std::uint64_t seed) {
  RandomStream random(seed);
  Rows rows{std::move(schema)};
  for (std::size_t row = 0; row < count; ++row) {
    rows.keys.push_back({random.below(9), random.below(9)});
    rows.amounts.push_back(static_cast<double>(random.below(7)) - 2);
  }
  return rows;
}

/// The measure of each way along a chain, by nested loops over the rows.
void walk(const std::vector<Rows>& tables, const Join& join, std::size_t depth, std::uint64_t at,
          double measure, std::uint64_t target, std::vector<double>& found) {
  if (depth == join.chain.size()) {
    if (join.ending == Join::Ending::anywhere ||
        vertex_entity(at) == (join.ending == Join::Ending::at_target ? vertex_entity(target) : join.constant))
      found.push_back(measure);
    return;
  }
  const Step step = join.chain[depth];
  const Rows& rows = tables[step.table];
  for (std::size_t row = 0; row < rows.keys.size(); ++row) {
    if (rows.keys[row][step.from] == at)
      walk(tables, join, depth + 1, rows.keys[row][step.to], step.measure != 0 ? rows.amounts[row] : measure,
           target, found);
  }
}

double looped_value(const std::vector<Rows>& tables, const JoinFeature& feature, Pair pair) {
  std::vector<double> found;
  walk(tables, feature.join, 0, feature.join.from_target ? pair.target : pair.source, 0, pair.target, found);
  if (found.empty()) return 0;
  if (feature.aggregate == Aggregate::exists) return 1;
  const auto count = static_cast<double>(found.size());
  const double sum = std::accumulate(found.begin(), found.end(), 0.0);
  const auto [least, greatest] = std::minmax_element(found.begin(), found.end());
  const double value = std::array{
      count, 1.0, sum, sum / count, *least, *greatest}[static_cast<std::size_t>(feature.aggregate)];
  return std::copysign(std::log1p(std::abs(value)), value);
}

/// The tables without the pair's link, and without the rows that give both its ends one paper.
std::vector<Rows> without_link(std::vector<Rows> tables, Pair pair, bool unordered) {
  using Keys = std::array<std::uint64_t, 2>;
  const auto drop = [](std::vector<Keys>& keys, Keys row) {
    keys.erase(std::remove(keys.begin(), keys.end(), row), keys.end());
  };
  drop(tables[0].keys, {pair.source, pair.target});
  if (unordered) drop(tables[0].keys, {pair.target, pair.source});
  std::vector<Keys>& authors = tables[1].keys;
  for (std::uint64_t paper = 0; paper < 9; ++paper) {
    const std::array<Keys, 2> rows = {{{paper, pair.source}, {paper, pair.target}}};
    if (std::count(authors.begin(), authors.end(), rows[0]) *
            std::count(authors.begin(), authors.end(), rows[1]) ==
        0)
      continue;
    for (const Keys& row : rows) drop(authors, row);
  }
  return tables;
}

/// A random chain, ending and aggregate.
JoinFeature random_feature(const Schema& schema, RandomStream& random) {
  Join join;
  std::uint32_t kind = kVertices;
  for (std::uint64_t length = 1 + random.below(4); join.chain.size() < length;) {
    const std::vector<Step> steps = schema.steps_from(kind);
    const Step step = steps[random.below(steps.size())];
    if (step.measure != 0 && is_measured(join.chain)) continue;
    join.chain.push_back(step);
    kind = schema.kind_after(step);
  }
  if (random.below(3) > 0)
    join.ending = kind == kVertices ? Join::Ending::at_target : Join::Ending::at_constant;
  join.constant = vertex_entity(random.below(9));
  join.from_target = join.ending != Join::Ending::at_target && !schema.unordered() && random.below(2) == 0;
  return {join, static_cast<Aggregate>(is_measured(join.chain) ? 2 + random.below(4) : random.below(2))};
}

TEST(Joins, EqualNestedLoopsOverTheRowsThatAPairMaySee) {
  for (const GraphKind kind : {GraphKind::undirected, GraphKind::directed}) {
    const bool unordered = kind == GraphKind::undirected;
    std::vector<Rows> tables = {
        random_rows({}, 18, 1),
        random_rows({"authors", {{"paper", kPapers}, {"author", kVertices}}, {}}, 24, 2),
        random_rows({"words", {{"paper", kPapers}, {"word", kWords}}, {"count"}}, 30, 3)};
    std::set<std::array<std::uint64_t, 2>> links;
    for (const auto [source, target] : tables[0].keys) {
      if (source != target) links.insert({source, target});
      if (source != target && unordered) links.insert({target, source});
    }
    tables[0].keys.assign(links.begin(), links.end());
    Database database(network_of(tables[0], kind), {tables[1].spread(), tables[2].spread()});
    RandomStream random(4);
    std::vector<JoinFeature> features;
    while (features.size() < 150) features.push_back(random_feature(database.schema(), random));
    links::Pairs pairs;
    for (std::uint64_t index = 0; index < 100; ++index) {
      if (index / 10 != index % 10 && home_rank(index, test::world().size()) == test::world().rank())
        pairs.push_back({index / 10, index % 10});
    }
    const std::vector<Buffer<float>> values =
        join_values(database, {{{1, 1, 0}, {1, 0, 1}}}, features, pairs);
    for (std::size_t row = 0; row < pairs.size(); ++row) {
      const std::vector<Rows> seen = without_link(tables, pairs[row], unordered);
      for (std::size_t index = 0; index < features.size(); ++index) {
        const double forward = looped_value(seen, features[index], pairs[row]);
        const double backward =
            unordered ? looped_value(seen, features[index], pairs[row].reversed()) : forward;
        EXPECT_NEAR(values[index][row], (forward + backward) / 2, 1e-5)
            << database.schema().in_words(features[index]);
      }
    }
  }
}

TEST(Joins, CountExactlyAtACommonValueAndEstimateBeyondIt) {
  constexpr std::uint64_t kDocuments = 50000;
  Rows words{{"words", {{"document", kVertices}, {"word", kWords}}, {}}};
  for (std::uint64_t document = 0; document < kDocuments; ++document) words.keys.push_back({document, 0});
  Database database(network_of({{}, {{0, 1}}}, GraphKind::undirected), {words.spread()});
  const Step out{1, 0, 1};
  const Step back{1, 1, 0};
  const std::vector<JoinFeature> features = {
      {{{out, back}, false, Join::Ending::at_target}, Aggregate::count},
      {{{out, back}}, Aggregate::count},
      {{{out, back, out}}, Aggregate::count},
      {{{out, back, out, back}, false, Join::Ending::at_target}, Aggregate::count}};
  const std::vector<Buffer<float>> values = join_values(database, {}, features, links::Pairs{{2, 3}});
  EXPECT_FLOAT_EQ(values[0][0], std::log(2.0F));
  EXPECT_FLOAT_EQ(values[1][0], std::log1p(float{kDocuments}));
  // Three standard errors of a sample of 512.
  for (const std::size_t estimate : {2U, 3U})
    EXPECT_NEAR(values[estimate][0], std::log1p(float{kDocuments}), 0.14);
}

TEST(SideTables, KeepOnlyTheRowsKnownInTime) {
  const Rows authors{{"authors", {{"paper", kPapers}, {"author", kVertices}}, {}, "year"},
                     {{1, 1}, {1, 7}, {2, 1}, {2, 8}},
                     {4, 4, 5, 5}};
  const Rows words{{"words", {{"paper", kPapers}, {"word", kWords}}, {}}, {{1, 5}, {2, 5}, {3, 5}}};
  const Rows homes{{"homes", {{"author", kVertices}, {"town", 4}}, {}}, {{1, 0}, {2, 0}, {7, 0}, {8, 0}}};
  std::vector<SideTable> tables = {authors.spread(), words.spread(), homes.spread()};
  drop_later_rows(tables, *network_of({{}, {{1, 2}}}, GraphKind::undirected), 5);
  const std::vector<std::vector<Entity>> kept = {{1, 1}, {1}, {1, 2, 7}};
  for (std::size_t table = 0; table < tables.size(); ++table) {
    std::vector<Entity> expected = kept[table];
    std::transform(expected.begin(), expected.end(), expected.begin(), vertex_entity);
    EXPECT_EQ(test::world().gather_all(tables[table].keys[0]), expected);
    EXPECT_EQ(tables[table].may_hold_later_rows, table > 0);
  }
}

}  // namespace
}  // namespace residua::learning

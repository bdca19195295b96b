#pragma once

#include <string>
#include <tuple>
#include <vector>

#include "learning/parts.hpp"
#include "learning/search/tables.hpp"

namespace residua::learning {

/// From one key column of a table to another; or to the same, for a table that only has measures on it.
struct Step {
  std::uint32_t table;  ///< 0 is the graph's own links.
  std::uint32_t from;
  std::uint32_t to;
  std::uint32_t measure = 0;  ///< The one that is aggregated, from 1; 0 for none.

  [[nodiscard]] auto key() const { return std::tie(table, from, to, measure); }
  friend bool operator<(const Step& a, const Step& b) { return a.key() < b.key(); }
  friend bool operator==(const Step& a, const Step& b) { return a.key() == b.key(); }
};

/// Steps that each start where the last ended. At most one has a measure.
using Chain = std::vector<Step>;

bool is_measured(const Chain& chain);

/// A query about a pair: the ways to follow a chain from one of its ends.
struct Join {
  enum class Ending { anywhere, at_target, at_constant };

  Chain chain;
  bool from_target = false;
  Ending ending = Ending::anywhere;
  Entity constant = 0;

  [[nodiscard]] auto key() const { return std::tie(from_target, chain, ending, constant); }
};

enum class Aggregate { count, exists, sum, mean, least, greatest };

struct JoinFeature {
  Join join;
  Aggregate aggregate;
  std::string constant = {};  ///< As the table spells it.
};

/// The tables, with the links first, and the chains through them.
struct Schema {
  GraphKind kind = GraphKind::undirected;
  std::vector<TableSchema> tables;

  [[nodiscard]] bool unordered() const { return kind == GraphKind::undirected; }
  [[nodiscard]] std::uint32_t kind_of_end(bool target) const { return tables[0].keys[target ? 1 : 0].kind; }
  [[nodiscard]] std::uint32_t kind_after(Step step) const { return tables[step.table].keys[step.to].kind; }

  /// A step has a table's first key or one that names vertices at one end.
  [[nodiscard]] std::vector<Step> steps_from(std::uint32_t start) const;

  [[nodiscard]] Step reversed(Step step) const;
  [[nodiscard]] Chain reversed(const Chain& chain) const;

  /// Such as "number of authors of the source among the authors of the target".
  [[nodiscard]] std::string in_words(const JoinFeature& feature) const;
};

/// What a search found.
struct JoinModel {
  Schema schema;
  std::vector<JoinFeature> features;
  /// Chains of one or two steps through which the tables state the links again, as the authors of a paper do
  /// those of a graph of co-authors.
  std::vector<Chain> echoes;

  [[nodiscard]] ModelPart to_part() const;
  /// Throws an InputError for a part that `to_part` could not have given.
  static JoinModel from_part(const ModelPart& part);
};

}  // namespace residua::learning

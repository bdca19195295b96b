#pragma once

#include <map>

#include "learning/search/joins.hpp"
#include "learning/search/relation.hpp"

namespace residua::learning {

/// A graph's links and its side tables, spread over the ranks. All but the accessors are collective.
class Database {
 public:
  Database(links::SharedNetwork network, std::vector<SideTable> tables);

  [[nodiscard]] const Communicator& comm() const { return network_->comm(); }
  [[nodiscard]] const links::Network& network() const { return *network_; }
  [[nodiscard]] const Schema& schema() const { return schema_; }

  /// Built when it is first asked for.
  const Relation& relation(Step step);

  /// A value of a key column that does not name vertices, on every rank.
  [[nodiscard]] std::string spell(Entity value) const;

  /// The chains of one or two steps through the tables that join hardly any vertices but linked ones, here or
  /// in `later`. Refuses a table without times that tells of the links in `later` so.
  std::vector<Chain> find_echoes(const links::Network& later);

 private:
  /// One pair of entities that the chain joins, for each entity before its last step.
  links::Pairs draw_pairs(const Chain& chain);

  links::SharedNetwork network_;
  Schema schema_;
  std::vector<SideTable> tables_;
  std::map<Step, Relation> relations_;
};

}  // namespace residua::learning

#pragma once

#include <memory>

#include "learning/search/database.hpp"
#include "learning/table.hpp"

namespace residua::learning {

/// A model's features, named by their words. The database has the model's schema.
class JoinFeatures : public FeatureSource {
 public:
  JoinFeatures(std::shared_ptr<Database> database, JoinModel model)
      : database_(std::move(database)), model_(std::move(model)) {}

  void add_columns(FeatureTable& table, links::OwnLink own) override;

  /// For each join between both ends, the partners of each source that it has the most rows with.
  void propose(const Wanted& wanted, links::Pairs& pairs) override;

 private:
  std::shared_ptr<Database> database_;
  JoinModel model_;
};

}  // namespace residua::learning

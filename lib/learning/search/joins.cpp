#include "learning/search/joins.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>

#include "learning/part_archive.hpp"

namespace residua::learning {
namespace {

std::string plural(const std::string& noun) {
  const std::size_t size = noun.size();
  if (size > 1 && noun.back() == 'y' && noun.find_last_of("aeiou") != size - 2)
    return noun.substr(0, size - 1) + "ies";
  return size > 0 && noun.back() == 's' ? noun : noun + "s";
}

/// What a step leads to.
std::string noun_of(const Schema& schema, Step step) {
  if (step.table == 0)
    return schema.kind != GraphKind::directed ? "neighbours"
           : step.to == 1                     ? "out-neighbours"
                                              : "in-neighbours";
  const TableSchema& table = schema.tables[step.table];
  if (step.from == step.to) return "rows in " + table.name;
  const TableSchema::Key& from = table.keys[step.from];
  const TableSchema::Key& to = table.keys[step.to];
  if (from.kind == to.kind)
    return fmt::format("{} entries beside {} in {}", to.header, from.header, table.name);
  const std::vector<Step> all = schema.steps_from(from.kind);
  const bool is_alone = std::none_of(all.begin(), all.end(), [&](Step other) {
    return other.table != 0 && other.key() != Step{step.table, step.from, step.to, other.measure}.key() &&
           schema.tables[other.table].keys[other.to].header == to.header;
  });
  return is_alone ? plural(to.header)
                  : fmt::format("{} by {} in {}", plural(to.header), from.header, table.name);
}

/// Such as "words of the papers of the source". A measure is marked unless the sentence starts with its step.
std::string phrase_of(const Schema& schema, const Chain& chain, const std::string& end, bool starts) {
  std::string phrase;
  for (auto step = chain.rbegin(); step != chain.rend(); ++step) {
    const bool is_marked = step->measure != 0 && !(starts && step == chain.rbegin());
    phrase += noun_of(schema, *step) +
              (is_marked ? " (with " + schema.tables[step->table].measures[step->measure - 1] + ")" : "") +
              (step + 1 == chain.rend() ? " of " : " of the ");
  }
  return phrase + end;
}

/// Lists a model's fields once, for the writer and the reader.
template <class Model, class Archive>
void transfer(Model& model, Archive& archive) {
  const auto chain = [&](auto& steps) {
    archive.each(steps, [&](auto& step) { archive(step.table, step.from, step.to, step.measure); });
  };
  archive(model.schema.kind);
  archive.each(model.schema.tables, [&](auto& table) {
    archive(table.name, table.time);
    archive.each(table.keys, [&](auto& key) { archive(key.header, key.kind); });
    archive.each(table.measures, [&](auto& measure) { archive(measure); });
  });
  archive.each(model.features, [&](auto& feature) {
    chain(feature.join.chain);
    archive(feature.join.from_target, feature.join.ending, feature.aggregate, feature.constant);
  });
  archive.each(model.echoes, chain);
}

bool fits(const Schema& schema, const Chain& chain) {
  return !chain.empty() && std::all_of(chain.begin(), chain.end(), [&](Step step) {
    return step.table < schema.tables.size() &&
           std::max(step.from, step.to) < schema.tables[step.table].keys.size() &&
           step.measure <= schema.tables[step.table].measures.size();
  });
}

}  // namespace

bool is_measured(const Chain& chain) {
  return std::any_of(chain.begin(), chain.end(), [](Step step) { return step.measure != 0; });
}

std::vector<Step> Schema::steps_from(std::uint32_t start) const {
  std::vector<Step> steps;
  for (std::uint32_t table = 0; table < tables.size(); ++table) {
    const std::vector<TableSchema::Key>& keys = tables[table].keys;
    for (std::uint32_t from = 0; from < keys.size(); ++from) {
      if (keys[from].kind != start || (table == 0 && from == 1 && unordered())) continue;
      for (std::uint32_t to = 0; to < keys.size(); ++to) {
        const bool is_central = from == 0 || to == 0 || std::min(start, keys[to].kind) <= kTargets;
        if (!is_central || (from == to && keys.size() > 1)) continue;
        for (std::uint32_t measure = from == to ? 1 : 0; measure <= tables[table].measures.size(); ++measure)
          steps.push_back({table, from, to, measure});
      }
    }
  }
  return steps;
}

Step Schema::reversed(Step step) const {
  return step.table == 0 && unordered() ? step : Step{step.table, step.to, step.from, step.measure};
}

Chain Schema::reversed(const Chain& chain) const {
  Chain back(chain.rbegin(), chain.rend());
  for (Step& step : back) step = reversed(step);
  return back;
}

std::string Schema::in_words(const JoinFeature& feature) const {
  const Join& join = feature.join;
  const Chain& chain = join.chain;
  std::string rows;
  if (join.ending == Join::Ending::at_target) {
    const auto middle = chain.begin() + static_cast<std::ptrdiff_t>(divide_up(chain.size(), 2));
    rows = fmt::format(
        "{} {} {}", phrase_of(*this, {chain.begin(), middle}, unordered() ? "one end" : "the source", true),
        middle == chain.end() ? "that are" : "among the",
        phrase_of(*this, reversed(Chain(middle, chain.end())), unordered() ? "the other" : "the target",
                  false));
  } else {
    rows = phrase_of(*this, chain,
                     unordered()        ? "each end"
                     : join.from_target ? "the target"
                                        : "the source",
                     true);
    if (join.ending == Join::Ending::at_constant) rows += fmt::format(" that are \"{}\"", feature.constant);
  }
  if (feature.aggregate == Aggregate::count) return "number of " + rows;
  if (feature.aggregate == Aggregate::exists) return "whether there are " + rows;
  constexpr std::array kNames = {"", "", "total", "mean", "least", "greatest"};
  const Step measured =
      *std::find_if(chain.begin(), chain.end(), [](Step step) { return step.measure != 0; });
  return fmt::format("{} {} over the {}", kNames[static_cast<std::size_t>(feature.aggregate)],
                     tables[measured.table].measures[measured.measure - 1], rows);
}

ModelPart JoinModel::to_part() const {
  PartWriter writer;
  transfer(*this, writer);
  return writer.part;
}

JoinModel JoinModel::from_part(const ModelPart& part) {
  JoinModel model;
  PartReader reader{part};
  transfer(model, reader);
  const Schema& schema = model.schema;
  reader.require(!schema.tables.empty() && schema.tables[0].keys.size() == 2);
  for (const TableSchema& table : schema.tables) reader.require(!table.keys.empty());
  for (const Chain& echo : model.echoes) reader.require(fits(schema, echo) && echo.size() <= 2);
  for (JoinFeature& feature : model.features) {
    reader.require(fits(schema, feature.join.chain) && feature.aggregate <= Aggregate::greatest &&
                   is_measured(feature.join.chain) == (feature.aggregate > Aggregate::exists));
    if (feature.join.ending == Join::Ending::at_constant)
      feature.join.constant = value_entity(feature.constant);
  }
  return model;
}

}  // namespace residua::learning

#include "learning/attribute_features.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "core/error.hpp"
#include "core/merging.hpp"
#include "graph/name_table.hpp"
#include "links/methods.hpp"

namespace residua::learning {
namespace {

constexpr std::string_view kBetweenWords = " \t\r\n,;|";

const AttributeColumn& column_for(const VertexAttributes& attributes, const AttributeInput& input) {
  const auto found = std::find_if(attributes.columns.begin(), attributes.columns.end(),
                                  [&](const AttributeColumn& column) { return column.name == input.name; });
  require_input(
      found != attributes.columns.end(),
      fmt::format("--learned: the model reads the vertices' attribute \"{}\"; give a table with that "
                  "column as --attributes",
                  input.name));
  require_input(found->numeric || !input.numeric,
                fmt::format("--learned: the model reads numbers from the attribute \"{}\", which holds text "
                            "here; fix the column, or learn the model again",
                            input.name));
  return *found;
}

/// From each vertex to the distinct words of its cell, in lower case.
EdgeList words_of(const VertexAttributes& attributes, const AttributeColumn& column) {
  EdgeList items;
  std::vector<VertexId> words;
  for (std::size_t row = 0; row < attributes.ids.size(); ++row) {
    std::string text = column.text(row);
    for (char& letter : text)
      letter = letter >= 'A' && letter <= 'Z' ? static_cast<char>(letter - 'A' + 'a') : letter;
    words.clear();
    for (std::size_t start = 0;
         (start = text.find_first_not_of(kBetweenWords, start)) != std::string::npos;) {
      const std::size_t end = std::min(text.find_first_of(kBetweenWords, start), text.size());
      words.push_back(hash_name(std::string_view(text).substr(start, end - start)) >> 2);
      start = end;
    }
    sort_distinct(words);
    items.source.insert(items.source.end(), words.size(), attributes.ids[row]);
    items.target.insert(items.target.end(), words.begin(), words.end());
  }
  return items;
}

/// From each vertex to the entries of its unit vector. Weights have no sign, so each sign has its own item.
EdgeList directions_of(const VertexAttributes& attributes,
                       const std::vector<const AttributeColumn*>& columns) {
  EdgeList items;
  items.weighted = true;
  Buffer<double> lengths(attributes.ids.size(), 0.0);
  const auto for_each_entry = [&](const auto& visit) {
    for (std::size_t index = 0; index < columns.size(); ++index) {
      for (std::size_t row = 0; row < lengths.size(); ++row) {
        const double value = columns[index]->numbers[row];
        if (std::isfinite(value) && value != 0) visit(row, index, std::asinh(value));
      }
    }
  };
  for_each_entry(
      [&](std::size_t row, std::size_t, double value) { lengths[row] = std::hypot(lengths[row], value); });
  for_each_entry([&](std::size_t row, std::size_t index, double value) {
    items.source.push_back(attributes.ids[row]);
    items.target.push_back(2 * index + (value < 0 ? 1 : 0));
    items.weight.push_back(std::abs(value) / lengths[row]);
  });
  return items;
}

}  // namespace

AttributeFeatures::AttributeFeatures(const Communicator& comm, const VertexAttributes& attributes,
                                     const std::vector<AttributeInput>& inputs, GraphKind kind)
    : comm_(comm), kind_(kind), rows_(attributes.ids) {
  for (const AttributeInput& input : inputs)
    (input.numeric ? numbers_ : texts_).push_back(&column_for(attributes, input));
  require_input(texts_.size() <= kMostTexts,
                fmt::format("the attributes have {} columns of text; name at most {} with --covariates",
                            texts_.size(), kMostTexts));
  for (const AttributeColumn* column : texts_)
    add_overlap("shared-words:" + column->name, words_of(attributes, *column));
  if (numbers_.size() <= kMostNumbers) return;
  add_overlap("attribute-cosine", directions_of(attributes, numbers_));
  numbers_.clear();
}

void AttributeFeatures::add_overlap(std::string name, EdgeList items) {
  links::ScoreOptions options;
  options.method = "common-neighbors";
  options.sides = links::Sides::sources;
  const auto network =
      std::make_shared<const links::Network>(build_graph(comm_, std::move(items), GraphKind::bipartite));
  overlaps_.push_back({std::move(name), links::make_scorer({network}, options)});
}

void AttributeFeatures::add_numbers(FeatureTable& table, const AttributeColumn& column) const {
  links::AtEnds<double> ends = links::ask_ends(comm_, table.pairs, [&](links::Pair pair) {
    const LocalId row = rows_(without_role(pair.source));
    return row == links::kAbsent ? links::kUndefined : column.numbers[row];
  });
  const auto gap = [&](std::size_t row) { return std::abs(ends.source[row] - ends.target[row]); };
  table.add("same:" + column.name, [&](std::size_t row) { return gap(row) == 0; });
  table.add("missing:" + column.name, [&](std::size_t row) { return !std::isfinite(gap(row)); });
  table.add("difference:" + column.name,
            [&](std::size_t row) { return std::isfinite(gap(row)) ? std::asinh(gap(row)) : 0; });
  for (Buffer<double>* values : {&ends.source, &ends.target}) {
    for (double& value : *values) value = std::isfinite(value) ? std::asinh(value) : 0;
  }
  table.add_ends("value:" + column.name, kind_, ends);
}

void AttributeFeatures::add_texts(FeatureTable& table, const AttributeColumn& column) const {
  const links::AtEnds<std::uint64_t> ends = links::ask_ends(comm_, table.pairs, [&](links::Pair pair) {
    const LocalId row = rows_(without_role(pair.source));
    const std::string text = row == links::kAbsent ? "" : column.text(row);
    return text.empty() ? 0 : hash_name(text);
  });
  table.add("same:" + column.name,
            [&](std::size_t row) { return ends.source[row] != 0 && ends.source[row] == ends.target[row]; });
}

void AttributeFeatures::add_columns(FeatureTable& table, links::OwnLink /*own*/) {
  for (const AttributeColumn* column : numbers_) add_numbers(table, *column);
  for (const AttributeColumn* column : texts_) add_texts(table, *column);
  if (overlaps_.empty()) return;
  links::Pairs pairs = table.pairs;
  for (links::Pair& pair : pairs) pair = {without_role(pair.source), without_role(pair.target)};
  for (const Overlap& overlap : overlaps_) {
    const links::Scores scores = overlap.scorer->score(pairs, links::OwnLink::kept);
    table.add(overlap.name, [&](std::size_t row) { return std::log1p(scores[row].value); });
  }
}

}  // namespace residua::learning

#include "learning/table.hpp"

#include <algorithm>
#include <numeric>
#include <stdexcept>

namespace residua::learning {

std::vector<std::string> FeatureTable::names() const {
  std::vector<std::string> all;
  for (const Column& column : columns) all.push_back(column.name);
  return all;
}

void FeatureTable::add_ends(const std::string& name, GraphKind kind, const links::AtEnds<double>& values) {
  const bool ordered = kind != GraphKind::undirected;
  const auto in_order = [&](std::size_t row) { return ordered || values.source[row] <= values.target[row]; };
  add((ordered ? "source-" : "lesser-") + name,
      [&](std::size_t row) { return (in_order(row) ? values.source : values.target)[row]; });
  add((ordered ? "target-" : "greater-") + name,
      [&](std::size_t row) { return (in_order(row) ? values.target : values.source)[row]; });
}

std::vector<Span<const float>> FeatureTable::select(const std::vector<std::string>& names) const {
  std::vector<Span<const float>> selected;
  for (const std::string& name : names) {
    const auto found =
        std::find_if(columns.begin(), columns.end(), [&](const Column& each) { return each.name == name; });
    if (found == columns.end()) throw std::invalid_argument("the table lacks the feature " + name);
    selected.emplace_back(found->values);
  }
  return selected;
}

Examples gather_examples(const Communicator& comm, const Examples& mine) {
  const std::vector<links::Pair> pairs = comm.gather_all(mine.table.pairs);
  std::vector<std::size_t> order(pairs.size());
  std::iota(order.begin(), order.end(), 0);
  std::sort(order.begin(), order.end(), [&](std::size_t a, std::size_t b) { return pairs[a] < pairs[b]; });
  const auto ordered = [&](const auto& all) {
    Buffer<std::decay_t<decltype(all[0])>> values(order.size());
    for (std::size_t row = 0; row < order.size(); ++row) values[row] = all[order[row]];
    return values;
  };
  Examples all{
      {ordered(pairs), {}}, ordered(comm.gather_all(mine.links)), ordered(comm.gather_all(mine.offsets))};
  for (const Column& column : mine.table.columns)
    all.table.columns.push_back({column.name, ordered(comm.gather_all(column.values))});
  return all;
}

}  // namespace residua::learning

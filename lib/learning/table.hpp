#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "links/queries.hpp"
#include "links/scorer.hpp"

namespace residua::learning {

/// One feature, with a finite value for each pair of its table. Single precision hides the order in which
/// ranks added a value up.
struct Column {
  std::string name;
  Buffer<float> values;
};

/// Some pairs and their features. Every rank has the same columns.
struct FeatureTable {
  links::Pairs pairs;
  std::vector<Column> columns;

  [[nodiscard]] std::size_t rows() const { return pairs.size(); }
  [[nodiscard]] std::vector<std::string> names() const;

  /// Appends the column of `value(row)`.
  template <class Value>
  void add(std::string name, const Value& value) {
    Buffer<float> values(rows());
    for (std::size_t row = 0; row < values.size(); ++row) values[row] = static_cast<float>(value(row));
    columns.push_back({std::move(name), std::move(values)});
  }

  /// Appends a column for each end: the source's and the target's, or in an undirected graph the lesser and
  /// the greater.
  void add_ends(const std::string& name, GraphKind kind, const links::AtEnds<double>& values);

  /// The values of the columns with these names, which it must have.
  [[nodiscard]] std::vector<Span<const float>> select(const std::vector<std::string>& names) const;
};

/// The unlinked pairs that a prediction wants to score.
struct Wanted {
  std::size_t
      count;  ///< About how many: of each source if `per_vertex`, and otherwise in all. 0 for any number.
  bool per_vertex = false;
  std::optional<std::vector<VertexId>> sources = {};  ///< Ascending, on every rank. Without them, all.

  [[nodiscard]] bool has(VertexId source) const {
    return !sources || std::binary_search(sources->begin(), sources->end(), source);
  }
};

/// A stage of a model. It may know features of any pair, such as link scores or the joins of side tables,
/// propose pairs, and revise their scores.
class FeatureSource {
 public:
  virtual ~FeatureSource() = default;

  /// Collective. Appends its columns for this rank's pairs, which may be any, or none.
  virtual void add_columns(FeatureTable& /*table*/, links::OwnLink /*own*/) {}

  /// Collective. Appends likely pairs that link scores may miss. Overall, an unordered pair ascends.
  virtual void propose(const Wanted& /*wanted*/, links::Pairs& /*pairs*/) {}

  /// Collective. May change the log-odds that the classifier gave this rank's pairs.
  virtual void revise(const links::Pairs& /*pairs*/, Buffer<double>& /*log_odds*/) {}
};

/// Pairs whose outcome is known, drawn from all such pairs at rates that may depend on it.
struct Examples {
  FeatureTable table;
  Buffer<std::uint8_t> links;  ///< By row: whether the pair links.
  /// By row: the logarithm of the rate at which this pair is drawn if it links, over that if it does not.
  /// Its log-odds among the examples exceed those among all pairs by this much.
  Buffer<float> offsets;
};

/// Collective. Gives every rank all the examples, ordered by pair, so that what is fitted to them does not
/// depend on the rank count. Only for samples, whose size does not grow with the graph.
Examples gather_examples(const Communicator& comm, const Examples& mine);

}  // namespace residua::learning

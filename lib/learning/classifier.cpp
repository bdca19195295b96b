#include "learning/classifier.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>

#include "core/error.hpp"
#include "learning/classifiers/methods.hpp"

namespace residua::learning {
namespace {

constexpr std::size_t kFolds = 5;
/// Examples beyond this many times those of a class that it trains on add little to a classifier's
/// calibration.
constexpr std::uint64_t kDrawnForEach = 10;
/// The most that the prior expects of the log-odds for each unit of a margin.
constexpr double kLikelySlope = 3;
constexpr std::size_t kRowsPerCall = 2048;

struct Kind {
  std::string_view name;
  const Method* method;
  std::size_t most_trained_on;  ///< Of each class.
};

constexpr std::array<Kind, 9> kKinds = {{
    {kLogistic, nullptr, std::size_t{1} << 48},
    {"svm", &kSvm, 5'000},
    {"decision-tree", &kDecisionTree, 25'000},
    {"perceptron", &kPerceptron, 25'000},
    {"nearest-neighbors", &kNearestNeighbours, 2'500},
    {"naive-bayes", &kNaiveBayes, 25'000},
    {"rbf-network", &kRbfNetwork, 10'000},
    {"bagging", &kBagging, 5'000},
    {"boosted-trees", &kBoostedTrees, 10'000},
}};

const Kind* find_kind(const std::string& name) {
  const auto* found =
      std::find_if(kKinds.begin(), kKinds.end(), [&](const Kind& kind) { return kind.name == name; });
  return found == kKinds.end() ? nullptr : found;
}

const Kind& kind_named(const std::string& name) {
  const Kind* kind = find_kind(name);
  if (kind != nullptr) return *kind;
  throw SharedError(ExitCode::bad_input, fmt::format("the classifier \"{}\" is not one of {}", name,
                                                     fmt::join(classifier_names(), ", ")));
}

Panel<float> points_of(const Columns& columns, const std::vector<Scale>& scales, Share rows) {
  constexpr std::size_t kCachedRows = 64;
  Panel<float> points(rows.size(), columns.size());
  for (std::size_t first = 0; first < points.rows; first += kCachedRows) {
    for (std::size_t column = 0; column < columns.size(); ++column) {
      const Scale scale = scales[column];
      const float* values = columns[column].data() + rows.first;
      for (std::size_t row = first; row < std::min(points.rows, first + kCachedRows); ++row)
        points.row(row)[column] = on_grid(scale(values[row]));
    }
  }
  return points;
}

Panel<float> some_of(Points points, const std::vector<std::size_t>& rows) {
  Panel<float> some(rows.size(), points.width);
  for (std::size_t place = 0; place < rows.size(); ++place)
    std::copy_n(points.row(rows[place]), points.width, some.row(place));
  return some;
}

/// Deals the examples of each class to the folds, in a random order.
class Folds {
 public:
  Folds(Span<const std::uint8_t> links, std::uint64_t seed) {
    const RandomKey key(seed, "folds of examples");
    std::vector<std::pair<std::uint64_t, std::size_t>> shuffled;
    for (std::size_t row = 0; row < links.size(); ++row) shuffled.emplace_back(key.stream(row)(), row);
    std::sort(shuffled.begin(), shuffled.end());
    for (const auto& [place, row] : shuffled) classes_[links[row]].push_back(row);
  }

  [[nodiscard]] std::vector<std::size_t> in(std::size_t fold) const {
    std::vector<std::size_t> rows;
    for (const std::vector<std::size_t>& members : classes_) {
      for (std::size_t place = fold; fold < kFolds && place < members.size(); place += kFolds)
        rows.push_back(members[place]);
    }
    std::sort(rows.begin(), rows.end());
    return rows;
  }

  /// At most `most` of each class. The fold `kFolds` is empty.
  [[nodiscard]] std::vector<std::size_t> outside(std::size_t fold, std::size_t most) const {
    std::vector<std::size_t> rows;
    for (const std::vector<std::size_t>& members : classes_) {
      const std::size_t room = rows.size() + most;
      for (std::size_t place = 0; place < members.size() && rows.size() < room; ++place) {
        if (place % kFolds != fold) rows.push_back(members[place]);
      }
    }
    return rows;
  }

 private:
  std::array<std::vector<std::size_t>, 2> classes_;
};

/// Collective. The fits of the folds start from that of the whole, and so take two or three steps.
void fit_linear(const Communicator& comm, const Examples& examples, const Folds& folds, ClassifierFit& fit) {
  const Columns columns = examples.table.select(fit.classifier.features);
  const std::size_t count = examples.links.size();
  const Logistic& whole = fit.classifier.logistic =
      fit_logistic(comm, columns, examples.links, {examples.offsets}).model;
  for (std::size_t fold = 0; fold < kFolds; ++fold) {
    const std::vector<std::size_t> rows = folds.in(fold);
    std::vector<std::uint8_t> left_out(count);
    for (const std::size_t row : rows) left_out[row] = 1;
    const Logistic model =
        fit_logistic(comm, columns, examples.links, {examples.offsets, &whole, left_out}).model;
    const Buffer<double> log_odds = model.log_odds(columns, {0, count});
    for (const std::size_t row : rows) fit.held_out_log_odds[row] = log_odds[row];
  }
}

/// Collective. The whole and the folds are dealt out to the ranks.
void fit_margins(const Communicator& comm, const Examples& examples, const Folds& folds, std::uint64_t seed,
                 ClassifierFit& fit) {
  Classifier& classifier = fit.classifier;
  const Kind& kind = kind_named(classifier.name);
  const Columns columns = examples.table.select(classifier.features);
  const Share all{0, examples.links.size()};
  for (const Span<const float> column : columns) classifier.scales.push_back(scale_of(column));
  const Panel<float> points = points_of(columns, classifier.scales, all);
  const Share tasks = even_share(kFolds + 1, comm);
  for (std::size_t fold = tasks.first; fold < tasks.last; ++fold) {
    const std::vector<std::size_t> rows = folds.outside(fold, kind.most_trained_on);
    std::vector<std::uint8_t> links;
    for (const std::size_t row : rows) links.push_back(examples.links[row]);
    classifier.parameters = kind.method->train(some_of(points, rows), links, {seed, "training a classifier"});
    const std::vector<std::size_t> left_out = folds.in(fold);
    const std::vector<float> margins = kind.method->margins(classifier.parameters, some_of(points, left_out));
    for (std::size_t place = 0; place < left_out.size(); ++place)
      fit.held_out_log_odds[left_out[place]] = margins[place];
  }
  comm.broadcast(classifier.parameters, comm.max(tasks.size() > 0 ? comm.rank() : 0));
  comm.sum_each(fit.held_out_log_odds);
  // A margin tells links from the other examples, whose rates the offsets undo.
  const std::vector<float> margins(fit.held_out_log_odds.begin(), fit.held_out_log_odds.end());
  const Columns inputs = {margins, examples.offsets};
  // On few examples the margins may hardly differ, and a steep slope would be absurd for any other pair.
  const double ridge = std::max(1.0, std::pow(scale_of(margins).factor / kLikelySlope, 2));
  classifier.logistic =
      fit_logistic(comm, inputs, examples.links, {examples.offsets, nullptr, {}, ridge}).model;
  fit.held_out_log_odds = classifier.logistic.log_odds(inputs, all);
}

}  // namespace

std::vector<std::string> classifier_names() {
  std::vector<std::string> names;
  for (const Kind& kind : kKinds) names.emplace_back(kind.name);
  return names;
}

std::uint64_t most_examples_for(const std::string& name) {
  return kDrawnForEach * kind_named(name).most_trained_on;
}

bool Classifier::is_whole() const {
  if (name == kLogistic) return logistic.weights.size() == features.size();
  return find_kind(name) != nullptr && logistic.weights.size() == 2 && !features.empty() &&
         scales.size() == features.size() && parameters.size() > features.size();
}

Buffer<double> Classifier::log_odds(const FeatureTable& table, Span<const float> offsets) const {
  const Columns columns = table.select(features);
  const Method* method = kind_named(name).method;
  if (method == nullptr) return logistic.log_odds(columns, {0, table.rows()});
  std::vector<float> margins;
  for (std::size_t first = 0; first < table.rows(); first += kRowsPerCall) {
    const Share rows{first, std::min(table.rows(), first + kRowsPerCall)};
    const std::vector<float> some = method->margins(parameters, points_of(columns, scales, rows));
    margins.insert(margins.end(), some.begin(), some.end());
  }
  return logistic.log_odds({margins, offsets}, {0, table.rows()});
}

ClassifierFit fit_classifier(const Communicator& comm, const Examples& examples, const std::string& name,
                             std::uint64_t seed) {
  ClassifierFit fit{{name, {}, {}, {}, {}}, Buffer<double>(examples.links.size(), 0.0)};
  for (const auto& [feature, values] : examples.table.columns) {
    if (std::adjacent_find(values.begin(), values.end(), std::not_equal_to<>()) != values.end())
      fit.classifier.features.push_back(feature);
  }
  require_input(!fit.classifier.features.empty(),
                "no feature differs between the examples, so there is nothing to learn from");
  const Folds folds(examples.links, seed);
  if (name == kLogistic) {
    fit_linear(comm, examples, folds, fit);
  } else {
    fit_margins(comm, examples, folds, seed, fit);
  }
  return fit;
}

}  // namespace residua::learning

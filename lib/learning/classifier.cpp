#include "learning/classifier.hpp"

#include <dlfcn.h>
#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <filesystem>
#include <numeric>

#include "core/error.hpp"

namespace residua::learning {
namespace {

constexpr std::size_t kFolds = 5;
constexpr std::size_t kRowsPerCall = 4096;

using Rows = std::vector<std::size_t>;

/// Where the module may be: beside the installed library, beside the built one, and beside the program.
std::vector<std::filesystem::path> library_folders() {
  Dl_info library{};
  dladdr(&kFolds, &library);
  const auto folder =
      std::filesystem::path(library.dli_fname == nullptr ? "" : library.dli_fname).parent_path();
  std::error_code unknown;
  const auto program = std::filesystem::read_symlink("/proc/self/exe", unknown);
  return {folder, folder / RESIDUA_LIBDIR, program.parent_path().parent_path() / RESIDUA_LIBDIR};
}

const ClassifierModule& module_for(const std::string& name) {
  std::error_code unknown;
  std::string cause = "it was not built or installed with this program";
  for (const std::filesystem::path& folder : library_folders()) {
    const auto path = folder / "residua/classifiers.so";
    if (!path.is_absolute() || !std::filesystem::exists(path, unknown)) continue;
    void* library = dlopen(path.c_str(), RTLD_NOW | RTLD_LOCAL);
    void* entry = library == nullptr ? nullptr : dlsym(library, ClassifierModule::kEntry);
    if (entry != nullptr) return *reinterpret_cast<const ClassifierModule* (*)()>(entry)();
    cause = dlerror();
    break;
  }
  throw InputError(fmt::format(
      "the classifier {} needs the module classifiers.so ({}); install OpenCV's ml module (libopencv-ml-dev) "
      "and build again, or learn with --classifier {}",
      name, cause, kLogistic));
}

const ClassifierKind& kind_named(const std::string& name) {
  std::vector<std::string_view> names;
  for (const ClassifierKind& kind : classifier_kinds()) {
    if (kind.name == name) return kind;
    names.push_back(kind.name);
  }
  throw InputError(fmt::format("the classifier \"{}\" is not one of {}", name, fmt::join(names, ", ")));
}

template <class List>
auto taken(const List& values, const Rows& rows) {
  std::vector<std::decay_t<decltype(values[0])>> some;
  some.reserve(rows.size());
  for (const std::size_t row : rows) some.push_back(values[row]);
  return some;
}

std::vector<float> standardised(const Classifier& classifier, const Columns& columns,
                                Span<const std::size_t> rows) {
  std::vector<float> values;
  for (const std::size_t row : rows) {
    for (std::size_t column = 0; column < columns.size(); ++column) {
      values.push_back(static_cast<float>((columns[column][row] - classifier.means[column]) /
                                          classifier.deviations[column]));
    }
  }
  return values;
}

std::vector<float> margins_of(const Classifier& classifier, const TrainedClassifier& trained,
                              const Columns& columns, Span<const std::size_t> rows) {
  std::vector<float> margins;
  for (std::size_t first = 0; first < rows.size(); first += kRowsPerCall) {
    const auto some = rows.subspan(first, std::min(kRowsPerCall, rows.size() - first));
    const std::vector<float> found = trained.margins(standardised(classifier, columns, some), columns.size());
    margins.insert(margins.end(), found.begin(), found.end());
  }
  return margins;
}

/// Trains one classifier on any of the examples.
class Trainer {
 public:
  Trainer(const Examples& examples, const std::string& name, std::uint64_t seed)
      : examples_(examples), seed_(seed) {
    blank_.name = name;
    for (const Column& column : examples.table.columns) {
      const auto [least, most] = std::minmax_element(column.values.begin(), column.values.end());
      if (*least == *most) continue;
      blank_.features.push_back(column.name);
      if (name != kLogistic) add_scale(column.values);
    }
    require_input(!blank_.features.empty(),
                  "no feature differs between the examples, so there is nothing to learn from");
    columns_ = examples.table.select(blank_.features);
    const RandomKey key(seed, "folds of examples");
    std::vector<std::pair<std::uint64_t, std::size_t>> shuffled;
    for (std::size_t row = 0; row < examples.links.size(); ++row)
      shuffled.emplace_back(key.stream(row)(), row);
    std::sort(shuffled.begin(), shuffled.end());
    for (const auto& [place, row] : shuffled) classes_[examples.links[row]].push_back(row);
  }

  [[nodiscard]] const Classifier& blank() const { return blank_; }

  /// Without the examples of this fold, whose log-odds or margins it stores; `kFolds` leaves none out.
  Classifier train(std::size_t fold, Buffer<double>& held_out) const {
    Rows rows;
    Rows left_out;
    for (const Rows& members : classes_) {
      const std::size_t room = rows.size() + kind_named(blank_.name).most_examples;
      for (std::size_t place = 0; place < members.size(); ++place) {
        if (place % kFolds == fold) left_out.push_back(members[place]);
        if (place % kFolds != fold && rows.size() < room) rows.push_back(members[place]);
      }
    }
    std::sort(rows.begin(), rows.end());
    Classifier classifier = blank_;
    if (blank_.name == kLogistic) {
      std::vector<std::vector<float>> copies;
      for (const Span<const float> column : columns_) copies.push_back(taken(column, rows));
      classifier.logistic = fit_logistic({copies.begin(), copies.end()}, taken(examples_.links, rows),
                                         taken(examples_.offsets, rows))
                                .model;
      const Buffer<double> log_odds = classifier.logistic.log_odds(columns_, held_out.size());
      for (const std::size_t row : left_out) held_out[row] = log_odds[row];
      return classifier;
    }
    const ClassifierModule& module = module_for(blank_.name);
    classifier.trained =
        module.train(blank_.name, standardised(blank_, columns_, rows), taken(examples_.links, rows), seed_);
    const std::vector<float> margins =
        margins_of(blank_, *module.load(blank_.name, classifier.trained), columns_, left_out);
    for (std::size_t place = 0; place < left_out.size(); ++place) held_out[left_out[place]] = margins[place];
    return classifier;
  }

 private:
  void add_scale(const Buffer<float>& values) {
    const auto count = static_cast<double>(values.size());
    const double mean = std::accumulate(values.begin(), values.end(), 0.0) / count;
    double squares = 0;
    for (const float value : values) squares += (value - mean) * (value - mean);
    blank_.means.push_back(mean);
    blank_.deviations.push_back(std::sqrt(squares / count));
  }

  const Examples& examples_;
  std::uint64_t seed_;
  Classifier blank_;
  Columns columns_;
  std::array<Rows, 2> classes_;  ///< Each in a random order.
};

}  // namespace

const std::vector<ClassifierKind>& classifier_kinds() {
  static const std::vector<ClassifierKind> kKinds = {
      {kLogistic, std::size_t{1} << 62}, {"svm", 2'500},
      {"decision-tree", 25'000},         {"perceptron", 10'000},
      {"nearest-neighbors", 2'500},      {"naive-bayes", 25'000},
      {"rbf-network", 10'000},           {"bagging", 5'000},
      {"boosted-trees", 10'000}};
  return kKinds;
}

void require_classifier(const Communicator& comm, const std::string& name) {
  agree(comm, [&] {
    if (kind_named(name).name != kLogistic) module_for(name);
  });
}

LoadedClassifier::LoadedClassifier(const Classifier& classifier) : classifier_(classifier) {
  if (classifier.name != kLogistic)
    trained_ = module_for(classifier.name).load(classifier.name, classifier.trained);
}

Buffer<double> LoadedClassifier::log_odds(const FeatureTable& table, Span<const float> offsets) const {
  const Columns columns = table.select(classifier_.features);
  if (!trained_) return classifier_.logistic.log_odds(columns, table.rows());
  Rows rows(table.rows());
  std::iota(rows.begin(), rows.end(), 0);
  const std::vector<float> margins = margins_of(classifier_, *trained_, columns, rows);
  return classifier_.logistic.log_odds({margins, offsets}, rows.size());
}

ClassifierFit fit_classifier(const Communicator& comm, const Examples& examples, const std::string& name,
                             std::uint64_t seed) {
  const Trainer trainer(examples, name, seed);
  ClassifierFit fit{trainer.blank(), Buffer<double>(examples.links.size(), 0.0)};
  Classifier& classifier = fit.classifier;
  agree(comm, [&] {
    for (auto task = static_cast<std::size_t>(comm.rank()); task <= kFolds;
         task += static_cast<std::size_t>(comm.size())) {
      Classifier trained = trainer.train(kFolds - task, fit.held_out_log_odds);
      if (task == 0) classifier = std::move(trained);
    }
  });
  comm.sum_each(fit.held_out_log_odds);
  if (name != kLogistic) {
    // A margin tells links from the other examples, whose rates the offsets undo.
    const std::vector<float> margins(fit.held_out_log_odds.begin(), fit.held_out_log_odds.end());
    const Columns columns = {margins, examples.offsets};
    classifier.logistic = fit_logistic(columns, examples.links, examples.offsets).model;
    fit.held_out_log_odds = classifier.logistic.log_odds(columns, margins.size());
  }
  comm.broadcast(classifier.logistic.intercept);
  comm.broadcast(classifier.logistic.weights);
  comm.broadcast(classifier.trained);
  return fit;
}

}  // namespace residua::learning

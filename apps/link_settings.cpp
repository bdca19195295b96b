#include "apps/link_settings.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "apps/frame/graph_settings.hpp"
#include "apps/frame/time_settings.hpp"
#include "core/error.hpp"
#include "links/methods.hpp"
#include "pipeline/ranges.hpp"

namespace residua {
namespace {

constexpr const char* kParameters = "Link methods";
constexpr const char* kModifiers = "Modifiers of link scores";

void add_parameters(Settings& settings, links::ScoreOptions& options) {
  settings.add("beta", options.beta, "Katz's weight for each link of a walk");
  settings.add("length", options.length,
               "The most links in a walk: 4, or for simrank 10, unless given. For katz, 0 means no limit");
  settings.add("restart", options.restart, "The probability that rooted PageRank returns to its root");
  settings.add("gamma", options.gamma, "SimRank's weight for each step");
  settings.add("rank", options.rank, "How many eigenpairs the low-rank methods keep");
  settings.add("tol", options.tolerance, "The tolerance of the methods that iterate");
  settings.add("error", options.error,
               "The relative standard error of walks that are too many to count; 0 always counts them");
  settings.add("folds", options.folds,
               "Where leaving a link out takes a new start, leave the links out in this many groups; 0 takes "
               "them singly");
}

void add_modifiers(Settings& settings, links::ScoreOptions& options) {
  links::BigramOptions& bigrams = options.bigrams;
  const auto needs_bigrams = [&bigrams] {
    if (bigrams.similar == 0) throw InputError("needs --bigrams, to say how many vertices are alike");
  };
  settings.add("bigrams", bigrams.similar,
               "Count the target's neighbours among this many vertices most like the source");
  settings.add("bigram-weights", bigrams.weighted, "Each of those counts for its score").afterwards =
      needs_bigrams;
  settings.add("bigram-base", bigrams.add_base, "Add the pair's own score").afterwards = needs_bigrams;
  settings.add("bigram-rounds", bigrams.rounds, "Apply --bigrams this many times").afterwards = needs_bigrams;
  settings.add("prune", options.prune,
               "Clustering: first delete this percentage of the links, lowest scores first");
  settings
      .add_custom("decay", "X", {},
                  "Score on the graph summary, in which a link keeps this share of its weight a step",
                  [&options](const Setting& self) { options.decay = self.real(self.words[0]); })
      .bound_to(&options.decay);
  settings.add("recency", options.recency,
               "Lower each score by the steps since its two vertices last had a link");
  settings.add("change", options.change, "Give the score's relative change over this many steps");
}

}  // namespace

InputRows LinkInput::load(Job& job) const {
  InputRows rows = load_rows(job, *files);
  if (counts) weigh_by_counts(rows);
  return rows;
}

const LinkInput& add_link_input(Settings& settings) {
  auto& input = settings.make<LinkInput>();
  input.files = &add_graph_input(settings);
  settings.add("counts", input.counts, "Weigh each link by the number of its rows");
  return input;
}

void add_method_setting(Settings& settings, links::ScoreOptions& options, const std::string& help) {
  Words names;
  for (const links::LinkMethod& method : links::link_methods()) names.emplace_back(method.name);
  settings.add_name("method", options.method, names, help);
}

void add_score_settings(Settings& settings, links::ScoreOptions& options) {
  settings.group(kParameters, [&] { add_parameters(settings, options); });
  settings.group(kModifiers, [&] { add_modifiers(settings, options); });
  settings.limit(ranges_of(options));
}

void add_learned_setting(Settings& settings, LearnedSettings& learned) {
  auto& rival = settings.make<std::string>();
  for (Setting& setting : settings.all()) {
    if (setting.name == "method" || setting.group == kParameters || setting.group == kModifiers)
      setting.then([&rival, flag = setting.spelling()] { rival = flag; });
  }
  settings.add("learned", learned.path, "Score by the probabilities of a model from links learn")
      .shown_as("FILE")
      .afterwards = [&rival] {
    if (!rival.empty()) throw InputError("takes the place of a method; drop it or " + rival);
  };
  settings
      .add("table", learned.tables,
           "A side table that the model joins; repeat it in the order of links learn")
      .shown_as("FILE")
      .only_with("learned");
}

void add_activity_setting(Settings& settings, LearnedSettings& learned) {
  settings
      .add_choice("activity", learned.activity,
                  {{"assumed", learning::Activity::assumed}, {"predicted", learning::Activity::predicted}},
                  "For a model with times: assume that both ends get another row, or predict that too")
      .only_with("learned");
}

void add_learning_settings(Settings& settings, LinkLearningSettings& learning) {
  settings.add_name("classifier", learning.classifier, learning::classifier_names(),
                    "What turns the features of a pair into a probability");
  settings.add("holdout", learning.holdout,
               "Without --since, the share to learn: the latest rows, or without --time random links");
  settings.add("examples", learning.examples, "The most pairs to learn from");
  settings
      .add_list("covariates", learning.covariates, "The vertex attributes to use, or none. Without it, all")
      .shown_as("COLUMN,...");
  settings.limit(ranges_of(learning));
}

void add_settings_of_method(Settings& settings, links::ScoreOptions& options) {
  add_score_settings(settings, options);
  const std::vector<std::pair<std::string, Words>> users = {
      {"beta", {"katz", "low-rank-katz"}},
      {"length", {"local-walk", "katz", "simrank"}},
      {"restart", {"rooted-pagerank"}},
      {"gamma", {"simrank"}},
      {"rank", {"low-rank", "low-rank-inner-product", "low-rank-katz"}}};
  for (const auto& [name, methods] : users) {
    settings.find(name)->afterwards = [&options, methods = methods] {
      if (std::count(methods.begin(), methods.end(), options.method) > 0) return;
      throw InputError(fmt::format("needs --method {}", fmt::join(methods, " or ")));
    };
  }
}

void add_sides_setting(Settings& settings, links::Sides& sides) {
  settings.add_choice("within", sides,
                      {{"none", links::Sides::across},
                       {"sources", links::Sides::sources},
                       {"targets", links::Sides::targets}},
                      "In a directed or bipartite graph, pair two sources or two targets");
}

void add_since_setting(Settings& settings, PeriodSettings& periods, const std::string& help) {
  settings.add("since", periods.since, help).shown_as("TIME");
}

void add_until_setting(Settings& settings, PeriodSettings& periods) {
  settings.add("until", periods.until, "Drop the rows after this time").shown_as("TIME");
}

void add_period_settings(Settings& settings, ReadOptions& read, PeriodSettings& periods) {
  add_until_setting(settings, periods);
  const SnapshotSettings& snapshots = add_snapshot_settings(settings, read);
  for (const char* name : {"step", "origin"}) {
    settings.find(name)->then([&periods, &snapshots] { periods.snapshots = snapshots; });
  }
}

Predictor parse_predictor(const std::string& text, const links::ScoreOptions& common) {
  Predictor predictor{text, common};
  Settings settings;
  Words parts = split("method=" + text, ':');
  if (parts[0] == std::string("method=") + kLearnedMethod) {
    parts.erase(parts.begin());
    add_learning_settings(settings, predictor.learning.emplace());
  } else {
    add_method_setting(settings, predictor.options, "");
    add_settings_of_method(settings, predictor.options);
  }
  for (const std::string& part : parts) {
    const std::size_t equals = part.find('=');
    Setting* setting = settings.find(part.substr(0, equals));
    if (setting == nullptr || (equals == std::string::npos && setting->arity != Setting::Arity::none)) {
      throw InputError("\"" + part + "\" is not a setting with its value, as in katz:beta=0.05");
    }
    setting->assign({equals == std::string::npos ? "true" : part.substr(equals + 1)}, "in " + text);
  }
  for (const Setting& setting : settings.all()) {
    try {
      if (setting.given && setting.afterwards) setting.afterwards();
    } catch (const InputError& error) {
      throw InputError(fmt::format("{}: {} {}", text, setting.name, error.what()));
    }
  }
  return predictor;
}

}  // namespace residua

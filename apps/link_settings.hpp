#pragma once

#include "apps/frame/settings.hpp"
#include "pipeline/links/link_scoring.hpp"
#include "study/link_study.hpp"

namespace residua {

// Groups of settings that the commands on links share.

/// The argument GRAPH and how to read it, with --counts.
struct LinkInput {
  GraphFiles* files = nullptr;
  bool counts = false;

  [[nodiscard]] InputRows load(Job& job) const;
};

/// What it returns lives as long as `settings`.
const LinkInput& add_link_input(Settings& settings);

/// --method, with the sentence that says what its default is.
void add_method_setting(Settings& settings, links::ScoreOptions& options, const std::string& help);

/// The parameters of the methods, and the modifiers.
void add_score_settings(Settings& settings, links::ScoreOptions& options);

/// --learned, which refuses a method and its settings.
void add_learned_setting(Settings& settings, LearnedSettings& learned);

/// --activity, for after that.
void add_activity_setting(Settings& settings, LearnedSettings& learned);

/// How a model is learned, but for the periods.
void add_learning_settings(Settings& settings, LinkLearningSettings& learning);

/// The same for one method. A parameter that it would ignore is refused.
void add_settings_of_method(Settings& settings, links::ScoreOptions& options);

/// --within.
void add_sides_setting(Settings& settings, links::Sides& sides);

/// --since, which does what `help` says.
void add_since_setting(Settings& settings, PeriodSettings& periods, const std::string& help);

/// --until.
void add_until_setting(Settings& settings, PeriodSettings& periods);

/// --until, --time and the snapshots.
void add_period_settings(Settings& settings, ReadOptions& read, PeriodSettings& periods);

/// `common` with the method and the changes in a text such as "katz:beta=0.05:length=3", or a model to learn
/// for "learned:classifier=svm". Throws InputError.
Predictor parse_predictor(const std::string& text, const links::ScoreOptions& common);

}  // namespace residua

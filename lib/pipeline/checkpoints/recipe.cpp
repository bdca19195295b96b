#include "pipeline/checkpoints/recipe.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "core/error.hpp"

namespace residua {
namespace {

/// The first item of a recipe that the other lacks, in quotes; empty if there is none.
std::string first_missing(const Recipe& recipe, const Recipe& other) {
  for (const std::string& item : recipe) {
    if (std::find(other.begin(), other.end(), item) == other.end()) return '"' + item + '"';
  }
  return {};
}

}  // namespace

void require_same_recipe(const Recipe& saved, const Recipe& given, const std::string& saved_work,
                         const std::string& way_out) {
  const std::string old = first_missing(saved, given);
  const std::string now = first_missing(given, saved);
  if (old.empty() && now.empty()) return;
  const std::string difference = old.empty()   ? "without " + now
                                 : now.empty() ? fmt::format("with {}, which this run lacks", old)
                                               : fmt::format("with {} where this run has {}", old, now);
  throw SharedError(ExitCode::bad_input, fmt::format("{} was made {}; give the same settings, or {}",
                                                     saved_work, difference, way_out));
}

}  // namespace residua

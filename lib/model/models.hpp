#pragma once

#include <string>
#include <vector>

#include "graph/attributes.hpp"
#include "model/expectation.hpp"
#include "model/summary.hpp"

namespace residua {

/// Whether the GLM gives each vertex an offset that makes it match the vertex's degree.
enum class DegreeOffset {
  automatic,  ///< None, unless the analysis chooses otherwise.
  never,
  if_needed,  ///< If the degrees vary more than the covariates explain.
  always,
};

/// The same on every rank. Columns are named as `VertexAttributes::find_column` takes them.
struct ModelOptions {
  /// One of `model_names()`. "auto" is the GLM given covariates, else blocks given a category, else degrees.
  std::string name = "auto";
  std::string category;                 ///< Every pair of its values gets a rate.
  std::vector<std::string> covariates;  ///< Columns of numbers or of text that scale a vertex's rates.
  DegreeOffset degree_offset = DegreeOffset::automatic;
};

struct FittedModel {
  Expectation expectation;
  ModelSummary summary;
};

std::vector<std::string> model_names();

/// Whether the model has each vertex's degree for a parameter, offsets aside. Throws the SharedError that
/// `fit_model` would for options that do not go together.
bool matches_degrees(const ModelOptions& options);

/// The options as they would be typed.
std::string spell_model(const ModelOptions& options);

/// Collective. Options that the model cannot use, or that it needs and lacks, are a SharedError.
FittedModel fit_model(const Graph& graph, const VertexAttributes& attributes, const ModelOptions& options);

}  // namespace residua

#include "model/models.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>

#include "core/error.hpp"
#include "model/glm/glm.hpp"
#include "model/strain.hpp"

namespace residua {
namespace {

struct Inputs {
  const Graph& graph;
  const VertexAttributes& attributes;
  std::vector<std::size_t> covariates;
  Categories categories;
  DegreeOffset degree_offset;
};

FittedModel uniform(const Inputs& given) { return {fit_uniform_model(given.graph), {}}; }
FittedModel degree(const Inputs& given) { return {fit_degree_model(given.graph), {}}; }
FittedModel block(const Inputs& given) { return {fit_block_model(given.graph, given.categories), {}}; }
FittedModel glm(const Inputs& given) {
  return fit_glm(given.graph, given.attributes, given.covariates, given.categories, given.degree_offset);
}

enum class Use { never, optional, required };

struct Model {
  std::string_view name;
  Use category;
  Use covariates;
  bool matches_degrees;
  FittedModel (*fit)(const Inputs&);
};

constexpr std::array kModels = {
    Model{"uniform", Use::never, Use::never, false, uniform},
    Model{"degree", Use::never, Use::never, true, degree},
    Model{"block", Use::required, Use::never, true, block},
    Model{"glm", Use::optional, Use::optional, false, glm},
};

void check_use(const std::string& model, Use use, bool given, const std::string& flag) {
  require_input(use != Use::never || !given,
                "--model " + model + " does not use " + flag + "; drop one of them");
  require_input(use != Use::required || given,
                "--model " + model + " needs an attribute; name one with " + flag);
}

const Model& choose_model(const ModelOptions& options) {
  std::string name = options.name;
  if (name == "auto")
    name = !options.covariates.empty() ? "glm" : !options.category.empty() ? "block" : "degree";
  const auto* model =
      std::find_if(kModels.begin(), kModels.end(), [&](const Model& each) { return each.name == name; });
  require_input(model != kModels.end(), "there is no model \"" + name + "\"; see --help for the choices");
  check_use(name, model->category, !options.category.empty(), "--category");
  check_use(name, model->covariates, !options.covariates.empty(), "--covariates");
  const bool offset_given =
      options.degree_offset == DegreeOffset::never || options.degree_offset == DegreeOffset::always;
  check_use(name, model->covariates, offset_given, "--degree-offset");
  return *model;
}

}  // namespace

std::vector<std::string> model_names() {
  std::vector<std::string> names = {"auto"};
  for (const Model& model : kModels) names.emplace_back(model.name);
  return names;
}

bool matches_degrees(const ModelOptions& options) { return choose_model(options).matches_degrees; }

std::string spell_model(const ModelOptions& options) {
  std::string flags = "--model " + options.name;
  if (!options.category.empty()) flags += " --category " + options.category;
  if (!options.covariates.empty())
    flags += fmt::format(" --covariates {}", fmt::join(options.covariates, ","));
  if (options.degree_offset == DegreeOffset::never) flags += " --degree-offset never";
  if (options.degree_offset == DegreeOffset::always) flags += " --degree-offset always";
  return flags;
}

FittedModel fit_model(const Graph& graph, const VertexAttributes& attributes, const ModelOptions& options) {
  const Model& model = choose_model(options);
  Inputs inputs{graph, attributes, {}, {}, options.degree_offset};
  for (const std::string& column : options.covariates)
    inputs.covariates.push_back(attributes.find_column(column));
  std::string category;
  if (!options.category.empty()) {
    const std::size_t column = attributes.find_column(options.category);
    category = attributes.columns[column].name;
    inputs.categories = categories_by_vertex(graph, attributes, column);
  } else if (model.category != Use::never) {
    inputs.categories.codes.assign(graph.owned(), Categories::kMissing);
  }

  FittedModel fitted = model.fit(inputs);
  ModelSummary& summary = fitted.summary;
  summary.matches_degrees = summary.matches_degrees || model.matches_degrees;
  summary.name = model.name;
  summary.category = category;
  for (const std::size_t column : inputs.covariates)
    summary.covariates.push_back(attributes.columns[column].name);
  summary.categories = fitted.expectation.groups() / (graph.kind == GraphKind::undirected ? 1 : 2);
  summary.strain = measure_strain(graph, fitted.expectation);
  return fitted;
}

}  // namespace residua

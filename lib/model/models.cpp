#include "model/models.hpp"

#include <algorithm>
#include <array>

#include "core/error.hpp"

namespace residua {
namespace {

struct Inputs {
  const Graph& graph;
  const VertexAttributes& attributes;
  const ModelOptions& options;
};

FittedModel uniform(const Inputs& inputs) { return {fit_uniform_model(inputs.graph), {}}; }

FittedModel degree(const Inputs& inputs) { return {fit_degree_model(inputs.graph), {}}; }

FittedModel block(const Inputs& inputs) {
  require_input(!inputs.options.category.empty(),
                "--model block needs categories; name a column with --category");
  const std::size_t column = inputs.attributes.find_column(inputs.options.category);
  return {fit_block_model(inputs.graph, categories_by_vertex(inputs.graph, inputs.attributes, column)), {}};
}

struct Model {
  std::string_view name;
  bool uses_category;
  bool uses_covariates;
  FittedModel (*fit)(const Inputs&);
};

constexpr std::array kModels = {
    Model{"uniform", false, false, uniform},
    Model{"degree", false, false, degree},
    Model{"block", true, false, block},
};

const Model& choose_model(const ModelOptions& options) {
  std::string name = options.name;
  if (name == "auto") name = options.category.empty() ? "degree" : "block";
  const auto* model =
      std::find_if(kModels.begin(), kModels.end(), [&](const Model& each) { return each.name == name; });
  require_input(model != kModels.end(), "there is no model \"" + name + "\"; see --help for the choices");
  require_input(model->uses_category || options.category.empty(),
                "--model " + name + " does not use --category; drop one of them");
  require_input(model->uses_covariates || options.covariates.empty(),
                "--model " + name + " does not use --covariates; drop one of them");
  return *model;
}

}  // namespace

std::vector<std::string> model_names() {
  std::vector<std::string> names = {"auto"};
  for (const Model& model : kModels) names.emplace_back(model.name);
  return names;
}

FittedModel fit_model(const Graph& graph, const VertexAttributes& attributes, const ModelOptions& options) {
  const Model& model = choose_model(options);
  FittedModel fitted = model.fit({graph, attributes, options});
  fitted.summary.name = model.name;
  return fitted;
}

}  // namespace residua

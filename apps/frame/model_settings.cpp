#include "apps/frame/model_settings.hpp"

#include "subgraphs/statistics/statistic.hpp"

namespace residua {

void add_degree_offset_setting(Settings& settings, ModelOptions& model) {
  settings.add_choice(
      "degree-offset", model.degree_offset,
      {{"auto", DegreeOffset::automatic}, {"never", DegreeOffset::never}, {"always", DegreeOffset::always}},
      "Whether the GLM also matches each degree; auto does for detect's evidence where covariates fall "
      "short");
}

void add_model_settings(Settings& settings, ModelOptions& model) {
  settings.group("The model", [&] {
    settings.add_name(
        "model", model.name, model_names(),
        "What edges to expect; auto is glm with --covariates, block with only --category, and otherwise "
        "degree");
    settings
        .add("category", model.category,
             "A vertex attribute; every pair of its values gets its own rate of edges")
        .shown_as("COLUMN");
    settings
        .add_list("covariates", model.covariates,
                  "Vertex attributes, of numbers or of text, that scale a vertex's rates")
        .shown_as("COLUMN,...");
    add_degree_offset_setting(settings, model);
  });
}

void add_statistic_settings(Settings& settings, StatisticSettings& statistic) {
  settings.group("The statistic", [&] {
    const Words names = all_statistic_names();
    settings.add_name(
        "statistic", statistic.name, names,
        "What to test; all but evidence name one set, and take their p-value from a simulation of the model");
    settings.add("null-samples", statistic.null_samples,
                 "How many graphs to simulate; 0 chooses 99, or more if --level needs them");
    settings.add("save-calibration", statistic.save_calibration, "Write the simulated scores here, as HDF5")
        .written();
    settings.add("calibration", statistic.calibration, "Use saved scores in place of a simulation")
        .shown_as("FILE");
  });
}

}  // namespace residua

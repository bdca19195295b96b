#include "apps/relational_settings.hpp"

#include <algorithm>

#include "core/error.hpp"
#include "pipeline/ranges.hpp"

namespace residua {

void add_join_settings(Settings& settings, RelationalSettings& relational) {
  SideTableFiles& tables = relational.tables;
  settings
      .add("table", tables.paths,
           "A side table to search for features, such as paper,author; repeat it for more")
      .shown_as("FILE");
  const auto add_columns = [&](const char* name, Words& headers, const char* help) {
    settings.add_list(name, headers, help).shown_as("HEADER,...").only_with("table");
  };
  add_columns("vertex-columns", tables.vertex_columns,
              "The tables' columns of vertices, where that is unclear");
  add_columns("measures", tables.measures,
              "Their columns of amounts, or none. Without it, those of fractions, or of numbers after a "
              "table's first two");
  add_columns(
      "table-times", tables.times,
      "Their columns of times, or none. Without it, those headed like the graph's, or time, date or year");
  settings.add("join-depth", relational.join_depth, "The most steps in a join").only_with("table");
}

void add_markov_settings(Settings& settings, RelationalSettings& relational) {
  auto& options = settings.make<learning::MarkovOptions>();
  auto& templates = settings.make<Words>();
  const auto has = [&templates](const char* name) {
    return std::count(templates.begin(), templates.end(), name) > 0;
  };
  Setting& markov =
      settings.add_list("markov", templates,
                        "Infer the likeliest links together, with the templates flat, triad or similarity");
  markov.choices = {"flat", "triad", "similarity"};
  markov.afterwards = [&, has, names = markov.choices] {
    for (const std::string& name : templates) {
      if (std::count(names.begin(), names.end(), name) == 0)
        throw InputError("takes the templates flat, triad and similarity" + suggestion(name, names));
    }
    if (has("similarity") == options.similar.empty())
      throw InputError("similarity and --similar need each other; give both or neither");
    options.triads = has("triad");
    if (!templates.empty()) relational.markov = options;
  };
  settings.add("similar", options.similar, "The attribute on which similar vertices agree")
      .shown_as("COLUMN")
      .only_with("markov");
  settings.add("labels", options.labels, "An attribute whose missing values are inferred with the links")
      .shown_as("COLUMN")
      .only_with("markov");
  settings
      .add("candidates", options.candidates, "The likeliest partners of each vertex that the network holds")
      .only_with("markov");
  settings.limit(ranges_of(options));
}

}  // namespace residua

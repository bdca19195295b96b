#include "apps/frame/generator_settings.hpp"

#include <algorithm>

#include "core/error.hpp"
#include "graph/generate/family_names.hpp"
#include "pipeline/ranges.hpp"

namespace residua {
namespace {

/// Reads SIZE[xTARGETS]:DENSITY[:TOP]. The generator checks the ranges.
Plant parse_plant(const Setting& setting, const std::string& word) {
  const Words parts = split(word, ':');
  const Words sizes = split(parts[0], 'x');
  if (parts.size() < 2 || parts.size() > 3 || sizes.size() > 2) {
    throw InputError("\"" + word + "\" is not SIZE:DENSITY, such as 12:0.85, 10x10:1 or 12:0.85:0.05");
  }
  constexpr std::uint64_t kLargest = 1 << 24;
  Plant plant{setting.whole(sizes[0], kLargest), setting.real(parts[1])};
  if (sizes.size() == 2) plant.targets = setting.whole(sizes[1], kLargest);
  if (parts.size() == 3) plant.top_share = setting.real(parts[2]);
  return plant;
}

void add_shape_settings(Settings& settings, GeneratorOptions& options) {
  auto& abc = settings.make<std::vector<double>>();
  abc.assign(options.abc.begin(), options.abc.end());
  settings.add("abc", abc, "rmat: the first three quadrant probabilities")
      .shown_as("A,B,C")
      .within(0, 1)
      .then([&] {
        if (abc.size() != options.abc.size()) throw InputError("takes three numbers, such as .57,.19,.19");
        std::copy(abc.begin(), abc.end(), options.abc.begin());
      });
  settings.add("exponent", options.exponent,
               "chung-lu, sbm: the exponent of the degrees' power law, above 2");
  settings.add("offset", options.offset,
               "chung-lu, sbm: vertex i weighs a power of i plus this; more makes smaller hubs");
  settings.add("categories", options.categories,
               "sbm: how many categories; a vertex's is its id modulo this");
  settings.add("within", options.within, "sbm: the probability that an edge is forced inside a category");
}

void add_plant_settings(Settings& settings, GeneratorOptions& options) {
  const auto store = [&options](const Setting& self) {
    for (const std::string& word : split_all(self.words)) options.plants.push_back(parse_plant(self, word));
  };
  settings.add_custom(
      "plant", "SIZE:DENSITY", {},
      "Plant a dense set; may be repeated. 10x20:0.6 is a block from 10 sources to 20 targets, "
      "and 12:0.85:0.05 picks among the top 5% by degree",
      store, Setting::Arity::many);
  settings.add("profile", options.profile,
               "The share of its density that a planted set has in each snapshot");
}

}  // namespace

Setting& add_family_setting(Settings& settings, GeneratorOptions& options) {
  std::vector<std::pair<std::string, GraphFamily>> choices;
  for (const FamilyName& name : kFamilyNames) choices.emplace_back(name.word, name.family);
  return settings.add_choice(
      "family", options.family, choices,
      "R-MAT, Chung-Lu, Erdos-Renyi, the degree-corrected block model, or two communities with features");
}

void add_thanksgiving_settings(Settings& settings, GeneratorOptions& options) {
  const auto check_family = [&options] {
    if (options.family != GraphFamily::thanksgiving) throw InputError("needs the family thanksgiving");
  };
  ThanksgivingOptions& shape = options.thanksgiving;
  settings.group("A Thanksgiving graph", [&] {
    settings.add("dimensions", shape.features, "How many features each vertex has").afterwards = check_family;
    settings
        .add("separation", shape.separation,
             "The difference of the communities' means in each feature, whose deviation is 1")
        .afterwards = check_family;
    settings.add("cross", shape.cross, "The edges between the communities, over those within them")
        .afterwards = check_family;
    settings
        .add("swapped", shape.swapped, "The share of the vertices that have the other community's features")
        .afterwards = check_family;
  });
  settings.limit(ranges_of(options));
}

void add_generator_settings(Settings& settings, GeneratorOptions& options) {
  settings.group("A random graph", [&] {
    settings.add("scale", options.scale, "The graph has 2^scale vertices");
    settings.add("degree", options.degree, "The mean degree, in distinct edges, in each snapshot");
    add_shape_settings(settings, options);
    settings.add("weighted", options.weighted, "Give each edge a random count, with mean 3, as its weight");
    settings.add("snapshots", options.snapshots,
                 "Draw this many snapshots, at times 0, 1, ...; 0 for no times");
    settings.add("persistence", options.persistence,
                 "The probability that an edge stays for the next snapshot");
    add_plant_settings(settings, options);
  });
  settings.limit(ranges_of(options));
}

}  // namespace residua

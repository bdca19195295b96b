#include "apps/node_method_settings.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "core/error.hpp"

namespace residua {
namespace {

using Uses = std::function<bool(const std::string&)>;

/// Makes each setting that `declare` adds need one of the methods.
void belong_to(Settings& settings, const Uses& uses, const std::string& flag, const Words& methods,
               const std::function<void()>& declare) {
  const auto check = [=] {
    if (std::none_of(methods.begin(), methods.end(), uses))
      throw InputError(fmt::format("needs {} {}", flag, fmt::join(methods, " or ")));
  };
  settings.guard(check, declare);
}

void add_network_settings(Settings& settings, nodes::Options& options, const Uses& uses) {
  nodes::NetworkOptions& network = options.network;
  const auto add_augment = [&] {
    settings.add_choice("augment", options.augmentation,
                        {{"residual", nodes::Augmentation::residual},
                         {"join", nodes::Augmentation::join},
                         {"both", nodes::Augmentation::both}},
                        "What ocsvm, meg, madan and paican see: the features less their reproduction, the "
                        "two side by side, or all three");
  };
  belong_to(settings, uses, "--reproduce", {"hide", "mask"}, [&] {
    belong_to(settings, uses, "--detector", {"ocsvm", "meg", "madan", "paican"}, add_augment);
    settings.add("hidden", network.hidden, "The width of a network's hidden layer");
    settings.add("epochs", network.epochs,
                 "The most epochs; training stops sooner when the held-out loss does not fall");
    settings.add("learning-rate", network.rate, "Adam's step size");
    settings.add("own-weights", network.own_weights,
                 "Weigh a vertex's own features apart from its neighbours'");
    settings.add("folds", network.folds,
                 "Above 1, predict each vertex by networks that were trained without its values");
    settings
        .add(
            "train-sample", network.sample,
            "On a larger graph, train on random neighbourhoods with about this many vertices in all; 0 takes "
            "1,024 for each column, from 32,768 to 131,072")
        .then([&network] {
          if (network.sample > 0 && network.sample < 100) throw InputError("must be 0, or at least 100");
        });
  });
  belong_to(settings, uses, "--reproduce", {"hide"}, [&] {
    settings.add("networks", network.networks,
                 "hide: the most networks; more attributes than this share them");
  });
  belong_to(settings, uses, "--reproduce", {"mask"},
            [&] { settings.add("masks", network.masks, "mask: blank one entry in so many"); });
}

void add_detector_settings(Settings& settings, nodes::Options& options, const Uses& uses) {
  belong_to(settings, uses, "--detector", {"ocsvm"},
            [&] { settings.add("nu", options.nu, "ocsvm: the share of the vertices outside its boundary"); });
  belong_to(settings, uses, "--detector", {"meg"}, [&] {
    settings.add("meg-steps", options.meg_steps, "meg: the batches to train on");
    settings.add("meg-rate", options.meg_rate, "meg: Adam's step size");
    settings.add_choice("meg-score", options.meg_score,
                        {{"energy", nodes::MegScore::energy}, {"gradient", nodes::MegScore::gradient}},
                        "meg: score by the energy, or by the square of its slope");
  });
  belong_to(settings, uses, "--detector", {"madan"}, [&] {
    settings.add("bandwidth", options.bandwidth,
                 "madan: the width of its Gaussian, on columns of range 1; 0 follows the edges' lengths");
    settings.add("diffusion", options.diffusion,
                 "madan: how long heat spreads, in units of one over the mean strength");
    settings.add("probes", options.probes,
                 "madan: the vectors to diffuse; 0 is exact up to 2048 vertices, and takes 256 beyond");
  });
  belong_to(settings, uses, "--detector", {"paican"},
            [&] { settings.add("clusters", options.clusters, "paican: how many clusters to fit"); });
}

}  // namespace

void add_feature_settings(Settings& settings, nodes::FeatureOptions& features) {
  settings.add_list("features", features.only, "The attributes to use; without it, all")
      .shown_as("COLUMN,...");
  settings.add_list("ignore", features.ignored, "Attributes not to use, such as known labels")
      .shown_as("COLUMN,...");
  settings.add_list("categorical", features.categories, "Attributes whose numbers are codes, not amounts")
      .shown_as("COLUMN,...");
}

void add_node_method_settings(Settings& settings, nodes::Options& options, const Uses& uses) {
  settings.group("Reproducing attributes", [&] { add_network_settings(settings, options, uses); });
  settings.group("Other detectors of vertices", [&] { add_detector_settings(settings, options, uses); });
}

}  // namespace residua

#pragma once

#include <functional>
#include <string>

#include "apps/frame/settings.hpp"
#include "nodes/features.hpp"
#include "nodes/options.hpp"

namespace residua {

/// Which attributes are features, and of what kind.
void add_feature_settings(Settings& settings, nodes::FeatureOptions& features);

/// The settings of Hide, Mask and the four detectors. One that is given is refused unless `uses` says, once
/// all are stored, that the command runs a detector or reproduction to which it belongs.
void add_node_method_settings(Settings& settings, nodes::Options& options,
                              const std::function<bool(const std::string& method)>& uses);

}  // namespace residua

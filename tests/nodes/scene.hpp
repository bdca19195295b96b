#pragma once

#include <functional>
#include <string>
#include <vector>

#include "graph/generate/generate.hpp"
#include "nodes/methods.hpp"
#include "support/small_graphs.hpp"

namespace residua::test {

/// A row for each vertex, by id, whole on every rank.
using Dense = std::vector<std::vector<double>>;

/// All that a method needs, for a small graph on the vertices 0 to n - 1.
struct Scene {
  Scene(Graph given, const std::function<VertexAttributes(const Graph&)>& table);

  [[nodiscard]] nodes::Problem problem() { return {graph, neighbours, features, options}; }

  /// The rest are collective.
  template <class T>
  [[nodiscard]] Dense whole(const Panel<T>& panel) const {
    return whole(std::vector<double>(panel.values.begin(), panel.values.end()), panel.width);
  }
  [[nodiscard]] std::vector<double> whole(const Buffer<double>& by_owned_vertex) const;
  [[nodiscard]] Dense adjacency() const;
  [[nodiscard]] Dense reproduce(const std::string& method);
  [[nodiscard]] std::vector<double> scores(const std::string& detector, const std::string& method = "none");

  Graph graph;
  nodes::Aggregator neighbours;
  nodes::FeatureMatrix features;
  nodes::Options options;

 private:
  [[nodiscard]] Dense whole(const std::vector<double>& values, std::size_t width) const;
};

GeneratorOptions thanksgiving(unsigned scale, const ThanksgivingOptions& shape = {});
Scene scene_of(const GeneratorOptions& options, const Communicator& comm = world());

/// A random weighted graph whose last vertex has no edge. It has a category, whose three columns come first,
/// and two numbers, one of them with gaps.
Scene mixed_scene(VertexId vertices, const Communicator& comm = world());

/// By counting the pairs.
double auc(const std::vector<double>& scores, const std::function<bool(VertexId)>& is_anomaly);

/// Fails the test unless every `stride`th entry of the gradient is the loss's central difference.
void expect_gradient(std::vector<double>& parameters, const std::vector<double>& gradient,
                     const std::function<double()>& loss, std::size_t stride = 1);

}  // namespace residua::test

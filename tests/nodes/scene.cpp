#include "scene.hpp"

#include <gtest/gtest.h>

#include <cmath>
#include <utility>

#include "core/normal_draw.hpp"
#include "graph/generate/generate_thanksgiving.hpp"
#include "tables.hpp"

namespace residua::test {

Scene::Scene(Graph given, const std::function<VertexAttributes(const Graph&)>& table)
    : graph(std::move(given)),
      neighbours(graph),
      features(nodes::feature_matrix(graph, nodes::make_features(graph, table(graph)))) {}

Dense Scene::whole(const std::vector<double>& values, std::size_t width) const {
  const std::vector<double> all = graph.comm.gather_all(values);
  Dense rows(graph.counts.vertices);
  const double* next = all.data();
  for (const VertexId id : graph.comm.gather_all(graph.owned_ids())) {
    rows.at(id).assign(next, next + width);
    next += width;
  }
  return rows;
}

std::vector<double> Scene::whole(const Buffer<double>& by_owned_vertex) const {
  std::vector<double> values;
  for (const auto& row : whole({by_owned_vertex.begin(), by_owned_vertex.end()}, 1)) values.push_back(row[0]);
  return values;
}

Dense Scene::adjacency() const {
  const std::size_t size = graph.counts.vertices;
  const Adjacency& rows = *graph.adjacency;
  std::vector<double> values(graph.owned() * size);
  for (LocalId vertex = 0; vertex < graph.owned(); ++vertex) {
    for (std::uint64_t entry = rows.offsets[vertex]; entry < rows.offsets[vertex + 1]; ++entry)
      values[vertex * size + graph.ids[rows.columns[entry]]] = rows.weight(entry);
  }
  return whole(values, size);
}

Dense Scene::reproduce(const std::string& method) { return whole(nodes::find_reproducer(method)(problem())); }

std::vector<double> Scene::scores(const std::string& detector, const std::string& method) {
  if (method == "none") return whole(nodes::find_detector(detector)(problem(), nullptr));
  const nodes::Matrix reproduction = nodes::find_reproducer(method)(problem());
  return whole(nodes::find_detector(detector)(problem(), &reproduction));
}

GeneratorOptions thanksgiving(unsigned scale, const ThanksgivingOptions& shape) {
  GeneratorOptions options;
  options.family = GraphFamily::thanksgiving;
  options.scale = scale;
  options.thanksgiving = shape;
  return options;
}

Scene scene_of(const GeneratorOptions& options, const Communicator& comm) {
  return {build_graph(comm, generate_graph(comm, options).edges, options.kind),
          [&](const Graph&) { return thanksgiving_features(comm, options); }};
}

Scene mixed_scene(VertexId vertices, const Communicator& comm) {
  EdgeList edges = deal(random_rows(vertices - 1, 3 * vertices, 7), true, comm);
  for (VertexId vertex = 0; vertex < vertices; ++vertex) edges.declared.push_back(vertex);
  const auto noise = [](VertexId id) {
    RandomStream random = RandomKey(3, "test").stream(id);
    return normal_draw(random);
  };
  return {build_graph(comm, std::move(edges)), [&](const Graph& graph) -> VertexAttributes {
            return TableOf(graph)
                .texts("kind", [](VertexId id) { return std::string(1, "abc"[id % 3]); })
                .numbers("size", [&](VertexId id) { return static_cast<double>(id % 3) + noise(id); })
                .numbers("age", [&](VertexId id) { return id % 7 == 0 ? NAN : noise(id) + noise(~id); });
          }};
}

double auc(const std::vector<double>& scores, const std::function<bool(VertexId)>& is_anomaly) {
  std::vector<double> groups[2];
  for (VertexId vertex = 0; vertex < scores.size(); ++vertex)
    groups[is_anomaly(vertex) ? 1 : 0].push_back(scores[vertex]);
  double wins = 0;
  for (const double anomaly : groups[1]) {
    for (const double normal : groups[0]) wins += anomaly > normal ? 1 : anomaly == normal ? 0.5 : 0;
  }
  return wins / static_cast<double>(groups[0].size() * groups[1].size());
}

void expect_gradient(std::vector<double>& parameters, const std::vector<double>& gradient,
                     const std::function<double()>& loss, std::size_t stride) {
  constexpr double kStep = 1e-6;
  ASSERT_EQ(parameters.size(), gradient.size());
  double size = 0;
  for (std::size_t place = 0; place < parameters.size(); place += stride) {
    const double value = parameters[place];
    parameters[place] = value + kStep;
    const double above = loss();
    parameters[place] = value - kStep;
    const double below = loss();
    parameters[place] = value;
    EXPECT_NEAR(gradient[place], (above - below) / (2 * kStep), 1e-8 + 1e-6 * std::abs(gradient[place]))
        << place;
    size += std::abs(gradient[place]);
  }
  EXPECT_GT(size, 1e-3);
}

}  // namespace residua::test

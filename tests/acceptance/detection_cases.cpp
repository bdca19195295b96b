#include "acceptance/detection_cases.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <cstdlib>
#include <random>

#include "core/error.hpp"
#include "io/read_graph.hpp"
#include "model/attribute_table.hpp"
#include "model/models.hpp"

namespace residua::test {
namespace {

using Draw = decltype(DetectionCase::draw);
using Plants = std::vector<Plant>;
using Cases = std::vector<DetectionCase>;

constexpr double kAlarms = 15.0 / 200;

GeneratorOptions family(const std::string& name, unsigned scale = 10, double degree = 10) {
  GeneratorOptions options;
  options.scale = scale;
  options.degree = degree;
  if (name == "graph500") options.abc = {0.57, 0.19, 0.19};
  if (name == "chung-lu") options.family = GraphFamily::chung_lu;
  if (name == "er") options.family = GraphFamily::erdos_renyi;
  if (name == "sbm") options.family = GraphFamily::block_model;
  return options;
}

Draw from(GeneratorOptions options, const Plants& plants = {}) {
  options.plants = plants;
  return [options](const Communicator& comm, std::uint64_t seed) {
    GeneratorOptions seeded = options;
    seeded.seed = seed;
    return generated(comm, seeded);
  };
}

Draw changed(const Draw& draw, const std::function<void(Trial&, std::uint64_t)>& change) {
  return [=](const Communicator& comm, std::uint64_t seed) {
    Trial trial = draw(comm, seed);
    change(trial, seed);
    return trial;
  };
}

Draw from_file(const std::string& file, const Plant& plant, GraphKind kind = GraphKind::undirected) {
  return [=](const Communicator& comm, std::uint64_t seed) {
    const char* folder = std::getenv("RESIDUA_DATA");  // NOLINT(concurrency-mt-unsafe)
    if (folder == nullptr) throw InputError("RESIDUA_DATA is not set");
    Trial trial{read_graph(comm, {fmt::format("{}/{}", folder, file)}).edges, kind};
    trial.planted = plant_sets(comm, trial.edges, {plant}, seed, kind);
    return trial;
  };
}

double lognormal(RandomStream& random, double sigma) {
  return std::lognormal_distribution<double>(0, sigma)(random);
}

Draw with_pareto_weights(const Draw& draw) {
  return changed(draw, [](Trial& trial, std::uint64_t seed) {
    set_weights(trial.edges, seed, [](VertexId /*source*/, VertexId /*target*/, RandomStream& random) {
      return 1 / (1 - random.uniform());
    });
  });
}

/// Some vertices are heavy in all their edges.
Draw with_gravity_weights(const Draw& draw) {
  return changed(draw, [](Trial& trial, std::uint64_t seed) {
    const RandomKey key(seed, "vertex mass");
    set_weights(trial.edges, seed, [&](VertexId source, VertexId target, RandomStream& random) {
      RandomStream first = key.stream(source);
      RandomStream second = key.stream(target);
      return lognormal(first, 1.5) * lognormal(second, 1.5) * lognormal(random, 0.3);
    });
  });
}

/// Weights rise as a power of the degrees that the ends of a Chung-Lu edge are drawn with.
Draw with_weights_by_degree(const Draw& draw, double power) {
  return changed(draw, [=](Trial& trial, std::uint64_t seed) {
    set_weights(trial.edges, seed, [&](VertexId source, VertexId target, RandomStream& random) {
      return std::pow((source + 1) * (target + 1), -2 * power / 3) * lognormal(random, 0.5);
    });
  });
}

/// Judged by a GLM whose covariate is the log degree that a Chung-Lu vertex is drawn with, plus noise.
Draw under_glm(const Draw& draw, double noise, DegreeOffset offset) {
  return changed(draw, [=](Trial& trial, std::uint64_t seed) {
    trial.fit = [=](const Graph& graph) {
      const auto covariate = [&](VertexId id) {
        RandomStream random = RandomKey(seed, "covariate").stream(id);
        return std::log(lognormal(random, noise)) - std::log(id + 1) * 2 / 3;
      };
      return fit_model(graph, AttributeTable(graph.comm, 1024).numbers("x", covariate).table,
                       {"glm", "", {"x"}, offset})
          .expectation;
    };
  });
}

/// Multiplies the weights of the edges that `size` vertices already have among them.
Draw with_heavy_set(const Draw& draw, VertexId size, double factor) {
  return changed(draw, [=](Trial& trial, std::uint64_t seed) {
    trial.planted.assign(1, {});
    for (VertexId member = 0; member < size; ++member) trial.planted[0].members.push_back(member);
    set_weights(trial.edges, seed, [&](VertexId source, VertexId target, RandomStream& random) {
      return lognormal(random, 1) * (std::max(source, target) < size ? factor : 1);
    });
  });
}

/// Rows drawn one by one between Chung-Lu vertices, whose repeats add up: hubs have heavy edges by right.
Draw counted_rows(VertexId vertices, double exponent, std::uint64_t rows_per_vertex, double sigma) {
  return [=](const Communicator& comm, std::uint64_t seed) {
    std::vector<double> shares;
    for (VertexId id = 1; id <= vertices; ++id) shares.push_back(std::pow(id, -1 / (exponent - 1)));
    std::discrete_distribution<VertexId> end(shares.begin(), shares.end());
    RandomStream random = RandomKey(seed, "counted rows").stream(0);
    Trial trial;
    trial.edges.weighted = true;
    for (std::uint64_t row = 0; comm.is_root() && row < vertices * rows_per_vertex; ++row) {
      trial.edges.source.push_back(end(random));
      trial.edges.target.push_back(end(random));
      trial.edges.weight.push_back(sigma > 0 ? lognormal(random, sigma) : 1);
    }
    return trial;
  };
}

/// Overlapping circles of friends, dense and of many sizes.
Draw friendships(const Plant& plant) {
  return [=](const Communicator& comm, std::uint64_t seed) {
    constexpr VertexId kPeople = 4000;
    Trial trial;
    RandomStream random = RandomKey(seed, "circles").stream(0);
    for (VertexId first = 0; comm.is_root() && first < kPeople;) {
      const auto size = static_cast<VertexId>(10 * std::pow(25, random.uniform()));
      const double density = 0.3 + 0.7 * random.uniform();
      std::vector<double> keenness(size);
      for (double& value : keenness) value = std::sqrt(random.uniform());
      for (VertexId high = 0; high < size; ++high) {
        for (VertexId low = 0; low <= high; ++low) {
          if (low < high && random.uniform() > density * keenness[low] * keenness[high]) continue;
          trial.edges.source.push_back(first + high);
          trial.edges.target.push_back(low < high ? first + low : random.below(kPeople));
        }
      }
      first += size - size / 5;
    }
    trial.planted = plant_sets(comm, trial.edges, {plant}, seed);
    return trial;
  };
}

void add_small_sets(Cases& cases) {
  cases.push_back({"small/rmat/none", 100, from(family("rmat")), 0.05});
  for (const std::uint64_t size : {6U, 7U, 8U, 10U, 12U}) {
    cases.push_back({fmt::format("small/rmat/{}", size), 100, from(family("rmat"), {{size}}),
                     size < 8 ? 0.7 : 0.95, 1, size < 8 ? 0 : 0.95});
  }
  for (const char* name : {"graph500", "chung-lu", "er"}) {
    cases.push_back({fmt::format("small/{}/none", name), 100, from(family(name)), 0.05});
    cases.push_back({fmt::format("small/{}/8", name), 100, from(family(name), {{8}}), 0.95, 1, 0.95});
  }
}

void add_kinds(Cases& cases) {
  const auto add =
      [&](
          const std::string& name, const GeneratorOptions& options,
          const std::function<Draw(const Draw&)>& adapt = [](const Draw& draw) { return draw; }) {
        cases.push_back({fmt::format("kind/{}/none", name), 200, adapt(from(options)), kAlarms});
        cases.push_back({fmt::format("kind/{}/12", name), 200, adapt(from(options, {{12}})), 0.9, 1});
      };
  GeneratorOptions options = family("rmat");
  add("undirected", options);
  add("pareto-weights", options, with_pareto_weights);
  add("gravity-weights", family("chung-lu"), with_gravity_weights);
  options.weighted = true;
  add("weighted", options);
  for (const char* name : {"rmat", "chung-lu"}) {
    options = family(name);
    options.kind = GraphKind::directed;
    add(fmt::format("directed-{}", name), options);
    options.kind = GraphKind::bipartite;
    add(fmt::format("bipartite-{}", name), options);
  }
  options = family("sbm");
  for (const std::uint32_t categories : {3U, 16U, 100U}) {
    options.categories = categories;
    add(fmt::format("categories-{}", categories), options);
  }
  add("uniform-model", family("er"), [](const Draw& draw) {
    return changed(draw, [](Trial& trial, std::uint64_t /*seed*/) { trial.fit = fit_uniform_model; });
  });
  options.categories = 3;
  options.snapshots = 8;
  options.profile = {0.2, 0.4, 0.6, 0.8, 1, 0.75, 0.5, 0.25};
  cases.push_back({"kind/summed-snapshots/none", 100, from(options), kAlarms});
  cases.push_back({"kind/summed-snapshots/15-at-30%", 100, from(options, {{15, 0.3}}), 0.9, 1, 0.85});
}

void add_glm(Cases& cases) {
  for (const char* name : {"chung-lu", "rmat", "er"}) {
    for (const double noise : {0.05, 0.2, 2.0}) {
      if (noise < 1 && std::string(name) != "chung-lu") continue;
      const auto draw = [&](const Plants& plants) {
        return under_glm(from(family(name), plants), noise, DegreeOffset::if_needed);
      };
      cases.push_back({fmt::format("glm/{}/noise-{}/none", name, noise), 100, draw({}), kAlarms});
      cases.push_back({fmt::format("glm/{}/noise-{}/12", name, noise), 100, draw({{12}}), 0.9, 1});
    }
  }
}

/// Low ids are the hubs of Chung-Lu graphs.
void add_weights_alone(Cases& cases) {
  const auto add = [&](const std::string& name, const GeneratorOptions& options, VertexId size, double factor,
                       int trials = 100) {
    cases.push_back({name, trials, with_heavy_set(from(options), size, factor), 0.9, 1});
  };
  add("only-weights/12", family("er", 8, 100), 12, 100);
  add("only-weights/30", family("er", 9, 64), 30, 100);
  add("faint-weights/12-times-20", family("er", 8, 100), 12, 20);
  add("faint-weights/30-times-20", family("er", 9, 64), 30, 20);
  add("faint-weights/12-sparser", family("er", 8, 64), 12, 100);
  add("faint-weights/30-sparser", family("er", 10, 64), 30, 100);
  for (const VertexId size : {12U, 30U}) {
    add(fmt::format("only-weights/{}-hubs", size), family("chung-lu"), size, 100);
    add(fmt::format("only-weights/{}-hubs-degree-32", size), family("chung-lu", 10, 32), size, 100, 40);
    add(fmt::format("only-weights/{}-hubs-2^14", size), family("chung-lu", 14), size, 100, 20);
    add(fmt::format("faint-weights/{}-hubs-times-20", size), family("chung-lu"), size, 20);
  }
}

/// Hubs have heavy edges by right.
void add_heavy_hubs(Cases& cases) {
  const auto add = [&](const std::string& name, const Draw& draw, int trials = 40) {
    cases.push_back({"heavy-hubs/" + name, trials, draw, kAlarms});
  };
  for (const double exponent : {2.1, 2.5}) {
    for (const std::uint64_t rows : {5U, 50U}) {
      for (const double sigma : {0.0, 1.0, 2.5})
        add(fmt::format("{}/{}-rows/sigma-{}", exponent, rows, sigma),
            counted_rows(1024, exponent, rows, sigma));
    }
  }
  add("2^14", counted_rows(1 << 14, 2.5, 10, 0), 14);
  for (const GraphKind kind : {GraphKind::directed, GraphKind::bipartite}) {
    add(std::string(name_of(kind)),
        changed(counted_rows(1024, 2.3, 20, 0),
                [=](Trial& trial, std::uint64_t /*seed*/) { trial.kind = kind; }));
  }
  for (const double power : {0.5, 1.0, 2.0})
    add(fmt::format("degree-to-the-{}", power), with_weights_by_degree(from(family("chung-lu")), power));
}

void add_larger_nulls(Cases& cases) {
  for (const char* name : {"rmat", "graph500", "chung-lu"}) {
    cases.push_back({fmt::format("null/{}/2^10-degree-32", name), 100, from(family(name, 10, 32)), kAlarms});
    cases.push_back({fmt::format("null/{}/2^13", name), 40, from(family(name, 13)), kAlarms});
    cases.push_back({fmt::format("null/{}/2^13-degree-32", name), 40, from(family(name, 13, 32)), kAlarms});
    cases.push_back({fmt::format("null/{}/2^16", name), 14, from(family(name, 16)), kAlarms});
  }
  GeneratorOptions options = family("rmat", 14, 16);
  options.kind = GraphKind::directed;
  cases.push_back({"null/rmat/2^14-directed", 14, from(options), kAlarms});
  options.kind = GraphKind::bipartite;
  cases.push_back({"null/rmat/2^14-bipartite", 14, from(options), kAlarms});
  cases.push_back(
      {"null/rmat/2^14-pareto-weights", 14, with_pareto_weights(from(family("rmat", 14))), kAlarms});
  cases.push_back(
      {"null/er/2^14-gravity-weights", 14, with_gravity_weights(from(family("er", 14))), kAlarms});
  cases.push_back({"null/er/dense", 40, from(family("er", 8, 128)), kAlarms});
  cases.push_back(
      {"null/er/dense-gravity-weights", 40, with_gravity_weights(from(family("er", 8, 200))), kAlarms});
  cases.push_back({"null/er/degree-3", 100, from(family("er", 10, 3)), kAlarms});
  options = family("sbm", 15);
  options.categories = 2000;
  cases.push_back({"null/sbm/2000-categories", 14, from(options), kAlarms});
}

void add_hard_shapes(Cases& cases) {
  for (const char* name : {"rmat", "chung-lu"}) {
    const auto add = [&](const std::string& shape, unsigned scale, const Plants& plants, double share = 0.8) {
      cases.push_back(
          {fmt::format("shape/{}/{}", name, shape), 10, from(family(name, scale), plants), share});
    };
    add("200-at-20%", 13, {{200, 0.2}});
    add("400-at-10%", 13, {{400, 0.1}});
    add("30-at-20%", 13, {{30, 0.2}});
    add("10-by-10", 13, {{10, 1, 10}});
    add("12-among-hubs", 13, {{12, 0.85, 0, 0.05}});
    add("12-among-hubs-2^18", 18, {{12, 0.85, 0, 0.05}});
    add("100-cliques", 18, Plants(100, {10, 1}), 0.9);
  }
  cases.push_back({"shape/friendships/20", 10, friendships({20}), 0.8});
}

void add_large_graphs(Cases& cases) {
  for (const char* name : {"rmat", "graph500", "chung-lu"}) {
    for (const auto& [scale, trials] : {std::pair(18U, 4), std::pair(20U, 2)}) {
      cases.push_back({fmt::format("large/{}/2^{}", name, scale), trials,
                       from(family(name, scale), {{6}, {7}, {8}, {10}, {12}, {30, 0.2}}), 0.8});
    }
    cases.push_back({fmt::format("huge/{}/2^22", name), 1, from(family(name, 22), {{10}}), 1, 1});
  }
}

void add_real_graphs(Cases& cases) {
  for (const char* name : {"email-Enron", "soc-Epinions1"}) {
    cases.push_back(
        {fmt::format("real/{}/30", name), 10, from_file(fmt::format("{}/edges.tsv.gz", name), {30}), 1, 3});
  }
  for (const char* name : {"as-22july06", "ca-HepTh", "email-Eu-core", "polblogs"}) {
    cases.push_back(
        {fmt::format("real/{}/12", name), 10, from_file(fmt::format("{}/edges.tsv", name), {12}), 0.8});
  }
  cases.push_back({"real/citeulike/20-by-20", 10,
                   from_file("citeulike_bipartite/edges.tsv.gz", {20, 0.6, 20}, GraphKind::bipartite), 0.8,
                   3});
}

}  // namespace

std::vector<DetectionCase> detection_cases() {
  Cases cases;
  for (const auto add : {add_small_sets, add_kinds, add_glm, add_weights_alone, add_heavy_hubs,
                         add_larger_nulls, add_hard_shapes, add_large_graphs, add_real_graphs}) {
    add(cases);
  }
  return cases;
}

}  // namespace residua::test

#include <algorithm>
#include <cmath>
#include <functional>
#include <map>
#include <numeric>

#include "links/dense_scores.hpp"

// NOLINTNEXTLINE(readability-identifier-naming)
extern "C" void dsyev_(const char* job, const char* triangle, const int* size, double* matrix,
                       const int* stride, double* values, double* work, const int* work_size, int* status,
                       std::size_t job_length, std::size_t triangle_length);

namespace residua::links {
namespace {

using Index = std::size_t;
using Path = std::vector<Index>;

Matrix tabulate(Index size, const std::function<double(Index, Index)>& entry) {
  Matrix matrix = filled(size);
  for (Index x = 0; x < size; ++x) {
    for (Index y = 0; y < size; ++y) matrix[x][y] = entry(x, y);
  }
  return matrix;
}

double sum_of(Index size, const std::function<double(Index)>& term) {
  double sum = 0;
  for (Index index = 0; index < size; ++index) sum += term(index);
  return sum;
}

Matrix times(const Matrix& a, const Matrix& b) {
  return tabulate(a.size(), [&](Index x, Index y) {
    return sum_of(a.size(), [&](Index z) { return a[x][z] * b[z][y]; });
  });
}

Matrix transposed(const Matrix& a) {
  return tabulate(a.size(), [&](Index x, Index y) { return a[y][x]; });
}
double row_sum(const Matrix& a, Index x) { return std::accumulate(a[x].begin(), a[x].end(), 0.0); }
double ratio(double above, double below) { return below == 0 ? 0 : above / below; }

/// The steps of a random walk.
Matrix stochastic(const Matrix& w) {
  return tabulate(w.size(), [&](Index x, Index y) { return ratio(w[x][y], row_sum(w, x)); });
}

/// The inverse of I - factor a, by Gauss-Jordan elimination. These matrices need no pivoting.
Matrix resolvent(const Matrix& a, double factor) {
  Matrix left = tabulate(a.size(), [&](Index x, Index y) { return (x == y ? 1 : 0) - factor * a[x][y]; });
  Matrix right = tabulate(a.size(), std::equal_to<>());
  for (Index pivot = 0; pivot < a.size(); ++pivot) {
    for (Index row = 0; row < a.size(); ++row) {
      const double multiple =
          row == pivot ? 1 - 1 / left[pivot][pivot] : left[row][pivot] / left[pivot][pivot];
      for (Index column = 0; column < a.size(); ++column) {
        left[row][column] -= multiple * left[pivot][column];
        right[row][column] -= multiple * right[pivot][column];
      }
    }
  }
  return right;
}

/// By Floyd and Warshall.
Matrix distances(const Matrix& w) {
  Matrix d = tabulate(w.size(), [&](Index x, Index y) { return x == y ? 0 : w[x][y] > 0 ? 1 : kInfinity; });
  for (Index z = 0; z < w.size(); ++z)
    d = tabulate(w.size(), [&](Index x, Index y) { return std::min(d[x][y], d[x][z] + d[z][y]); });
  return d;
}

/// What each definition starts from.
struct Given {
  const SmallNetwork& graph;
  const Matrix& w;
  const ScoreOptions& options;
  Index n = w.size();
  Matrix back = transposed(w);
  bool directed = graph.kind == GraphKind::directed;

  [[nodiscard]] double strength(Index z) const { return row_sum(w, z) + (directed ? row_sum(back, z) : 0); }
  [[nodiscard]] double degree(Index z) const {
    return sum_of(n, [&](Index y) { return (w[z][y] > 0 ? 1 : 0) + (directed && w[y][z] > 0 ? 1 : 0); });
  }
};

Matrix shared_neighbours(const Given& g, const std::function<double(Index)>& divisor) {
  return times(g.w,
               tabulate(g.n, [&](Index z, Index y) { return g.degree(z) < 2 ? 0 : g.w[z][y] / divisor(z); }));
}

Matrix jaccard(const Given& g) {
  return tabulate(g.n, [&](Index x, Index y) {
    return ratio(sum_of(g.n, [&](Index z) { return std::min(g.w[x][z], g.w[z][y]); }),
                 sum_of(g.n, [&](Index z) { return std::max(g.w[x][z], g.w[z][y]); }));
  });
}

/// first + first later + first later^2 + ...
Matrix walk_series(const Matrix& first, const Matrix& later, Index length) {
  if (length == 0) return times(first, resolvent(later, 1));
  Matrix sum = first;
  Matrix power = first;
  for (Index step = 1; step < length; ++step) {
    power = times(power, later);
    sum = tabulate(sum.size(), [&](Index x, Index y) { return sum[x][y] + power[x][y]; });
  }
  return sum;
}

Matrix katz(const Given& g) {
  const Matrix step = tabulate(g.n, [&](Index x, Index y) { return g.options.beta * g.w[x][y]; });
  return walk_series(step, step, g.options.length.value_or(4));
}

Matrix local_walk(const Given& g) {
  return walk_series(g.w, tabulate(g.n, [&](Index z, Index y) { return ratio(g.w[z][y], g.strength(z)); }),
                     g.options.length.value_or(4));
}

/// H(y, y) = 0, and H(x, y) is 1 more than its mean over the neighbours of x.
Matrix trip(const Given& g, bool normed, bool returns) {
  const Matrix d = distances(g.w);
  const Matrix p = stochastic(g.w);
  Matrix h = filled(g.n);
  for (Index y = 0; y < g.n; ++y) {
    const auto goes_on = [&](Index x) { return x != y && std::isfinite(d[x][y]); };
    const Matrix visits =
        resolvent(tabulate(g.n, [&](Index x, Index z) { return goes_on(x) && goes_on(z) ? p[x][z] : 0; }), 1);
    const double volume = sum_of(g.n, [&](Index z) { return std::isfinite(d[z][y]) ? g.strength(z) : 0; });
    for (Index x = 0; x < g.n; ++x)
      h[x][y] = goes_on(x) ? row_sum(visits, x) * (normed ? g.strength(y) / volume : 1) : kInfinity;
  }
  return tabulate(g.n, [&](Index x, Index y) { return -h[x][y] - (returns ? h[y][x] : 0); });
}

/// A walk with nowhere to go returns to its root.
Matrix pagerank(const Given& g) {
  const Matrix p = stochastic(g.w);
  Matrix r = filled(g.n);
  for (Index root = 0; root < g.n; ++root) {
    const Matrix steps =
        tabulate(g.n, [&](Index x, Index y) { return row_sum(p, x) == 0 && y == root ? 1 : p[x][y]; });
    r[root] = resolvent(steps, 1 - g.options.restart)[root];
  }
  return tabulate(
      g.n, [&](Index x, Index y) { return g.options.restart * (r[x][y] + (g.directed ? 0 : r[y][x])); });
}

Matrix simrank(const Given& g) {
  const Matrix p = stochastic(g.back);
  Matrix s = tabulate(g.n, std::equal_to<>());
  for (Index iteration = 0; iteration < g.options.length.value_or(10); ++iteration) {
    const Matrix next = times(times(p, s), transposed(p));
    s = tabulate(g.n, [&](Index x, Index y) { return x == y ? 1 : g.options.gamma * next[x][y]; });
  }
  return s;
}

double current(const Given& g, Index source, Index target, bool best_path) {
  Matrix c = filled(g.n);
  for (const Path& path : short_paths(g.w, source, target)) {
    for (Index step = 1; step < path.size(); ++step) {
      c[path[step]][path[step - 1]] = c[path[step - 1]][path[step]] = g.w[path[step]][path[step - 1]];
    }
  }
  Matrix p = stochastic(c);
  p[source] = p[target] = std::vector<double>(g.n);
  const std::vector<double> volts = transposed(resolvent(p, 0.5))[source];
  const auto flow = [&](Index from, Index to) {
    return std::max(0.0, c[from][to] * (volts[from] - volts[to]));
  };
  if (!best_path) return sum_of(g.n, [&](Index z) { return flow(z, target); });
  const std::function<double(Index)> best_from = [&](Index from) {
    const double outflow =
        row_sum(c, from) * volts[from] + sum_of(g.n, [&](Index to) { return flow(from, to); });
    double best = from == target ? 1 : 0;
    for (Index to = 0; to < g.n; ++to) {
      if (flow(from, to) > 0)
        best = std::max(best, flow(from, to) / (from == source ? 1 : outflow) * best_from(to));
    }
    return best;
  };
  return best_from(source);
}

/// A directed graph's singular vectors are the eigenvectors of [0 W; W' 0].
Matrix low_rank(const Given& g, const std::function<double(double)>& worth) {
  const Index shift = g.directed ? g.n : 0;
  const Index size = g.n + shift;
  std::vector<double> vectors(size * size);
  for (Index x = 0; x < g.n; ++x) {
    for (Index y = 0; y < g.n; ++y)
      vectors[x * size + y + shift] = vectors[(y + shift) * size + x] = g.w[x][y];
  }
  std::vector<double> values(size);
  std::vector<double> work(64 * size);
  const int rows = narrow<int>(size);
  const int work_size = 64 * rows;
  int status = 0;
  dsyev_("V", "U", &rows, vectors.data(), &rows, values.data(), work.data(), &work_size, &status, 1, 1);
  std::vector<double> sizes(size);
  std::transform(values.begin(), values.end(), sizes.begin(), [](double value) { return std::abs(value); });
  std::sort(sizes.rbegin(), sizes.rend());
  const double cut = sizes[(g.graph.kind == GraphKind::undirected ? 1 : 2) * g.options.rank - 1] - 1e-9;
  return tabulate(g.n, [&](Index x, Index y) {
    const double sum = sum_of(size, [&](Index k) {
      return std::abs(values[k]) < cut
                 ? 0
                 : worth(values[k]) * vectors[k * size + x] * vectors[k * size + y + shift];
    });
    return std::abs(sum) < 1e-12 ? 0 : sum;
  });
}

Matrix recency(const Given& g) {
  Matrix fresh = filled(g.n);
  for (const SmallNetwork::Row& row : g.graph.rows) {
    if (g.w[row.from][row.to] == 0) continue;
    fresh[row.from][row.to] = std::max(fresh[row.from][row.to], 1 / (row.age + 1));
    if (!g.directed) fresh[row.to][row.from] = fresh[row.from][row.to];
  }
  const Matrix back = transposed(fresh);
  return tabulate(g.n, [&](Index x, Index y) {
    return *std::max_element(fresh[x].begin(), fresh[x].end()) *
           *std::max_element(back[y].begin(), back[y].end());
  });
}

const std::map<std::string, Matrix (*)(const Given&)> kDefinitions = {
    {"local-walk", local_walk},
    {"shortest-path",
     [](const Given& g) {
       return tabulate(g.n, [d = distances(g.w)](Index x, Index y) { return -d[x][y]; });
     }},
    {"common-neighbors", [](const Given& g) { return times(g.w, g.w); }},
    {"jaccard", jaccard},
    {"adamic-adar",
     [](const Given& g) { return shared_neighbours(g, [&](Index z) { return std::log(g.degree(z)); }); }},
    {"resource-allocation",
     [](const Given& g) { return shared_neighbours(g, [&](Index z) { return g.strength(z); }); }},
    {"preferential-attachment",
     [](const Given& g) {
       return tabulate(g.n, [&](Index x, Index y) { return row_sum(g.w, x) * row_sum(g.back, y); });
     }},
    {"katz", katz},
    {"hitting-time", [](const Given& g) { return trip(g, false, false); }},
    {"normed-hitting-time", [](const Given& g) { return trip(g, true, false); }},
    {"commute-time", [](const Given& g) { return trip(g, false, true); }},
    {"normed-commute-time", [](const Given& g) { return trip(g, true, true); }},
    {"rooted-pagerank", pagerank},
    {"simrank", simrank},
    {"delivered-current",
     [](const Given& g) {
       return tabulate(g.n, [&](Index x, Index y) { return x == y ? 0 : current(g, x, y, false); });
     }},
    {"best-path-current",
     [](const Given& g) {
       return tabulate(g.n, [&](Index x, Index y) { return x == y ? 0 : current(g, x, y, true); });
     }},
    {"low-rank", [](const Given& g) { return low_rank(g, [](double value) { return value; }); }},
    {"low-rank-inner-product",
     [](const Given& g) { return low_rank(g, [](double value) { return value * value; }); }},
    {"low-rank-katz",
     [](const Given& g) {
       return low_rank(g, [&](double value) { return 1 / (1 - g.options.beta * value) - 1; });
     }},
    {"recency", recency}};

}  // namespace

std::vector<Path> short_paths(const Matrix& weights, Index from, Index to) {
  std::vector<Path> paths;
  for (std::vector<Path> open = {{from}}; !open.empty();) {
    const Path path = std::move(open.back());
    open.pop_back();
    for (Index next = 0; next < weights.size(); ++next) {
      if (weights[path.back()][next] == 0 || std::count(path.begin(), path.end(), next) > 0) continue;
      if (path.size() == (next == to ? 1 : 4)) continue;
      (next == to ? paths : open).emplace_back(path).push_back(next);
    }
  }
  return paths;
}

Matrix dense_method(const SmallNetwork& graph, const Matrix& weights, const ScoreOptions& options) {
  return kDefinitions.at(options.method)({graph, weights, options});
}

}  // namespace residua::links

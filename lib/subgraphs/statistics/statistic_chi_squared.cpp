#include "subgraphs/statistics/statistic_chi_squared.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <complex>
#include <utility>

namespace residua {
namespace {

constexpr std::size_t kRotations = 32;
constexpr std::size_t kSectors = 4 * kRotations;
constexpr int kMostRounds = 100;

/// Below this a point is in a component that the eigenvectors leave out, and its angle is rounding.
constexpr double kLeastRadius = 1e-10;

using Point = std::complex<double>;

struct Plot {
  Buffer<VertexId> ids;
  std::vector<Point> points;
};

Plot plot_of(const Spectrum& spectrum) {
  const Buffer<double> first = spectrum.vector(0);
  const Buffer<double> second = spectrum.vector(1);
  Plot plot;
  for (LocalId vertex = 0; vertex < spectrum.graph.owned(); ++vertex) {
    const Point point(first[vertex], second[vertex]);
    if (spectrum.graph.degree(vertex) == 0 || std::norm(point) < kLeastRadius * kLeastRadius) continue;
    plot.ids.push_back(spectrum.graph.ids[vertex]);
    plot.points.push_back(point);
  }
  return plot;
}

/// Collective. A rotation's quadrants are runs of sectors, so one histogram of angles serves them all.
double largest_chi_squared(const Communicator& comm, const Plot& plot) {
  std::array<double, kSectors> sectors{};
  for (const Point& point : plot.points) {
    sectors[static_cast<std::size_t>((std::arg(point) / (2 * M_PI) + 1) * kSectors) % kSectors] += 1;
  }
  comm.sum_each(sectors);
  double largest = 0;
  for (std::size_t rotation = 0; rotation < kRotations; ++rotation) {
    std::array<double, 4> quadrants{};
    for (std::size_t sector = 0; sector < kSectors; ++sector) {
      quadrants[sector / kRotations] += sectors[(sector + rotation) % kSectors];
    }
    const auto [a, b, d, c] = quadrants;
    const double margins = (a + b) * (c + d) * (a + c) * (b + d);
    if (margins > 0) largest = std::max(largest, (a + b + c + d) * std::pow(a * d - b * c, 2) / margins);
  }
  return largest;
}

/// Collective. The point farthest out, either way, along a direction.
Point farthest_along(const Communicator& comm, const Plot& plot, Point direction) {
  const auto farthest = [&](const std::vector<Point>& points) {
    const auto nearer = [&](const Point& a, const Point& b) {
      return std::abs((a * std::conj(direction)).real()) < std::abs((b * std::conj(direction)).real());
    };
    return points.empty() ? Point() : *std::max_element(points.begin(), points.end(), nearer);
  };
  return farthest(comm.gather_all(std::array{farthest(plot.points)}));
}

struct TwoMeans {
  std::array<Point, 2> centres;
  std::array<double, 2> sizes{};

  /// Positive for a point that is nearer the second centre.
  [[nodiscard]] double lean(Point point) const {
    return std::norm(point - centres[0]) - std::norm(point - centres[1]);
  }

  /// The sum of squares that the centres explain.
  [[nodiscard]] double explained() const {
    return sizes[0] * std::norm(centres[0]) + sizes[1] * std::norm(centres[1]);
  }
};

/// Collective. Lloyd's iteration, from the origin and one point.
TwoMeans two_means(const Communicator& comm, const Plot& plot, Point start) {
  TwoMeans clusters{{Point(), start}};
  for (int round = 0; round < kMostRounds; ++round) {
    std::array<double, 6> sums{};
    for (const Point& point : plot.points) {
      double* cluster = &sums[clusters.lean(point) > 0 ? 3 : 0];
      cluster[0] += 1;
      cluster[1] += point.real();
      cluster[2] += point.imag();
    }
    comm.sum_each(sums);
    if (sums[0] == 0 || sums[3] == 0) return {};
    const std::array moved = {Point(sums[1], sums[2]) / sums[0], Point(sums[4], sums[5]) / sums[3]};
    clusters.sizes = {sums[0], sums[3]};
    if (std::exchange(clusters.centres, moved) == moved) break;
  }
  return clusters;
}

/// Collective. Of the better clustering from a start on either axis. A cluster of more than `most` keeps
/// those farthest from the other.
std::vector<VertexId> smaller_cluster(const Communicator& comm, const Plot& plot, std::size_t most) {
  const TwoMeans first = two_means(comm, plot, farthest_along(comm, plot, {1, 0}));
  const TwoMeans second = two_means(comm, plot, farthest_along(comm, plot, {0, 1}));
  const TwoMeans& clusters = second.explained() > first.explained() ? second : first;
  const double side = clusters.sizes[1] <= clusters.sizes[0] ? 1 : -1;
  std::vector<VertexValue> mine;
  for (std::size_t item = 0; item < plot.ids.size(); ++item) {
    const double margin = side * clusters.lean(plot.points[item]);
    if (margin > 0) mine.push_back({plot.ids[item], margin});
  }
  return ascending_ids(largest_of_all(comm, std::move(mine), most));
}

}  // namespace

Measurement measure_chi_squared(const Spectrum& spectrum) {
  const Communicator& comm = spectrum.graph.comm;
  const Plot plot = plot_of(spectrum);
  Measurement result{{largest_chi_squared(comm, plot)}, {{}}};
  if (spectrum.options.name_vertices) result.sets[0] = smaller_cluster(comm, plot, spectrum.options.max_size);
  return result;
}

}  // namespace residua

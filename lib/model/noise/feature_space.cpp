#include "model/noise/feature_space.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <numeric>
#include <tuple>

#include "core/homes.hpp"
#include "graph/edges.hpp"

namespace residua {
namespace {

using Place = std::array<double, 3>;

struct Point {
  Place place;
  VertexId id;
};

Point point_of(const Graph& graph, RandomKey key, VertexId id) {
  RandomStream random = key.stream(identity_of(graph, id));
  return {{random.uniform(), random.uniform(), random.uniform()}, id};
}

/// Which of `parts` equal parts of [0, 1) holds a coordinate, or is nearest to it.
std::size_t part_of(double coordinate, std::size_t parts) {
  const auto count = static_cast<double>(parts);
  return static_cast<std::size_t>(std::clamp(coordinate * count, 0.0, count - 1));
}

/// Collective. The vertices in this rank's slab of the cube, or within `radius` of it.
Buffer<VertexId> gather_slab(const Graph& graph, RandomKey key, double radius) {
  const auto ranks = static_cast<std::size_t>(graph.comm.size());
  Buffer<VertexId> ids;
  Buffer<std::uint32_t> slabs;
  for (const VertexId id : graph.owned_ids()) {
    const double across = point_of(graph, key, id).place[0];
    for (std::size_t slab = part_of(across - radius, ranks); slab <= part_of(across + radius, ranks);
         ++slab) {
      ids.push_back(id);
      slabs.push_back(static_cast<std::uint32_t>(slab));
    }
  }
  return Router(graph.comm, ids.size(), [&](std::size_t item) { return slabs[item]; }).send(ids);
}

/// A slab's points, sorted into cubic cells that hold about one each and are no narrower than the radius.
class CellGrid {
 public:
  CellGrid(const Graph& graph, RandomKey key, double radius, const Buffer<VertexId>& ids) : radius_(radius) {
    const double ranks = graph.comm.size();
    side_ = static_cast<std::size_t>(
        std::max(1.0, std::min(1 / radius, std::cbrt(ranks * static_cast<double>(ids.size())))));
    // A spare layer on either side takes the points that rounding puts just outside.
    first_layer_ = std::max<std::size_t>(part_of(graph.comm.rank() / ranks - radius, side_), 1) - 1;
    const std::size_t last_layer = part_of((graph.comm.rank() + 1) / ranks + radius, side_) + 1;
    starts_.assign((last_layer - first_layer_ + 1) * side_ * side_ + 2, 0);
    for (const VertexId id : ids) ++starts_[cell_of(point_of(graph, key, id).place) + 2];
    std::partial_sum(starts_.begin(), starts_.end(), starts_.begin());
    points_.resize(narrow<LocalId>(ids.size()));
    for (const VertexId id : ids) {
      const Point point = point_of(graph, key, id);
      points_[starts_[cell_of(point.place) + 1]++] = point;
    }
  }

  [[nodiscard]] const Buffer<Point>& points() const { return points_; }

  /// `point` must lie in the slab itself.
  void append_near(const Point& point, Buffer<Lookalike>& found) const {
    std::array<std::size_t, 3> low{};
    std::array<std::size_t, 3> high{};
    for (std::size_t axis = 0; axis < 3; ++axis) {
      low[axis] = part_of(point.place[axis] - radius_, side_);
      high[axis] = part_of(point.place[axis] + radius_, side_);
    }
    for (std::size_t x = low[0]; x <= high[0]; ++x) {
      for (std::size_t y = low[1]; y <= high[1]; ++y) {
        const LocalId end = starts_[cell(x, y, high[2]) + 1];
        for (LocalId item = starts_[cell(x, y, low[2])]; item < end; ++item)
          compare(point, points_[item], found);
      }
    }
  }

 private:
  [[nodiscard]] std::size_t cell(std::size_t x, std::size_t y, std::size_t z) const {
    return ((x - first_layer_) * side_ + y) * side_ + z;
  }
  [[nodiscard]] std::size_t cell_of(const Place& place) const {
    return cell(part_of(place[0], side_), part_of(place[1], side_), part_of(place[2], side_));
  }

  void compare(const Point& point, const Point& other, Buffer<Lookalike>& found) const {
    double squares = 0;
    for (std::size_t axis = 0; axis < 3; ++axis)
      squares += std::pow(point.place[axis] - other.place[axis], 2);
    if (squares < radius_ * radius_ && other.id != point.id && is_target(other.id) == is_target(point.id))
      found.push_back({point.id, other.id, squares});
  }

  double radius_;
  std::size_t side_;
  std::size_t first_layer_;
  Buffer<LocalId> starts_;
  Buffer<Point> points_;
};

}  // namespace

Buffer<Lookalike> find_lookalikes(const Graph& graph, RandomKey key, double radius) {
  const Communicator& comm = graph.comm;
  Buffer<Lookalike> found;
  {
    const CellGrid grid(graph, key, radius, gather_slab(graph, key, radius));
    for (const Point& point : grid.points()) {
      const std::size_t slab = part_of(point.place[0], static_cast<std::size_t>(comm.size()));
      if (slab == static_cast<std::size_t>(comm.rank())) grid.append_near(point, found);
    }
  }
  if (comm.size() > 1)
    found = route_home(comm, found.size(), [&](std::size_t item) { return found[item].vertex; }).send(found);
  std::sort(found.begin(), found.end(), [](const Lookalike& a, const Lookalike& b) {
    return std::tie(a.vertex, a.other) < std::tie(b.vertex, b.other);
  });
  return found;
}

}  // namespace residua

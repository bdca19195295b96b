#include "learning/classifiers/tree.hpp"

#include <array>
#include <limits>

#include "core/ids.hpp"

namespace residua::learning {
namespace {

constexpr std::size_t kBins = 64;
/// Above any value, so that a node without a split sends all points to the left.
constexpr float kNoThreshold = std::numeric_limits<float>::max();

Mass operator+(Mass a, Mass b) { return {a.sum + b.sum, a.weight + b.weight}; }
Mass operator-(Mass a, Mass b) { return {a.sum - b.sum, a.weight - b.weight}; }

constexpr std::size_t inner_nodes(std::size_t depth) { return (std::size_t{1} << depth) - 1; }

}  // namespace

void add_tree(const float* tree, std::size_t depth, Points points, std::vector<float>& sums) {
  // Points go down in groups, so that their loads overlap.
  constexpr std::size_t kGroup = 32;
  const std::size_t inner = inner_nodes(depth);
  std::vector<std::size_t> columns(inner);
  for (std::size_t node = 0; node < inner; ++node)
    columns[node] =
        static_cast<std::size_t>(std::clamp(tree[2 * node], 0.0F, static_cast<float>(points.width - 1)));
  for (std::size_t first = 0; first < points.rows; first += kGroup) {
    const Points group = points.part(first, kGroup);
    std::array<std::size_t, kGroup> nodes{};
    for (std::size_t level = 0; level < depth; ++level) {
      for (std::size_t row = 0; row < group.rows; ++row) {
        const std::size_t node = nodes[row];
        nodes[row] =
            2 * node + 1 + static_cast<std::size_t>(group.row(row)[columns[node]] > tree[2 * node + 1]);
      }
    }
    for (std::size_t row = 0; row < group.rows; ++row) sums[first + row] += tree[inner + nodes[row]];
  }
}

TreeGrower::TreeGrower(Points points, TreeShape shape)
    : shape_(shape), bins_(points.rows, points.width), tops_(points.width, kBins), spare_(shape.depth + 1) {
  std::vector<float> least(points.row(0), points.row(1));
  std::vector<float> greatest = least;
  for (std::size_t row = 0; row < points.rows; ++row) {
    for (std::size_t column = 0; column < points.width; ++column) {
      least[column] = std::min(least[column], points.row(row)[column]);
      greatest[column] = std::max(greatest[column], points.row(row)[column]);
    }
  }
  std::fill(tops_.values.begin(), tops_.values.end(), -kNoThreshold);
  for (std::size_t row = 0; row < points.rows; ++row) {
    for (std::size_t column = 0; column < points.width; ++column) {
      const float value = points.row(row)[column];
      const auto bin = static_cast<std::uint8_t>(kBins * (value - least[column]) /
                                                 (greatest[column] - least[column] + 0.01F));
      bins_.row(row)[column] = bin;
      tops_.row(column)[bin] = std::max(tops_.row(column)[bin], value);
    }
  }
}

void TreeGrower::count(Members members, const std::vector<Mass>& masses, Histograms& histograms) const {
  const std::size_t width = bins_.width;
  histograms.assign(width * kBins, {});
  Mass* all = histograms.data();
  for (const std::uint32_t member : members) {
    const Mass mass = masses[member];
    const std::uint8_t* bins = bins_.row(member);
#pragma GCC unroll 4
    for (std::size_t column = 0; column < width; ++column) {
      Mass& bin = all[bins[column] * width + column];
      bin = bin + mass;
    }
  }
}

TreeGrower::Split TreeGrower::best_split(const Histograms& histograms, Mass total) const {
  const std::size_t width = bins_.width;
  const float least = shape_.least_weight;
  const float mean = total.sum / total.weight;
  // Plain arrays of a fixed length, so that the columns go side by side in vector registers.
  constexpr std::size_t kLanes = 16;
  Split best;
  for (std::size_t first = 0; first < width; first += kLanes) {
    const std::size_t lanes = std::min(kLanes, width - first);
    std::array<float, kLanes> sums{};
    std::array<float, kLanes> weights{};
    std::array<float, kLanes> gains{};
    std::array<int, kLanes> bins{};
    for (int bin = 0; bin + 1 < int{kBins}; ++bin) {
      const Mass* masses = &histograms[static_cast<std::size_t>(bin) * width + first];
#pragma GCC unroll 1
      for (std::size_t lane = 0; lane < lanes; ++lane) {
        const float left = weights[lane] += masses[lane].weight;
        const float right = total.weight - left;
        const float excess = (sums[lane] += masses[lane].sum) - mean * left;
        const float worth = excess * excess / (left * right);
        const float gain = (left < right ? left : right) >= least ? worth : 0;
        const float before = gains[lane];
        bins[lane] += (gain > before ? 1 : 0) * (bin - bins[lane]);
        gains[lane] = gain > before ? gain : before;
      }
    }
    for (std::size_t lane = 0; lane < lanes; ++lane) {
      if (gains[lane] > best.gain) best = {first + lane, static_cast<std::size_t>(bins[lane]), gains[lane]};
    }
  }
  return best;
}

// `above` is the parent's value. At the last level there are no histograms.
void TreeGrower::grow_node(std::size_t node, std::size_t level, float above, Members members,
                           const std::vector<Mass>& masses, Histograms& histograms, float* tree) {
  Mass total;
  for (const std::uint32_t member : members) total = total + masses[member];
  const float pull = level == 0 ? 0 : shape_.pull;
  const float value = (total.sum + pull * above) / std::max(total.weight + pull, shape_.least_weight);
  const bool may_split = level < shape_.depth && total.weight >= 2 * shape_.least_weight;
  const Split split = may_split ? best_split(histograms, total) : Split{};
  if (!(split.gain > 0)) {
    for (; level < shape_.depth; ++level, node = 2 * node + 1) tree[2 * node + 1] = kNoThreshold;
    tree[inner_nodes(shape_.depth) + node] = value;
    return;
  }
  const float* tops = tops_.row(split.column);
  tree[2 * node] = static_cast<float>(split.column);
  tree[2 * node + 1] = *std::max_element(tops, tops + split.bin + 1);
  std::size_t lefts = 0;
  for (std::uint32_t& member : members) {
    const bool goes_left = bins_.row(member)[split.column] <= split.bin;
    std::swap(member, members[lefts]);
    lefts += static_cast<std::size_t>(goes_left);
  }
  const std::array<Members, 2> sides = {members.subspan(0, lefts),
                                        members.subspan(lefts, members.size() - lefts)};
  const std::size_t smaller = sides[0].size() <= sides[1].size() ? 0 : 1;
  Histograms& spare = spare_[level + 1];
  if (level + 1 < shape_.depth) {
    count(sides[smaller], masses, spare);
    for (std::size_t bin = 0; bin < spare.size(); ++bin) histograms[bin] = histograms[bin] - spare[bin];
  }
  grow_node(2 * node + 1 + smaller, level + 1, value, sides[smaller], masses, spare, tree);
  grow_node(2 * node + 2 - smaller, level + 1, value, sides[1 - smaller], masses, histograms, tree);
}

void TreeGrower::grow(const std::vector<Mass>& masses, Parameters& trees) {
  std::vector<std::uint32_t> members(masses.size());
  std::size_t size = 0;
  for (std::uint32_t point = 0; point < narrow<std::uint32_t>(masses.size()); ++point) {
    members[size] = point;
    size += static_cast<std::size_t>(masses[point].weight > 0);
  }
  members.resize(size);
  count(members, masses, spare_[0]);
  const std::size_t start = trees.size();
  trees.resize(start + tree_size(shape_.depth));
  grow_node(0, 0, 0, members, masses, spare_[0], &trees[start]);
}

}  // namespace residua::learning

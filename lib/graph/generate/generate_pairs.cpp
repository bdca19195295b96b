#include "graph/generate/generate_pairs.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

namespace residua {
namespace {

/// Descends several levels of R-MAT's recursion with each random number, through an alias table of the paths.
class RmatDraw {
 public:
  RmatDraw(const std::array<double, 3>& abc, unsigned scale) : scale_(scale), slots_(kPaths) {
    const std::array<double, 4> quadrant = {abc[0], abc[1], abc[2],
                                            std::max(0.0, 1 - abc[0] - abc[1] - abc[2])};
    std::vector<double> mass(kPaths, kPaths);
    for (std::uint32_t path = 0; path < kPaths; ++path) {
      for (unsigned level = 0; level < kLevels; ++level) {
        mass[path] *= quadrant[2 * (path >> (kLevels + level) & 1) + (path >> level & 1)];
      }
    }
    fill_slots(mass);
  }

  VertexPair operator()(RandomStream& random) const {
    VertexPair pair{0, 0};
    unsigned depth = 0;
    for (; depth < scale_; depth += kLevels) {
      const std::uint64_t bits = random();
      const Slot& slot = slots_[bits % kPaths];
      const std::uint32_t path = slot.paths[bits >> 32 < slot.threshold ? 0 : 1];
      pair.source = pair.source << kLevels | path >> kLevels;
      pair.target = pair.target << kLevels | path % (1U << kLevels);
    }
    return {pair.source >> (depth - scale_), pair.target >> (depth - scale_)};
  }

 private:
  static constexpr unsigned kLevels = 6;
  static constexpr std::uint32_t kPaths = 1U << (2 * kLevels);

  struct Slot {
    std::uint32_t threshold;
    std::array<std::uint16_t, 2> paths;
  };

  /// Vose's construction. The masses have mean 1.
  void fill_slots(std::vector<double>& mass) {
    std::vector<std::uint16_t> light;
    std::vector<std::uint16_t> heavy;
    for (std::uint16_t path = 0; path < std::uint16_t{kPaths}; ++path) {
      slots_[path] = {0, {path, path}};
      (mass[path] < 1 ? light : heavy).push_back(path);
    }
    while (!light.empty() && !heavy.empty()) {
      const std::uint16_t taker = light.back();
      const std::uint16_t giver = heavy.back();
      light.pop_back();
      slots_[taker] = {static_cast<std::uint32_t>(mass[taker] * 0x1p32), {taker, giver}};
      mass[giver] = (mass[giver] - 1) + mass[taker];
      if (mass[giver] < 1) {
        heavy.pop_back();
        light.push_back(giver);
      }
    }
  }

  unsigned scale_;
  std::vector<Slot> slots_;
};

/// Draws k below `count` with probability proportional to (k + offset)^-power, for a power below 1, by
/// Hoermann and Derflinger's rejection-inversion. It needs no table.
class PowerLaw {
 public:
  PowerLaw(std::uint64_t count, double offset, double power)
      : last_(static_cast<double>(count - 1)),
        offset_(offset),
        power_(power),
        first_end_(integral(0.5)),
        low_(first_end_ - weight(0)),
        high_(integral(last_ + 0.5)),
        squeeze_(1 - inverse(integral(1.5) - weight(1))) {}

  std::uint64_t operator()(RandomStream& random) const {
    while (true) {
      const double area = low_ + random.uniform() * (high_ - low_);
      if (area <= first_end_) return 0;
      const double place = inverse(area);
      const double nearest = std::min(last_, std::floor(place + 0.5));
      if (nearest - place <= squeeze_ || area >= integral(nearest + 0.5) - weight(nearest)) {
        return static_cast<std::uint64_t>(nearest);
      }
    }
  }

 private:
  [[nodiscard]] double weight(double place) const { return std::pow(place + offset_, -power_); }
  [[nodiscard]] double integral(double place) const {
    return std::pow(place + offset_, 1 - power_) / (1 - power_);
  }
  [[nodiscard]] double inverse(double area) const {
    return std::pow(area * (1 - power_), 1 / (1 - power_)) - offset_;
  }

  double last_;
  double offset_;
  double power_;
  double first_end_;
  double low_;
  double high_;
  double squeeze_;
};

class BlockModelDraw {
 public:
  BlockModelDraw(std::uint64_t vertices, double offset, double power, std::uint32_t categories, double within)
      : anywhere_(vertices, offset, power), within_(within) {
    for (std::uint32_t category = 0; category < categories; ++category) {
      inside_.emplace_back((vertices - category + categories - 1) / categories,
                           (category + offset) / categories, power);
    }
  }

  VertexPair operator()(RandomStream& random) const {
    const VertexId source = anywhere_(random);
    if (random.uniform() >= within_) return {source, anywhere_(random)};
    const std::uint64_t category = source % inside_.size();
    return {source, category + inside_.size() * inside_[category](random)};
  }

 private:
  PowerLaw anywhere_;
  std::vector<PowerLaw> inside_;
  double within_;
};

template <class Draw>
PairSampler in_batches(Draw draw) {
  return [draw = std::move(draw)](RandomKey key, std::uint64_t first, Span<VertexPair> pairs) {
    for (VertexPair& pair : pairs) {
      RandomStream random = key.stream(first++);
      pair = draw(random);
    }
  };
}

}  // namespace

PairSampler pair_sampler(const GeneratorOptions& options, unsigned scale) {
  const std::uint64_t vertices = std::uint64_t{1} << scale;
  const double power = 1 / (options.exponent - 1);
  switch (options.family) {
    case GraphFamily::rmat:
      return in_batches(RmatDraw(options.abc, scale));
    case GraphFamily::chung_lu:
      return in_batches(BlockModelDraw(vertices, options.offset, power, 0, 0));
    case GraphFamily::block_model:
      return in_batches(BlockModelDraw(vertices, options.offset, power, options.categories, options.within));
    case GraphFamily::thanksgiving:
      return in_batches([vertices, inner = 1 / (1 + options.thanksgiving.cross)](RandomStream& random) {
        const VertexId source = random.below(vertices);
        const VertexId community = (source + (random.uniform() < inner ? 0 : 1)) % 2;
        return VertexPair{source, 2 * random.below(vertices / 2) + community};
      });
    case GraphFamily::erdos_renyi:
      break;
  }
  return in_batches([vertices](RandomStream& random) {
    return VertexPair{random.below(vertices), random.below(vertices)};
  });
}

}  // namespace residua

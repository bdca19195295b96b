#include "links/scores/walk_series.hpp"

#include <algorithm>
#include <cmath>

namespace residua::links {

std::size_t steps_to_converge(double ratio, double tolerance) {
  return static_cast<std::size_t>(
      std::max(1.0, std::ceil(std::log(tolerance * (1 - ratio)) / std::log(ratio))));
}

void WalkSeries::sum_walks(Span<const Pair> starts, std::size_t length) {
  if (!walker_) prepare();
  walker_->start(starts, front_);
  walker_->clear(sums_);
  for (std::size_t step = 0; step < length; ++step) {
    if (step > 0 || where_ == Damped::leaving) damp(front_);
    walker_->step(front_, next_);
    std::swap(front_, next_);
    double* sums = sums_.values.data();
    const double* front = front_.values.data();
    for_each_lane_entry(walker_->rows(), [&](auto, auto, std::size_t entry) { sums[entry] += front[entry]; });
  }
}

void WalkSeries::approach_limit(Span<const Pair> starts, std::size_t iterations) {
  if (!walker_) prepare();
  walker_->start(starts, sums_);
  walker_->clear(front_);
  walker_->clear(earlier_);
  double stride = 2;
  for (std::size_t iteration = 1; iteration < iterations; ++iteration) {
    damp(sums_);
    walker_->step(front_, next_);
    for (std::size_t lane = 0; lane < Walker::kLanes; ++lane) {
      if (const LocalId source = walker_->lanes()[lane].source; source != kAbsent)
        next_.row(source)[lane] += 1;
    }
    stride = 1 / (1 - damping_.constant * damping_.constant * stride / 4);
    double* earlier = earlier_.values.data();
    const double* next = next_.values.data();
    for_each_lane_entry(walker_->rows(), [=](auto, auto, std::size_t entry) {
      earlier[entry] += stride * (next[entry] - earlier[entry]);
    });
    std::swap(earlier_, sums_);
  }
}

void WalkSeries::prepare() {
  walker_.emplace(network());
  strengths_ = walker_->strengths(Walker::Direction::forward);
  if (where_ == Damped::inside && network().directed()) {
    const Buffer<double> arriving = walker_->strengths(Walker::Direction::backward);
    for (std::size_t row = 0; row < arriving.size(); ++row) strengths_[row] += arriving[row];
  }
  for (const double strength : strengths_) factors_.push_back(damping_.at(strength));
}

// Into the front, which `walks` may be.
void WalkSeries::damp(const Walker::Vectors& walks) {
  const double* undamped = walks.values.data();
  double* front = front_.values.data();
  for_each_lane_entry(walker_->rows(), [&](std::size_t row, auto, std::size_t entry) {
    front[entry] = undamped[entry] * factors_[row];
  });
  const bool partner_weakens = where_ == Damped::inside || !network().directed();
  for (std::size_t lane = 0; lane < Walker::kLanes; ++lane) {
    const auto [source, partner, weight] = walker_->lanes()[lane];
    for (const LocalId row : {source, partner_weakens ? partner : kAbsent}) {
      if (row != kAbsent && weight > 0)
        front_.row(row)[lane] *= damping_.at(strengths_[row] - weight) / factors_[row];
    }
  }
}

}  // namespace residua::links

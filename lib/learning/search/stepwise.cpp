#include "learning/search/stepwise.hpp"

#include <algorithm>

namespace residua::learning {
namespace {

/// How many of the most promising candidates are fitted for one step.
constexpr std::size_t kFitted = 3;
constexpr std::size_t kMostChosen = 24;

}  // namespace

Stepwise::Stepwise(const Communicator& comm, const Examples& examples)
    : comm_(comm),
      examples_(examples),
      all_(examples, examples.links.size()),
      fit_(fit_from(columns_with({}), nullptr)) {}

LogisticFit Stepwise::fit_from(const Columns& columns, const Logistic* start) const {
  return fit_logistic(comm_, columns, examples_.links, {examples_.offsets, start});
}

void Stepwise::take(std::vector<std::size_t> chosen, LogisticFit fit) {
  chosen_ = std::move(chosen);
  fit_ = std::move(fit);
  left_.reset();
  promises_.clear();
}

Columns Stepwise::columns_with(const std::vector<std::size_t>& chosen) const {
  Columns columns;
  for (const Column& column : examples_.table.columns) columns.emplace_back(column.values);
  for (const std::size_t candidate : chosen) columns.emplace_back(candidates_[candidate]);
  return columns;
}

Residuals Stepwise::residuals(const Subsample& sample) const {
  return {examples_, columns_with(chosen_), fit_.model, sample};
}

LogisticFit Stepwise::fit_without(std::size_t place) const {
  Columns columns = columns_with(chosen_);
  Logistic start = fit_.model;
  const std::size_t column = examples_.table.columns.size() + place;
  for (const float value : columns[column])
    start.intercept += start.weights[column] * value / static_cast<double>(columns[column].size());
  columns.erase(columns.begin() + static_cast<std::ptrdiff_t>(column));
  start.weights.erase(start.weights.begin() + static_cast<std::ptrdiff_t>(column));
  return fit_from(columns, &start);
}

double Stepwise::worth(std::size_t place) const {
  return 2 * (fit_.log_likelihood - fit_without(place).log_likelihood);
}

bool Stepwise::add_best(const std::vector<double>& prices) {
  const Columns untested(candidates_.begin() + static_cast<std::ptrdiff_t>(promises_.size()),
                         candidates_.end());
  if (!untested.empty()) {
    if (!left_) left_ = residuals(all_);
    for (const Residuals::Promise promise : left_->promises(comm_, untested)) promises_.push_back(promise);
  }
  std::vector<std::pair<double, std::size_t>> hopes;
  for (std::size_t candidate = 0; candidate < candidates_.size(); ++candidate) {
    if (std::count(used_.begin(), used_.end(), candidate) > 0) continue;
    const Residuals::Promise promise = promises_[candidate];
    if (promise.robust > prices[candidate]) hopes.emplace_back(prices[candidate] - promise.plain, candidate);
  }
  std::sort(hopes.begin(), hopes.end());
  std::vector<std::size_t> best;
  LogisticFit best_fit;
  double best_gain = 0;
  for (std::size_t hope = 0; hope < hopes.size() && (hope < kFitted || best.empty()); ++hope) {
    std::vector<std::size_t> more = chosen_;
    more.push_back(hopes[hope].second);
    LogisticFit fit = fit_from(columns_with(more), &fit_.model);
    const double gain = 2 * (fit.log_likelihood - fit_.log_likelihood) - prices[more.back()];
    if (gain <= best_gain) continue;
    best_gain = gain;
    best = std::move(more);
    best_fit = std::move(fit);
  }
  if (best.empty()) return false;
  used_.push_back(best.back());
  take(std::move(best), std::move(best_fit));
  return true;
}

bool Stepwise::select(const std::vector<double>& prices) {
  const std::size_t before = used_.size();
  while (chosen_.size() < kMostChosen && add_best(prices)) continue;
  if (used_.size() == before) return false;
  for (std::size_t place = chosen_.size(); place-- > 0;) {
    LogisticFit fit = fit_without(place);
    if (2 * (fit_.log_likelihood - fit.log_likelihood) > prices[chosen_[place]]) continue;
    std::vector<std::size_t> fewer = chosen_;
    fewer.erase(fewer.begin() + static_cast<std::ptrdiff_t>(place));
    take(std::move(fewer), std::move(fit));
  }
  return true;
}

}  // namespace residua::learning

#include "learning/search/stepwise.hpp"

#include <Eigen/Core>
#include <algorithm>

#include "graph/id_index.hpp"

namespace residua::learning {
namespace {

/// How many of the most promising candidates are fitted for one step.
constexpr std::size_t kFitted = 3;
constexpr std::size_t kMostChosen = 24;
constexpr double kRidge = 1;

/// Takes from a column what some orthonormal ones span, and says whether anything is left.
bool keep_fresh_part(const Buffer<double>& basis, Eigen::VectorXd& column) {
  const Eigen::Map<const Eigen::MatrixXd> known(basis.data(), column.size(),
                                                static_cast<Eigen::Index>(basis.size()) / column.size());
  const double size = column.squaredNorm();
  const Eigen::VectorXd shares = known.transpose() * column;
  column.noalias() -= known * shares;
  return column.squaredNorm() > 1e-10 * size;
}

}  // namespace

Subsample::Subsample(const Examples& examples, std::size_t most) {
  const auto linked = static_cast<std::size_t>(std::count(examples.links.begin(), examples.links.end(), 1));
  const std::array<std::size_t, 2> sizes = {examples.links.size() - linked, linked};
  const std::size_t links_kept = std::min(linked, most - std::min(most / 2, sizes[0]));
  const std::array<std::size_t, 2> kept = {std::min(sizes[0], most - links_kept), links_kept};
  std::array<std::size_t, 2> seen{};
  for (std::size_t row = 0; row < examples.links.size(); ++row) {
    const std::uint8_t link = examples.links[row];
    if (++seen[link] * kept[link] % sizes[link] < kept[link]) rows.push_back(row);
  }
  if (kept[0] > 0 && kept[1] > 0)
    offset = std::log(static_cast<double>(kept[1] * sizes[0]) / static_cast<double>(kept[0] * sizes[1]));
}

Residuals::Residuals(const Examples& examples, const Columns& columns, const Logistic& model,
                     const Subsample& sample) {
  const Buffer<double> log_odds = model.log_odds(columns, examples.links.size());
  Buffer<VertexId> ends;
  for (const std::size_t row : sample.rows)
    ends.insert(ends.end(), {examples.table.pairs[row].source, examples.table.pairs[row].target});
  IdIndex index({ends});
  const Buffer<VertexId> distinct = index.distinct();
  index.number(distinct);
  vertices_ = distinct.size();
  for (const std::size_t row : sample.rows) {
    const double chance =
        std::clamp(probability_of(log_odds[row] + examples.offsets[row] + sample.offset), 1e-12, 1 - 1e-12);
    const links::Pair pair = examples.table.pairs[row];
    rows_.push_back({examples.links[row] - chance,
                     std::sqrt(chance * (1 - chance)),
                     {index[pair.source], index[pair.target]}});
  }
  basis_.reserve((columns.size() + 1) * rows_.size());
  Eigen::VectorXd next(rows_.size());
  for (std::size_t column = 0; column <= columns.size(); ++column) {
    for (std::size_t row = 0; row < rows_.size(); ++row)
      next.data()[row] = rows_[row].deviation * (column == 0 ? 1 : columns[column - 1][sample.rows[row]]);
    if (!keep_fresh_part(basis_, next)) continue;
    next.normalize();
    basis_.insert(basis_.end(), next.begin(), next.end());
  }
}

Residuals::Promise Residuals::promise(Span<const float> values) const {
  Eigen::VectorXd fresh(rows_.size());
  for (std::size_t row = 0; row < rows_.size(); ++row) fresh.data()[row] = rows_[row].deviation * values[row];
  if (!keep_fresh_part(basis_, fresh)) return {};
  double score = 0;
  double robust_variance = 0;
  std::vector<double> by_vertex(vertices_, 0);
  for (std::size_t row = 0; row < rows_.size(); ++row) {
    const double term = rows_[row].miss * fresh.data()[row] / rows_[row].deviation;
    score += term;
    robust_variance -= term * term;
    for (const LocalId end : rows_[row].ends) by_vertex[end] += term;
  }
  for (const double sum : by_vertex) robust_variance += sum * sum;
  const double variance = fresh.squaredNorm();
  return {score * score / variance, score * score / std::max(variance, robust_variance)};
}

Stepwise::Stepwise(const Examples& examples)
    : examples_(examples),
      all_(examples, examples.links.size()),
      fit_(fit_logistic(columns_with({}), examples.links, examples.offsets, kRidge)) {}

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
  return fit_logistic(columns, examples_.links, examples_.offsets, kRidge, &start);
}

double Stepwise::worth(std::size_t place) const {
  return 2 * (fit_.log_likelihood - fit_without(place).log_likelihood);
}

bool Stepwise::add_best(const std::vector<double>& prices) {
  const Residuals left = residuals(all_);
  std::vector<std::pair<double, std::size_t>> hopes;
  for (std::size_t candidate = 0; candidate < candidates_.size(); ++candidate) {
    if (std::count(used_.begin(), used_.end(), candidate) > 0) continue;
    const Residuals::Promise promise = left.promise(candidates_[candidate]);
    if (promise.robust > prices[candidate]) hopes.emplace_back(prices[candidate] - promise.plain, candidate);
  }
  std::sort(hopes.begin(), hopes.end());
  std::vector<std::size_t> best;
  LogisticFit best_fit;
  double best_gain = 0;
  for (std::size_t hope = 0; hope < hopes.size() && (hope < kFitted || best.empty()); ++hope) {
    std::vector<std::size_t> more = chosen_;
    more.push_back(hopes[hope].second);
    LogisticFit fit =
        fit_logistic(columns_with(more), examples_.links, examples_.offsets, kRidge, &fit_.model);
    const double gain = 2 * (fit.log_likelihood - fit_.log_likelihood) - prices[more.back()];
    if (gain <= best_gain) continue;
    best_gain = gain;
    best = std::move(more);
    best_fit = std::move(fit);
  }
  if (best.empty()) return false;
  used_.push_back(best.back());
  chosen_ = std::move(best);
  fit_ = std::move(best_fit);
  return true;
}

bool Stepwise::select(const std::vector<double>& prices) {
  const std::size_t before = used_.size();
  while (chosen_.size() < kMostChosen && add_best(prices)) continue;
  if (used_.size() == before) return false;
  for (std::size_t place = chosen_.size(); place-- > 0;) {
    LogisticFit fit = fit_without(place);
    if (2 * (fit_.log_likelihood - fit.log_likelihood) > prices[chosen_[place]]) continue;
    chosen_.erase(chosen_.begin() + static_cast<std::ptrdiff_t>(place));
    fit_ = std::move(fit);
  }
  return true;
}

}  // namespace residua::learning

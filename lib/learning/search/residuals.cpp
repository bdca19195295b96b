#include "learning/search/residuals.hpp"

#include <Eigen/Cholesky>
#include <algorithm>

#include "graph/id_index.hpp"
#include "learning/dealing.hpp"
#include "linalg/dense/rows.hpp"
#include "linalg/small_matrix.hpp"

namespace residua::learning {
namespace {

/// Candidates that share one pass over the basis.
constexpr std::size_t kGroup = 8;
/// A smaller share of a column's square than this is rounding.
constexpr double kRounding = 1e-10;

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
  for (const std::size_t row : rows) pairs.push_back(examples.table.pairs[row]);
  if (kept[0] > 0 && kept[1] > 0)
    offset = std::log(static_cast<double>(kept[1] * sizes[0]) / static_cast<double>(kept[0] * sizes[1]));
}

Residuals::Residuals(const Examples& examples, const Columns& columns, const Logistic& model,
                     const Subsample& sample) {
  const Buffer<double> log_odds = model.log_odds(columns, {0, examples.links.size()});
  Buffer<VertexId> ends;
  for (const links::Pair pair : sample.pairs) ends.insert(ends.end(), {pair.source, pair.target});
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
  reshape(basis_, columns.size() + 1, rows_.size());
  for (std::size_t column = 0; column < columns.size(); ++column) {
    const auto [mean, factor] = scale_of(columns[column]);
    for (std::size_t row = 0; row < rows_.size(); ++row)
      basis_.row(column)[row] = rows_[row].deviation * (columns[column][sample.rows[row]] - mean) * factor;
  }
  for (std::size_t row = 0; row < rows_.size(); ++row) basis_.row(columns.size())[row] = rows_[row].deviation;
  const Eigen::Index size = as_index(basis_.rows);
  SmallMatrix products = SmallMatrix::Zero(size, size);
  add_inner_products<double>(basis_, products.data());
  products.diagonal().array() += kRounding * products(size - 1, size - 1);
  const Eigen::LDLT<SmallMatrix> factors(products);
  for (Eigen::Index column = 0; column < size; ++column) {
    const SmallVector solved = factors.solve(SmallVector(SmallVector::Unit(size, column)));
    inverse_.insert(inverse_.end(), solved.begin(), solved.end());
  }
}

std::vector<Residuals::Promise> Residuals::promises(const Communicator& comm,
                                                    const Columns& candidates) const {
  Precise fresh;
  Precise products;
  Precise shares;
  return deal_out<Promise>(comm, divide_up(candidates.size(), kGroup), [&](std::size_t group, auto& all) {
    const std::size_t count = std::min(kGroup, candidates.size() - group * kGroup);
    reshape(fresh, count, rows_.size());
    std::array<double, kGroup> sizes{};
    for (std::size_t place = 0; place < count; ++place) {
      const Span<const float> values = candidates[group * kGroup + place];
      for (std::size_t row = 0; row < rows_.size(); ++row) {
        const double value = fresh.row(place)[row] = rows_[row].deviation * values[row];
        sizes[place] += value * value;
      }
    }
    multiply<double>(fresh, basis_, Transpose::right, reshape(products, count, basis_.rows));
    multiply<double>(products, {inverse_.data(), basis_.rows, basis_.rows}, Transpose::right,
                     reshape(shares, count, basis_.rows));
    multiply<double>(shares, basis_, Transpose::neither, fresh.row(0), -1, 1);
    for (std::size_t place = 0; place < count; ++place)
      all.push_back(promise({fresh.row(place), rows_.size()}, sizes[place]));
  });
}

Residuals::Promise Residuals::promise(Span<const double> fresh, double size) const {
  double score = 0;
  double variance = 0;
  double robust_variance = 0;
  std::vector<double> by_vertex(vertices_, 0);
  for (std::size_t row = 0; row < rows_.size(); ++row) {
    const double term = rows_[row].miss * fresh[row] / rows_[row].deviation;
    score += term;
    variance += fresh[row] * fresh[row];
    robust_variance -= term * term;
    for (const LocalId end : rows_[row].ends) by_vertex[end] += term;
  }
  if (!(variance > kRounding * size)) return {};
  for (const double sum : by_vertex) robust_variance += sum * sum;
  return {score * score / variance, score * score / std::max(variance, robust_variance)};
}

}  // namespace residua::learning

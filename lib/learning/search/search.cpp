#include "learning/search/search.hpp"

#include <fmt/core.h>

#include <cmath>
#include <map>
#include <numeric>

#include "core/merging.hpp"
#include "learning/search/pair_batch.hpp"
#include "learning/search/stepwise.hpp"
#include "links/queries.hpp"

namespace residua::learning {
namespace {

constexpr double kMostExamples = 40000;
/// Of one length: the chains that are kept, and the joins between both ends that are probed.
constexpr std::size_t kMostChains = 160;
/// Longer chains are probed only where they end at the target.
constexpr std::size_t kLongestOpen = 3;
constexpr std::size_t kLongestToConstant = 2;
constexpr std::size_t kConstantsProbed = 8;
/// How many features go from the sample to all the examples at once, and the promise that they need.
constexpr std::size_t kPromoted = 12;
constexpr double kLeastPromise = 3;
/// Where the examples are over twice as many, those features must first show this promise on this many.
constexpr double kLeastScreenedPromise = 5;
constexpr std::size_t kScreened = 8192;

/// Collective. An even sample of the examples, on every rank.
Examples thinned(const Communicator& comm, const Examples& mine, std::uint64_t seed) {
  const double rate = kMostExamples / static_cast<double>(comm.sum<std::uint64_t>(mine.links.size()));
  const RandomKey key(seed, "examples for joins");
  Examples kept;
  for (const Column& column : mine.table.columns) kept.table.columns.push_back({column.name, {}});
  for (std::size_t row = 0; row < mine.links.size(); ++row) {
    const links::Pair pair = mine.table.pairs[row];
    if (key.branch(pair.source).stream(pair.target).uniform() >= rate) continue;
    kept.table.pairs.push_back(pair);
    kept.links.push_back(mine.links[row]);
    kept.offsets.push_back(mine.offsets[row]);
    for (std::size_t column = 0; column < kept.table.columns.size(); ++column)
      kept.table.columns[column].values.push_back(mine.table.columns[column].values[row]);
  }
  return gather_examples(comm, kept);
}

/// Every rank holds the same state, and evaluates the joins for its share of the pairs.
class Search {
 public:
  Search(Database& database, std::vector<Chain> echoes, const Examples& examples)
      : database_(database),
        schema_(database.schema()),
        echoes_(std::move(echoes)),
        pairs_(examples.table.pairs),
        probed_(examples, PairBatch::kMostPairs),
        screened_(examples, kScreened),
        stepwise_(database.comm(), examples),
        base_(stepwise_.fit()) {
    leads_.push_back({{}, 0});
    if (!schema_.unordered()) leads_.push_back({{{}, true}, 0});
  }

  /// Adds a step to each chain, probes the joins that this gives, and selects among all so far.
  void refine() {
    std::vector<Lead> longer;
    std::vector<JoinFeature> features;
    std::size_t closed = 0;
    for (const Lead& lead : extended_leads()) {
      const Join& join = lead.join;
      if (closes(join) && closed++ < kMostChains)
        add_aggregates({join.chain, false, Join::Ending::at_target}, features);
      if (longer.size() == kMostChains) continue;
      longer.push_back(lead);
      if (join.chain.size() <= kLongestOpen && !counts_held_out_links(join)) add_aggregates(join, features);
    }
    add_constants(longer, features);
    std::stable_sort(features.begin(), features.end(),
                     [](const JoinFeature& a, const JoinFeature& b) { return a.join.key() < b.join.key(); });
    std::vector<Buffer<float>> values = values_of(features, probed_.pairs);
    for (const JoinFeature& feature : features) ++tried_[family_of(feature.join)];
    const auto promises = promises_on(probed_, {values.begin(), values.end()});
    for (std::size_t index = 0; index < features.size(); ++index) {
      const Join& join = features[index].join;
      for (Lead& lead : longer) {
        if (lead.join.chain == join.chain && lead.join.from_target == join.from_target)
          lead.promise = std::max(lead.promise, promises[index].robust);
      }
      probes_.push_back({features[index], std::move(values[index])});
    }
    std::stable_sort(longer.begin(), longer.end(),
                     [](const Lead& a, const Lead& b) { return a.promise > b.promise; });
    leads_ = std::move(longer);
    do promote();
    while (stepwise_.select(prices()));
  }

  SearchResult result() const {
    const auto bic = [&](const LogisticFit& fit) {
      return static_cast<double>(fit.model.weights.size() + 1) * price_of_column() - 2 * fit.log_likelihood;
    };
    SearchResult found{{schema_, {}, echoes_},
                       {},
                       {},
                       pairs_.size(),
                       std::accumulate(tried_.begin(), tried_.end(), std::uint64_t{0}),
                       bic(base_),
                       bic(stepwise_.fit())};
    for (std::size_t place = 0; place < stepwise_.chosen().size(); ++place) {
      JoinFeature& feature = found.model.features.emplace_back(offered_[stepwise_.chosen()[place]]);
      if (feature.join.ending == Join::Ending::at_constant)
        feature.constant = database_.spell(feature.join.constant);
      found.weights.push_back(stepwise_.fit().model.weights[base_.model.weights.size() + place]);
      found.gains.push_back(stepwise_.worth(place) - price_of_column());
    }
    return found;
  }

 private:
  /// An open join, and the best promise of any feature on the way to it.
  struct Lead {
    Join join;
    double promise;
  };

  struct Probe {
    JoinFeature feature;
    Buffer<float> values;  ///< On the sample.
  };

  [[nodiscard]] double price_of_column() const { return std::log(static_cast<double>(pairs_.size())); }

  /// With or without a measure, and with or without a constant.
  static std::size_t family_of(const Join& join) {
    return (is_measured(join.chain) ? 1U : 0U) + (join.ending == Join::Ending::at_constant ? 2U : 0U);
  }

  /// A feature pays for those of its own family that were tried, so the many specific joins do not raise the
  /// bar for the few general ones.
  [[nodiscard]] std::vector<double> prices() const {
    std::vector<double> all;
    for (const JoinFeature& feature : offered_)
      all.push_back(price_of_column() + 2 * std::log(static_cast<double>(tried_[family_of(feature.join)])));
    return all;
  }

  [[nodiscard]] Span<const links::Pair> share_of(const links::Pairs& pairs) const {
    const Share share = even_share(pairs.size(), database_.comm());
    return {pairs.data() + share.first, share.size()};
  }

  std::vector<Buffer<float>> values_of(const std::vector<JoinFeature>& features, const links::Pairs& pairs) {
    std::vector<Buffer<float>> columns = join_values(database_, echoes_, features, share_of(pairs));
    for (Buffer<float>& column : columns) {
      const std::vector<float> all = database_.comm().gather_all(column);
      column.assign(all.begin(), all.end());
    }
    return columns;
  }

  [[nodiscard]] std::vector<Residuals::Promise> promises_on(const Subsample& sample,
                                                            const Columns& values) const {
    return stepwise_.residuals(sample).promises(database_.comm(), values);
  }

  /// In turns, so that no wide table or busy lead takes all the places. Chains with a measure come last.
  std::vector<Lead> extended_leads() {
    std::multimap<std::pair<bool, std::size_t>, Lead> turns;
    for (const Lead& lead : leads_) {
      std::map<std::pair<bool, std::uint32_t>, std::size_t> taken;
      for (const Join& join : extensions(lead.join)) {
        const bool measured = is_measured(join.chain);
        turns.insert({{measured, taken[{measured, join.chain.back().table}]++}, {join, lead.promise}});
      }
    }
    std::vector<Lead> leads;
    for (const auto& turn : turns) leads.push_back(turn.second);
    return leads;
  }

  /// Whether `test` holds for a step of an echo, in either direction.
  template <class Test>
  [[nodiscard]] bool echoes_have(const Test& test) const {
    return std::any_of(echoes_.begin(), echoes_.end(), [&](const Chain& echo) {
      return std::any_of(echo.begin(), echo.end(),
                         [&](Step step) { return test(step) || test(schema_.reversed(step)); });
    });
  }

  /// Only an echo's own steps hide its rows. Another between its table and a vertex would still count them.
  [[nodiscard]] bool bypasses_echo(Step plain) const {
    return std::min(schema_.kind_after(plain), schema_.kind_after(schema_.reversed(plain))) <= kTargets &&
           echoes_have([&](Step step) { return step.table == plain.table; }) &&
           !echoes_have([&](Step step) { return step == plain; });
  }

  /// Without times an echo keeps the rows of the links that were held out, and so tells which vertices lost
  /// some.
  [[nodiscard]] bool counts_held_out_links(const Join& join) const {
    const Step first = join.chain[0];
    const auto has_times = [](const TableSchema& table) { return !table.time.empty(); };
    return std::none_of(schema_.tables.begin(), schema_.tables.end(), has_times) &&
           echoes_have([&](Step step) {
             return step == Step{first.table, first.from, first.to};
           });
  }

  /// Leaves out a step back that can only return to where the chain was.
  std::vector<Join> extensions(const Join& join) {
    const Chain& chain = join.chain;
    std::vector<Join> joins;
    for (const Step step : schema_.steps_from(chain.empty() ? schema_.kind_of_end(join.from_target)
                                                            : schema_.kind_after(chain.back()))) {
      const Step plain{step.table, step.from, step.to};
      const Step back = chain.empty() ? plain : schema_.reversed(chain.back());
      const bool returns = !chain.empty() && plain == Step{back.table, back.from, back.to};
      if ((step.measure != 0 && is_measured(chain)) || bypasses_echo(plain) ||
          database_.relation(plain).fan_out() <= (returns ? 1 : 0))
        continue;
      joins.emplace_back(join).chain.push_back(step);
    }
    return joins;
  }

  /// Whether the chain may end at the target, and is the one spelling of that join.
  [[nodiscard]] bool closes(const Join& join) const {
    const Chain& chain = join.chain;
    const bool is_own_link = chain.size() == 1 && chain[0].table == 0 && chain[0].from == 0;
    return !join.from_target && !is_own_link &&
           schema_.kind_after(chain.back()) == schema_.kind_of_end(true) &&
           !(schema_.unordered() && schema_.reversed(chain) < chain);
  }

  static void add_aggregates(const Join& join, std::vector<JoinFeature>& features) {
    using Aggregates = std::vector<Aggregate>;
    for (const Aggregate aggregate :
         is_measured(join.chain)
             ? Aggregates{Aggregate::sum, Aggregate::mean, Aggregate::least, Aggregate::greatest}
             : Aggregates{Aggregate::count, Aggregate::exists})
      features.push_back({join, aggregate});
  }

  /// For each short chain, the few values at its end with which the sample's misses add up most.
  void add_constants(const std::vector<Lead>& leads, std::vector<JoinFeature>& features) {
    const Communicator& comm = database_.comm();
    const Residuals residuals = stepwise_.residuals(probed_);
    const std::size_t first = even_share(probed_.pairs.size(), comm).first;
    PairBatch batch(database_, echoes_, share_of(probed_.pairs));
    for (const Lead& lead : leads) {
      const Join& join = lead.join;
      if (join.chain.size() > kLongestToConstant || schema_.kind_after(join.chain.back()) <= kTargets)
        continue;
      // Misses are rounded, so that their sums do not depend on their order.
      Buffer<links::Amount> terms;
      batch.for_each_ending(join, schema_.unordered(), [&](std::size_t pair, const Reached& end) {
        const double miss = std::round(residuals.miss(first + pair) * 1024) / 1024;
        terms.insert(terms.end(), {{end.entity, 0, miss}, {end.entity, 1, miss * miss}});
      });
      const Buffer<links::Amount> sums = links::add_up(comm, std::move(terms));
      const std::size_t values = sums.size() / 2;
      links::Pairs ranked;
      for (std::size_t value = 0; value < values; ++value) {
        const double promise = sums[value].value * sums[value].value / (sums[values + value].value + 1);
        ranked.push_back({~links::exact_order_key(promise), sums[value].source});
      }
      std::sort(ranked.begin(), ranked.end());
      tried_[family_of({join.chain, false, Join::Ending::at_constant})] += comm.sum<std::uint64_t>(values);
      for (const links::Pair best : first_of_all(comm, ranked, kConstantsProbed))
        add_aggregates({join.chain, join.from_target, Join::Ending::at_constant, best.target}, features);
    }
  }

  /// The joins of the features, at most `most` of them, with the greatest promises above `least`.
  template <class Feature>
  static std::vector<Join> best_joins(const std::vector<Residuals::Promise>& promises, double least,
                                      std::size_t most, const Feature& feature) {
    std::vector<std::pair<double, std::size_t>> hopes;
    for (std::size_t index = 0; index < promises.size(); ++index) {
      if (promises[index].robust > least) hopes.emplace_back(-promises[index].robust, index);
    }
    std::sort(hopes.begin(), hopes.end());
    hopes.resize(std::min(hopes.size(), most));
    std::vector<Join> joins;
    for (const auto& hope : hopes) joins.push_back(feature(hope.second).join);
    return joins;
  }

  static bool is_among(const std::vector<Join>& joins, const JoinFeature& feature) {
    return std::any_of(joins.begin(), joins.end(),
                       [&](const Join& join) { return join.key() == feature.join.key(); });
  }

  /// Takes the best of the probes. The other aggregates of a join come with it, at next to no cost.
  std::vector<JoinFeature> take_best_probes() {
    Columns values;
    for (const Probe& probe : probes_) values.emplace_back(probe.values);
    const std::vector<Join> best = best_joins(promises_on(probed_, values), kLeastPromise, kPromoted,
                                              [&](std::size_t probe) { return probes_[probe].feature; });
    const auto taken = std::stable_partition(
        probes_.begin(), probes_.end(), [&](const Probe& probe) { return !is_among(best, probe.feature); });
    std::vector<JoinFeature> features;
    for (auto probe = taken; probe != probes_.end(); ++probe) features.push_back(probe->feature);
    probes_.erase(taken, probes_.end());
    return features;
  }

  /// Offers the regression the features that do best on the samples.
  void promote() {
    std::vector<JoinFeature> features = take_best_probes();
    if (pairs_.size() > 2 * kScreened && !features.empty()) {
      const std::vector<Buffer<float>> values = values_of(features, screened_.pairs);
      const std::vector<Join> best =
          best_joins(promises_on(screened_, {values.begin(), values.end()}), kLeastScreenedPromise,
                     features.size(), [&](std::size_t index) { return features[index]; });
      const auto fails = [&](const JoinFeature& feature) { return !is_among(best, feature); };
      features.erase(std::remove_if(features.begin(), features.end(), fails), features.end());
    }
    for (Buffer<float>& values : values_of(features, pairs_)) stepwise_.offer(std::move(values));
    offered_.insert(offered_.end(), features.begin(), features.end());
  }

  Database& database_;
  const Schema& schema_;
  std::vector<Chain> echoes_;
  const links::Pairs& pairs_;
  Subsample probed_;
  Subsample screened_;
  Stepwise stepwise_;
  LogisticFit base_;
  std::vector<Lead> leads_;
  std::vector<Probe> probes_;
  std::vector<JoinFeature> offered_;
  std::array<std::uint64_t, 4> tried_{};  ///< By family.
};

}  // namespace

SearchResult search_joins(Database& database, const links::Network& later, const Examples& examples,
                          const SearchOptions& options) {
  const Examples all = thinned(database.comm(), examples, options.seed);
  Search search(database, database.find_echoes(later), all);
  for (std::size_t steps = 1; steps <= options.depth; ++steps) {
    options.progress.status("searching",
                            fmt::format("joins of {} of at most {} steps", steps, options.depth));
    search.refine();
  }
  return search.result();
}

}  // namespace residua::learning

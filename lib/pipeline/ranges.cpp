#include "pipeline/ranges.hpp"

#include "model/filter.hpp"
#include "pipeline/detect.hpp"
#include "pipeline/eigs.hpp"
#include "pipeline/links/link_learning.hpp"
#include "pipeline/links/links.hpp"
#include "pipeline/nodes.hpp"
#include "pipeline/noise.hpp"
#include "pipeline/partition.hpp"
#include "pipeline/sizing/plan.hpp"

namespace residua {
namespace {

constexpr double kLeastLevel = 1e-300;
constexpr double kMostSeedVectors = 4096;
constexpr double kLoosestTolerance = 0.5;
constexpr double kMostProducts = 1e18;
constexpr double kLargestCount = 0x1p50;

}  // namespace

Ranges ranges_of(const DetectOptions& search) {
  return {{"--level", search.level, kLeastLevel, 1},
          {"--max-size", search.max_size, 3, 65536},
          {"-k", search.eigenvectors, 0, kMostSeedVectors},
          {"--tol", search.tolerance, 0, kLoosestTolerance}};
}

Ranges ranges_of(const DetectSettings& settings) {
  return ranges_of(settings.search) + Ranges{{"--null-samples", settings.statistic.null_samples, 0, 100000}};
}

Ranges ranges_of(const EigsSettings& settings) {
  return {{"-k", settings.solver.count, 1, 1024},
          {"--tol", settings.solver.tolerance, 1e-12, kLoosestTolerance}};
}

Ranges ranges_of(const TimeSettings& time) {
  return {{"--window", time.window, 0, kLongestWindow}, {"--history", time.history, 0, kLongestWindow}};
}

Ranges ranges_of(const GeneratorOptions& options) {
  const ThanksgivingOptions& shape = options.thanksgiving;
  return {{"--scale", options.scale, 1, 40},
          {"--degree", options.degree, 0},
          {"--offset", options.offset, 1, 1e6},
          {"--categories", options.categories, 1, 65536},
          {"--within", options.within, 0, 1},
          {"--snapshots", options.snapshots, 0, 100000},
          {"--persistence", options.persistence, 0, 1},
          {"--profile", options.profile, 0, 1},
          {"--dimensions", shape.features, 1, 4096},
          {"--separation", shape.separation, 0, 1e6},
          {"--cross", shape.cross, 0, 1e6},
          {"--swapped", shape.swapped, 0, 0.5}};
}

Ranges ranges_of(const GraphOutput& output) { return {{"--shards", output.shards, 0, 65536}}; }

Ranges ranges_of(const CorruptionOptions& options) { return {{"--error", options.error, 0, 1}}; }

Ranges ranges_of(const FusionOptions& options) {
  return {{"--error", options.errors, 0, 1}, {"--least-probability", options.least_probability, 0, 1}};
}

Ranges ranges_of(const PartitionSettings& settings) {
  return {{"--parts", settings.parts, 1, kMostParts},
          {"--imbalance", settings.imbalance, 1.01, 10},
          {"--sample", settings.sample, 1e-6, 1},
          {"--expected-products", settings.expected_products, 0, kMostProducts}};
}

Ranges ranges_of(const PlacementSettings& settings) {
  return {{"--expected-products", settings.expected_products, 0, kMostProducts}};
}

Ranges ranges_of(const GraphSize& size) {
  return {{"--vertices", size.vertices, 2, kLargestCount},
          {"--edges", size.edges, 1, kLargestCount},
          {"--name-bytes", size.name_bytes, 0, 4096}};
}

Ranges ranges_of(const PlanSettings& settings) {
  return ranges_of(settings.time) + Ranges{{"--ranks", settings.ranks, 1, kMostParts},
                                           {"--node-cores", settings.node_cores, 1, 4096},
                                           {"-k", settings.work.eigenpairs, 0, kMostSeedVectors},
                                           {"--tol", settings.work.tolerance, 0, kLoosestTolerance}};
}

Ranges ranges_of(const links::ScoreOptions& options) {
  return {{"--beta", options.beta, 1e-12, 1e6},
          {"--length", options.length, 0, 10000},
          {"--restart", options.restart, 0.001, 0.999},
          {"--gamma", options.gamma, 0.001, 1},
          {"--rank", options.rank, 1, 1024},
          {"--tol", options.tolerance, 1e-12, 0.1},
          {"--error", options.error, 0, 1},
          {"--bigrams", options.bigrams.similar, 0, 4096},
          {"--bigram-rounds", options.bigrams.rounds, 1, 8},
          {"--prune", options.prune, 0, 99},
          {"--decay", options.decay, 0, 1}};
}

Ranges ranges_of(const AnomalySettings& settings) { return {{"--paths", settings.paths, 1, 1000}}; }

Ranges ranges_of(const learning::MarkovOptions& options) {
  return {{"--candidates", options.candidates, 1, 1000}};
}

Ranges ranges_of(const LinkLearningSettings& settings) {
  const RelationalSettings& relational = settings.relational;
  return Ranges{{"--holdout", settings.holdout, 0.001, 0.999},
                {"--examples", settings.examples, 100, 1e7},
                {"--join-depth", relational.join_depth, 1, 8}} +
         (relational.markov ? ranges_of(*relational.markov) : Ranges());
}

Ranges ranges_of(const nodes::Options& options) {
  const nodes::NetworkOptions& network = options.network;
  return {{"--hidden", network.hidden, 1, 1024},
          {"--epochs", network.epochs, 1, 100000},
          {"--learning-rate", network.rate, 1e-6, 1},
          {"--folds", network.folds, 1, 100},
          {"--networks", network.networks, 1},
          {"--masks", network.masks, 2, 1000},
          {"--nu", options.nu, 0.001, 1},
          {"--meg-steps", options.meg_steps, 1, 1e7},
          {"--meg-rate", options.meg_rate, 1e-6, 0.1},
          {"--bandwidth", options.bandwidth, 0, 1e6},
          {"--diffusion", options.diffusion, 1e-6, 1000},
          {"--clusters", options.clusters, 1, 64}};
}

Ranges ranges_of(const NodeSettings& settings) {
  return ranges_of(settings.method) + Ranges{{"--level", settings.level, kLeastLevel, 1}};
}

}  // namespace residua

// Measures the default detector's power and false alarms, and fails if any case misses its target.
//
//     acceptance_detection [--seed FIRST] [--trials MOST] [--eigenvectors K] [--tolerance T] [PATTERN...]
//
// runs the cases whose names match a regular expression, or all of them. On several ranks it also repeats
// each case's first trial on one rank with the rows shuffled: the planted sets and 8 of the top 10 must be
// the same.

#include <fmt/format.h>
#include <mpi.h>

#include <algorithm>
#include <cstdio>
#include <regex>

#include "acceptance/detection_cases.hpp"
#include "core/error.hpp"

namespace residua::test {
namespace {

constexpr std::size_t kTop = 10;
constexpr std::size_t kLeastAgreement = 8;

struct Request {
  std::uint64_t seed = 1;
  int most_trials = 1000;
  DetectOptions options;
  std::vector<std::string> patterns;
};

Request parse(const std::vector<std::string>& words) {
  Request request;
  for (std::size_t index = 0; index < words.size(); ++index) {
    const std::string& word = words[index];
    if (word == "--seed") {
      request.seed = std::stoull(words.at(++index));
    } else if (word == "--trials") {
      request.most_trials = std::stoi(words.at(++index));
    } else if (word == "--eigenvectors") {
      request.options.eigenvectors = std::stoull(words.at(++index));
    } else if (word == "--tolerance") {
      request.options.tolerance = std::stod(words.at(++index));
    } else {
      request.patterns.push_back(word);
    }
  }
  return request;
}

/// Sums over trials.
struct Totals {
  int trials = 0, alarms = 0, planted = 0, found = 0;
  std::size_t worst_rank = 0, sets = 0, agreement = kTop;
  double precision = 0, recall = 0, solve_seconds = 0, all_seconds = 0, products = 0;
};

Detection run_trial(const Communicator& comm, const DetectionCase& check, Trial trial,
                    const DetectOptions& options, Totals& totals) {
  const Graph graph = build_graph(comm, std::move(trial.edges), trial.kind);
  const Expectation expectation = trial.fit(graph);
  const auto timed_solve = [&](const Graph& searched, const OperatorTerms& terms,
                               const EigenOptions& request) {
    totals.solve_seconds -= MPI_Wtime();
    Eigenpairs pairs = solve_on_grid(searched, terms, request);
    totals.solve_seconds += MPI_Wtime();
    totals.products += static_cast<double>(pairs.products);
    return pairs;
  };
  totals.all_seconds -= MPI_Wtime();
  Detection detection = detect_subgraphs(graph, expectation, timed_solve, options);
  totals.all_seconds += MPI_Wtime();
  ++totals.trials;
  totals.alarms += detection.detected ? 1 : 0;
  totals.sets += detection.detected ? detection.sets.size() : 0;
  for (const PlantedSet& planted : trial.planted) {
    const Match match = best_match(detection, planted);
    ++totals.planted;
    totals.precision += match.precision;
    totals.recall += match.recall;
    if (match.jaccard < 0.5) continue;
    totals.found += check.worst_rank == 0 || match.rank <= check.worst_rank ? 1 : 0;
    totals.worst_rank = std::max(totals.worst_rank, match.rank);
  }
  return detection;
}

void shuffle_rows(EdgeList& edges) {
  const auto shuffle = [](auto& column) { std::shuffle(column.begin(), column.end(), RandomStream(1)); };
  shuffle(edges.source);
  shuffle(edges.target);
  shuffle(edges.weight);
}

/// How many of the top ten sets a rank finds by itself from shuffled rows; none if a planted set differs.
std::size_t agreement(const Detection& spread, Trial trial, const DetectOptions& options) {
  shuffle_rows(trial.edges);
  const Detection serial = detect(Communicator(MPI_COMM_SELF), trial, options);
  for (const PlantedSet& planted : trial.planted) {
    const auto found = [&](const Detection& detection) {
      const std::size_t rank = best_match(detection, planted).rank;
      return rank == 0 ? std::vector<VertexId>() : detection.sets[rank - 1].vertices;
    };
    if (found(spread) != found(serial)) return 0;
  }
  std::size_t same = kTop;
  const AnomalousSet* last = serial.sets.data() + std::min(kTop, serial.sets.size());
  for (std::size_t index = 0; spread.detected && index < std::min(kTop, spread.sets.size()); ++index) {
    const auto is_same = [&](const AnomalousSet& set) { return set.vertices == spread.sets[index].vertices; };
    same -= std::any_of(serial.sets.data(), last, is_same) ? 0 : 1;
  }
  return same;
}

Totals run_case(const Communicator& comm, const DetectionCase& check, const Request& request) {
  Totals totals;
  for (std::uint64_t seed = request.seed; totals.trials < std::min(check.trials, request.most_trials);
       ++seed) {
    const Detection detection = run_trial(comm, check, check.draw(comm, seed), request.options, totals);
    if (comm.size() == 1 || seed != request.seed) continue;
    if (comm.is_root())
      totals.agreement = agreement(detection, check.draw(Communicator(MPI_COMM_SELF), seed), request.options);
    comm.broadcast(totals.agreement);
  }
  return totals;
}

bool passes(const DetectionCase& check, const Totals& totals) {
  if (totals.agreement < kLeastAgreement) return false;
  if (totals.planted == 0) return totals.alarms <= check.share * totals.trials;
  return totals.found >= check.share * totals.planted &&
         std::min(totals.precision, totals.recall) >= check.accuracy * totals.planted;
}

std::string summary(const Totals& totals) {
  const std::string outcome =
      totals.planted == 0
          ? fmt::format("alarms {}/{}", totals.alarms, totals.trials)
          : fmt::format("found {}/{}, precision {:.3f}, recall {:.3f}, rank <= {} of {:.1f}", totals.found,
                        totals.planted, totals.precision / totals.planted, totals.recall / totals.planted,
                        totals.worst_rank, static_cast<double>(totals.sets) / totals.trials);
  const double per_trial = 1000.0 / totals.trials;
  return fmt::format("{:<66} solve {:.0f} ms ({:.0f} products), search {:.0f} ms", outcome,
                     totals.solve_seconds * per_trial, totals.products / totals.trials,
                     (totals.all_seconds - totals.solve_seconds) * per_trial);
}

bool run(const Communicator& comm, const Request& request) {
  bool all_pass = true;
  for (const DetectionCase& check : detection_cases()) {
    const auto selects = [&](const std::string& pattern) {
      return std::regex_search(check.name, std::regex(pattern));
    };
    if (!request.patterns.empty() && std::none_of(request.patterns.begin(), request.patterns.end(), selects))
      continue;
    std::string line;
    try {
      const Totals totals = run_case(comm, check, request);
      all_pass = all_pass && passes(check, totals);
      line =
          fmt::format("{} {:<34} {}", passes(check, totals) ? "ok  " : "FAIL", check.name, summary(totals));
      if (comm.size() > 1) line += fmt::format(", {} of {} as on one rank", totals.agreement, kTop);
    } catch (const InputError& missing) {
      line = fmt::format("skip {:<34} {}", check.name, missing.what());
    }
    if (comm.is_root()) fmt::print("{}\n", line);
    static_cast<void>(std::fflush(stdout));
  }
  return all_pass;
}

}  // namespace
}  // namespace residua::test

int main(int argc, char** argv) {  // NOLINT(bugprone-exception-escape)
  MPI_Init(&argc, &argv);
  const bool passed = residua::test::run(residua::Communicator(MPI_COMM_WORLD),
                                         residua::test::parse({argv + 1, argv + argc}));
  MPI_Finalize();
  return passed ? 0 : 1;
}

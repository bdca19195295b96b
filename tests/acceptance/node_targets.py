"""Measures what docs/nodes.md reports: node_targets.py [injected] [clean] [labelled] [large].

All but the last need the public graphs in $RESIDUA_DATA.
"""

import collections
import csv
import io
import os
import subprocess
import sys
import tempfile

import h5py
import numpy as np
import scipy.stats

from link_targets import PROGRAM, print_row, run
from node_cases import CASES, DATA, KINDS, Array, Case, inject, numbered, records, rows_of

LABELLED = ["inj_cora", "reddit", "disney", "books", "enron_spam"]
REAL = ["as-22july06", "ca-HepTh", "email-Enron", "soc-Epinions1", "bitcoin_alpha", "ca-GrQc", "CollegeMsg",
        "dblp_vis", "email-Eu-core", "polblogs"]
SEEDS = [101, 102]  # The detector was designed on seeds 0 to 6.
LEVELS = [0.01, 0.001]


def rank(*arguments: object) -> dict[str, Array]:
    """The columns of the result, by vertex."""
    command = [PROGRAM, "nodes", *map(str, arguments), "--format=csv", "--quiet"]
    text = subprocess.check_output(command, text=True)
    rows = sorted(csv.DictReader(io.StringIO(text)), key=lambda row: (len(row["vertex"]), row["vertex"]))
    return {key: np.array([row[key] for row in rows], kind)
            for key, kind in [("score", float), ("p_value", float), ("kind", str)]}


def rank_case(case: Case) -> dict[str, Array]:
    with h5py.File("case.h5", "w") as file:
        file["edges/source"], file["edges/target"] = case.edges.T
        file["vertices/id"] = np.arange(len(case.features))
        for index, column in enumerate(case.features.T):
            file[f"vertices/attributes/f{index}"] = column
    return rank("case.h5", *(f"--categorical=f{index}" for index in range(case.categories)))


def auc(anomalous: Array, ordinary: Array) -> tuple[float, float]:
    """In percent, with DeLong's standard error."""
    ranks = scipy.stats.rankdata(np.concatenate([anomalous, ordinary]))
    beaten = (ranks[:len(anomalous)] - scipy.stats.rankdata(anomalous)) / len(ordinary)
    beating = (ranks[len(anomalous):] - scipy.stats.rankdata(ordinary)) / len(anomalous)
    return 100 * beaten.mean(), 100 * np.sqrt(sum(each.var(ddof=1) / len(each) for each in (beaten, beating)))


def interval(value: float, error: float) -> str:
    return f"{value:.1f} ({max(0, value - 1.96 * error):.1f} to {min(100, value + 1.96 * error):.1f})"


def mean_of(figures: list[tuple[float, float]]) -> tuple[float, float]:
    values, errors = np.array(figures).T
    return values.mean(), float(np.linalg.norm(errors)) / len(errors)


def seeds_of(name: str) -> list[int]:
    return list(range(SEEDS[0], SEEDS[0] + 20)) if name == "tiny" else SEEDS


def injected() -> bool:
    by_kind = collections.defaultdict(list)
    flagged: dict[str, list[str]] = collections.defaultdict(list)
    print_row("Graph", "AUC (95% interval)")
    for name, make in CASES.items():
        trials = []
        for seed in seeds_of(name):
            random = np.random.default_rng(seed)
            case, kinds = inject(make(random), random)
            trials.append({**rank_case(case), "truth": kinds})
        found = {key: np.concatenate([trial[key] for trial in trials]) for key in trials[0]}
        score, truth = found["score"], found["truth"]
        for kind in KINDS:
            by_kind[kind].append(auc(score[truth == kind], score[truth == ""]))
            flagged[kind] += list(np.where(found["p_value"] <= LEVELS[0], found["kind"], "")[truth == kind])
        print_row(name, interval(*mean_of([by_kind[kind][-1] for kind in KINDS])))
    named = ["feature", "structure", "mismatch"]
    print_row("Injected", "AUC (95% interval)", *(f"Flagged as {each}" for each in named))
    for kind in KINDS:
        print_row(kind, interval(*mean_of(by_kind[kind])),
                  *(f"{flagged[kind].count(each) / len(flagged[kind]):.0%}" for each in named))
    print_row("Mean", interval(*mean_of(sum(by_kind.values(), []))))
    return True


def clean() -> bool:
    """The share of vertices that is flagged where nothing was injected."""
    print_row("Graph", "Vertices", *(f"Flagged at {level}" for level in LEVELS))

    def report(name: str, trials: list[dict[str, Array]]) -> bool:
        p_values = np.concatenate([trial["p_value"] for trial in trials])
        print_row(name, len(trials[0]["p_value"]), *(f"{(p_values <= level).mean():.2%}" for level in LEVELS))
        # An exact level would pass this 39 times in 40.
        return all((p_values <= level).sum() <= scipy.stats.binom.ppf(0.975, len(p_values), level)
                   for level in LEVELS)

    met = [report(name, [rank_case(make(np.random.default_rng(seed))) for seed in seeds_of(name)])
           for name, make in CASES.items()]
    for name in REAL[:4]:
        (path,) = (DATA / name).glob("edges.*")
        edges = numbered(rows_of(f"{name}/{path.name}"))[1]
        met.append(report(name, [rank_case(records(edges, np.random.default_rng(SEEDS[0])))]))
    for name in REAL:
        (path,) = (DATA / name).glob("edges.*")
        met.append(report(f"{name}, no attributes", [rank(path)]))
    for model in ["er", "rmat", "chung-lu"]:
        run("generate", model, "--scale", 14, "--seed", SEEDS[0], "-o", "bare.h5")
        met.append(report(f"{model}, no attributes", [rank("bare.h5")]))
    return all(met)


def labelled() -> bool:
    print_row("Graph", "Anomalies", "AUC (95% interval)")
    figures = []
    for name in LABELLED:
        (edges,), (features,) = (DATA / name).glob("edges.*"), (DATA / name).glob("features.*")
        score = rank(edges, "--attributes", features)["score"]
        truth = np.array([row[1] for row in sorted(np.array(rows_of(f"{name}/labels.csv"), int).tolist())])
        figures.append(auc(score[truth > 0], score[truth == 0]))
        print_row(name, np.count_nonzero(truth), interval(*figures[-1]))
    print_row("Mean", "", interval(*mean_of(figures)))
    return mean_of(figures)[0] >= 68.2


def large() -> bool:
    """2^20 vertices with 32 features in a CSV file, on 2 ranks and on 1."""
    run("generate", "rmat", "--scale", 20, "--degree", 16, "-o", "large.h5")
    random = np.random.default_rng(SEEDS[0])
    rows = [",".join(f"{value:.6g}" for value in row) for row in random.lognormal(size=(4096, 8))]
    with open("large.csv", "w", encoding="utf-8") as file:
        file.write(",".join(["id", *(f"f{index}" for index in range(32))]) + "\n")
        for vertex, (a, b, c, d) in enumerate(random.integers(len(rows), size=(1 << 20, 4)).tolist()):
            file.write(f"{vertex},{rows[a]},{rows[b]},{rows[c]},{rows[d]}\n")
    print_row("Ranks", "Load", "Prepare", "Solve", "Total seconds", "GB on the largest rank")
    met = True
    for ranks in [2, 1]:
        result = run("nodes", "large.h5", "--attributes", "large.csv", "--top", 20, ranks=ranks)
        seconds, gigabytes = result["seconds"], result["peak_memory_bytes"] / 1e9
        print_row(ranks, *(f"{seconds[phase]:.1f}" for phase in ["load", "prepare", "solve", "total"]),
                  f"{gigabytes:.2f}")
        met = met and (ranks == 1 or (seconds["total"] < 120 and ranks * gigabytes < 4))
    return met


def main() -> int:
    parts = {part.__name__: part for part in [injected, clean, labelled, large]}
    with tempfile.TemporaryDirectory() as folder:
        os.chdir(folder)
        missed = [name for name in sys.argv[1:] or parts if not parts[name]()]
    print(f"missed: {', '.join(missed)}" if missed else "all met")
    return 1 if missed else 0


if __name__ == "__main__":
    sys.exit(main())

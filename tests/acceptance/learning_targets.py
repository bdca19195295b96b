"""Measures what docs/learning.md reports: learning_targets.py [choice] [quality] [classifiers] [large].

All but the last need the public graphs in $RESIDUA_DATA.
"""

import csv
import gzip
import os
import statistics
import sys
import tempfile

from link_targets import DATA, print_row, rmat, run, study

DECAYED = "resource-allocation:decay=0.7"
RIVALS = [DECAYED, "local-walk"]
STATIC = ["ca-GrQc", "ca-HepTh", "email-Eu-core", "polblogs", "cora", "as-22july06"]
YEAR = ("--time", "year")
DBLP = DATA / "dblp_vis/edges.csv.gz"


def compare(name: str, graph: str, methods: list[str], *flags: object) -> dict[str, tuple[float, float]]:
    """Times random and AUC. A learned model sees only the period before the one that it is judged on."""
    rows = study(graph, "--method", ",".join(methods), *flags)
    figures = {method: (row["times_random"], row["auc"]) for method, row in rows.items()}
    print_row(name, *(f"{method}: {times:.1f}, {auc:.5f}" for method, (times, auc) in figures.items()))
    return figures


def choice() -> bool:
    """The splits on which the features and defaults were chosen."""
    for since in (2013, 2016, 2019):
        compare(f"dblp_vis from {since}", "dblp_vis", ["learned", *RIVALS], *YEAR, "--since", since,
                "--until", since + 2)
    found = [compare(graph, graph, ["learned", "local-walk"], "--max-pairs", 100000) for graph in STATIC]
    print_row("Mean", *(f"{method}: {statistics.geometric_mean(each[method][0] for each in found):.1f}, "
                        f"{statistics.mean(each[method][1] for each in found):.3f}" for method in found[0]))
    return True


def hits(*flags: object) -> int:
    """How many of the top 1,000 predictions among all authors up to 2021 come true by 2024."""
    with gzip.open(DBLP, "rt", encoding="utf-8") as file:
        later = {frozenset((row["source"], row["target"])) for row in csv.DictReader(file)
                 if 2022 <= int(row["year"]) <= 2024}
    top = run("links", "predict", DBLP, *YEAR, "--until", 2021, "--top", 1000, *flags)["links"]
    return sum(frozenset((row["source"], row["target"])) in later for row in top)


def quality() -> bool:
    run("links", "learn", DBLP, *YEAR, "--until", 2021, "-o", "dblp.model")
    times, auc = compare("dblp_vis", "dblp_vis", RIVALS, *YEAR, "--since", 2022, "--until", 2024,
                         "--learned", "dblp.model")["dblp.model"]
    print_row("Right among the top 1,000", f"learned: {hits('--learned', 'dblp.model')}",
              f"{DECAYED}: {hits('--decay', 0.7)}")
    for graph in ("CollegeMsg", "bitcoin_alpha"):
        compare(graph, graph, ["learned", *RIVALS], "--time", "time")
    return times >= 50 and auc >= 0.84


def classifiers() -> bool:
    """Each is learned from dblp_vis up to 2018, and judged on 2019 to 2021."""
    for name in ("logistic", "svm", "decision-tree", "perceptron", "nearest-neighbors", "naive-bayes",
                 "rbf-network", "bagging", "boosted-trees"):
        before = os.times().children_user
        learned = run("links", "learn", DBLP, *YEAR, "--until", 2018, "--classifier", name, "-o", "model")
        seconds = os.times().children_user - before
        compare(f"{name}, {seconds:.1f} s, accuracy {learned['balanced_accuracy']:.1%}", "dblp_vis",
                [DECAYED], *YEAR, "--since", 2019, "--until", 2021, "--learned", "model",
                "--max-pairs", 150000)
    return True


def large() -> bool:
    graph = rmat(20)
    seconds = []
    for ranks, command, *flags in ((1, "learn", "-o", "model"), (2, "learn", "-o", "model"),
                                   (2, "predict", "--learned", "model")):
        result = run("links", command, graph, *flags, ranks=int(ranks))
        seconds.append(result["seconds"]["total"])
        print_row(command, f"{ranks} ranks", f"{seconds[-1]:.1f} s",
                  f"{result['peak_memory_bytes'] / 1e9:.2f} GB")
    return bool(seconds[1] < 300)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        os.chdir(folder)
        targets = {target.__name__: target for target in (choice, quality, classifiers, large)}
        missed = [name for name in sys.argv[1:] or targets if not targets[name]()]
    sys.exit(f"missed: {', '.join(missed)}" if missed else 0)

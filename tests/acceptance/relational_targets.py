"""Measures what docs/relational.md reports: relational_targets.py [search] [triads] [dblp] [common].

`dblp` needs the public graphs in $RESIDUA_DATA.
"""

import collections
import csv
import gzip
import os
import pathlib
import random
import re
import statistics
import sys
import tempfile

from link_targets import DATA, print_row, run

sys.path.append(str(pathlib.Path(__file__).resolve().parents[1] / "apps"))
import relational_worlds as worlds  # noqa: E402

HERE = pathlib.Path(".")
SEEDS = range(3001, 3021)


def search() -> bool:
    """How often the planted rule is found, and how often anything is chosen where there is none."""
    chosen: dict[bool, list[list[str]]] = {True: [], False: []}
    for planted, runs in chosen.items():
        for seed in SEEDS:
            worlds.write_citations(HERE, seed, planted)
            result = run("links", "learn", "cites.csv", "--directed", *worlds.CITATION_TABLES, "-o", "model")
            runs.append([row["feature"] for row in result["joins"]])
    found = sum(map(worlds.finds_rule, chosen[True]))
    exact = sum(worlds.finds_rule(features) and len(features) == 2 for features in chosen[True])
    fooled = sum(map(bool, chosen[False]))
    print_row("Databases", "Rule found", "And nothing else", "Anything chosen from noise")
    print_row(len(SEEDS), found, exact, fooled)
    return found == len(SEEDS) and fooled == 0


def triads() -> bool:
    """Each model learns on one transitive graph, and scores the pairs of another with 25% of its links."""
    figures = collections.defaultdict(list)
    for seed in SEEDS:
        truth = worlds.write_circles(HERE, seed)
        for template in ("flat", "triad"):
            run("links", "learn", "learn.csv", "--holdout", 0.75, "--markov", template, "-o", "model")
            result = run("links", "score", "revealed.csv", "--pairs", "pairs.csv", "--learned", "model")
            scores = [row["score"] for row in result["links"]]
            figures[template].append((worlds.average_precision(scores, truth),
                                      worlds.log_loss(scores, truth)))
    print_row("Template", "Mean average precision", "Mean log-loss")
    for template, rows in figures.items():
        print_row(template, *(f"{statistics.mean(column):.4g}" for column in zip(*rows)))
    both = list(zip(figures["flat"], figures["triad"]))
    wins = sum(triad[0] > flat[0] for flat, triad in both), sum(triad[1] < flat[1] for flat, triad in both)
    print_row(f"triad is better, of {len(SEEDS)}", *wins)
    return min(wins) > 0.75 * len(SEEDS)


def dblp() -> bool:
    """Models learned on the years to 2021, by how many of their top pairs link in 2022 to 2024."""
    folder = DATA / "dblp_vis"

    def rows_of(name: str) -> list[dict[str, str]]:
        with gzip.open(folder / f"{name}.csv.gz", "rt", encoding="utf-8") as file:
            return list(csv.DictReader(file))

    worlds.write_table(HERE / "paper_word.csv", "paper,word", (
        (row["paper"], word) for row in rows_of("papers")
        for word in re.findall("[a-z]{4,}", row["title"].lower())))
    later = {frozenset((row["source"], row["target"])) for row in rows_of("edges")
             if 2021 < int(row["year"]) < 2025}
    graph = [str(folder / "edges.csv.gz"), "--time=year", "--until=2021"]
    tables = ["--table", str(folder / "paper_author.csv.gz"), "--table", "paper_word.csv"]
    print_row("Model", "Links in the top 2,000", "Seconds to learn", "To predict")
    models: dict[str, list[str]] = {"plain": [], "joins": tables, "triads": ["--markov=triad"]}
    for name, flags in models.items():
        learned = run("links", "learn", *graph, "--since", 2019, *flags, "-o", "model")
        given = tables if name == "joins" else []
        result = run("links", "predict", *graph, *given, "--learned", "model", "--top", 2000)
        hits = sum(frozenset((row["source"], row["target"])) in later for row in result["links"])
        print_row(name, hits, *(f"{each['seconds']['total']:.1f}" for each in (learned, result)))
        for row in learned.get("joins", []):
            print(f"    {row['gain']:6.0f} {row['weight']:6.2f}  {row['feature']}")
    return True


def common() -> bool:
    """The cost of a search where every vertex has one word in common, and four of Zipf's."""
    print_row("Vertices", "Ranks", "Seconds", "Peak MB")
    for scale, ranks in ((14, 1), (17, 1), (17, 2)):
        run("generate", "rmat", "--scale", scale, "--degree", 8, "-o", "graph.h5")
        draw = random.Random(1)
        worlds.write_table(HERE / "words.csv", "vertex,word", (
            (vertex, word) for vertex in range(2**scale)
            for word in ("the", *(f"w{int(1e5 ** draw.random())}" for _ in range(4)))))
        result = run("links", "learn", "graph.h5", "--table", "words.csv", "-o", "model", ranks=ranks)
        seconds = result["seconds"]["total"]
        print_row(f"2^{scale}", ranks, f"{seconds:.1f}", result["peak_memory_bytes"] // 10**6)
    return True


if __name__ == "__main__":
    targets = {target.__name__: target for target in (search, triads, dblp, common)}
    with tempfile.TemporaryDirectory() as scratch:
        os.chdir(scratch)
        met = [targets[name]() for name in sys.argv[1:] or targets]
    sys.exit(0 if all(met) else 1)

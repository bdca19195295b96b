"""Measures what docs/links.md reports: link_targets.py [choice] [quality] [large] [sampled] [hubs] [costs].

The first two need the public graphs in $RESIDUA_DATA.
"""

import json
import os
import pathlib
import random
import statistics
import subprocess
import sys
import tempfile
from typing import Any

PROGRAM = os.environ.get("RESIDUA", str(pathlib.Path(__file__).resolve().parents[2] / "build/bin/residua"))
DATA = pathlib.Path(os.environ.get("RESIDUA_DATA", ".")).resolve()
DEFAULT = "local-walk"


def run(*arguments: object, ranks: int = 0) -> Any:
    launcher = ["mpirun", "--bind-to", "core", "-n", str(ranks)] if ranks else []
    command = [*launcher, PROGRAM, *map(str, arguments), "--format=json", "--quiet"]
    return json.loads(subprocess.check_output(command))


def print_row(*cells: object) -> None:
    print("| " + " | ".join(map(str, cells)) + " |", flush=True)


def study(graph: str, *flags: object) -> dict[str, Any]:
    (edges,) = (DATA / graph).glob("edges.*")
    return {row["method"]: row for row in run("study", "links", edges, *flags)["methods"]}


def rmat(scale: int) -> str:
    run("generate", "rmat", "--scale", scale, "--degree", 8, "-o", f"rmat{scale}.h5")
    return f"rmat{scale}.h5"


def choice() -> bool:
    """The AUC of the candidates for the default, on graphs that `quality` does not use."""
    graphs = ["ca-GrQc", "ca-HepTh", "email-Eu-core", "polblogs", "cora", "as-22july06"]
    methods = [DEFAULT, "local-walk:length=3", "katz", "katz:beta=0.05", "katz:beta=0.0005",
               "resource-allocation", "adamic-adar", "jaccard", "preferential-attachment",
               "rooted-pagerank:tol=1e-6"]
    found = [study(graph, "--method", ",".join(methods), "--max-pairs", 100000) for graph in graphs]
    print_row("Method", *graphs, "Mean AUC", "Mean times random")
    for method in methods:
        aucs = [each[method]["auc"] for each in found]
        print_row(method, *(f"{auc:.3f}" for auc in aucs), f"{statistics.mean(aucs):.3f}",
                  f"{statistics.geometric_mean(each[method]['times_random'] for each in found):.1f}")
    return True


def quality() -> bool:
    found = {"dblp_vis": study("dblp_vis", "--time", "year", "--since", 2022, "--until", 2024),
             "CollegeMsg": study("CollegeMsg", "--time", "time"),
             "bitcoin_alpha": study("bitcoin_alpha", "--time", "time")}
    print_row("Method", *(f"{graph}: times random, its tie noise, AUC" for graph in found))
    for method in found["dblp_vis"]:
        print_row(method, *("{times_random:.1f}, {tie_noise:.2f}, {auc:.3f}".format(**each[method])
                            for each in found.values()))
    return bool(found["dblp_vis"][DEFAULT]["auc"] >= max(found["dblp_vis"]["katz"]["auc"], 0.810))


def large() -> bool:
    graph = rmat(22)
    slowest = 0.0
    for command, top in (("predict", 1000), ("anomalous", 20)):
        result = run("links", command, graph, "--top", top, ranks=2)
        slowest = max(slowest, result["seconds"]["total"])
        print_row(command, f"{result['seconds']['total']:.1f} s",
                  f"{result['peak_memory_bytes'] / 1e9:.2f} GB a rank",
                  f"largest error {result['largest_error']}")
    return slowest < 300


def sampled() -> bool:
    """For a fifth of the links of a graph with large hubs, the stated errors beside the true ones."""
    edges = pathlib.Path(hub_graph("graph500", 17)).read_text().splitlines()[1:]
    pathlib.Path("fifth.csv").write_text("\n".join(["source,target", *edges[::5], ""]))
    score = ("links", "score", "graph50017.csv", "--leave-out", "--pairs")
    result = run(*score, "fifth.csv")
    some = random.Random(1).sample([row for row in result["links"] if row["error"] > 0], 2000)
    pathlib.Path("pairs.csv").write_text("".join(f"{row['source']},{row['target']}\n" for row in some))
    exact = run(*score, "pairs.csv", "--error", 0)["links"]
    misses = [abs(row["score"] - truth["score"]) for row, truth in zip(some, exact)]
    covered = statistics.mean(miss <= 2 * row["error"] for miss, row in zip(misses, some))
    relative = statistics.median(miss / truth["score"] for miss, truth in zip(misses, exact))
    print_row(f"{len(result['links'])} links", f"{result['seconds']['solve']:.1f} s",
              f"median error {relative:.1%}", f"{covered:.1%} within two standard errors")
    return covered > 0.9


def hub_graph(shape: str, scale: int) -> str:
    """A star over an R-MAT graph, two linked hubs that share their neighbours, or Graph500's R-MAT."""
    name = f"{shape}{scale}.csv"
    size = 1 << scale
    if shape == "twins":
        rows = [f"{hub},{leaf}\n" for hub in (size, size + 1) for leaf in range(size)]
        pathlib.Path(name).write_text("".join(["source,target\n", f"{size},{size + 1}\n", *rows]))
    elif shape == "star":
        run("generate", "rmat", "--scale", scale, "--degree", 8, "-o", name)
        with open(name, "a") as file:
            file.writelines(f"{size},{leaf}\n" for leaf in range(size))
    else:
        run("generate", "rmat", "--scale", scale, "--degree", 32, "--abc", ".57,.19,.19", "-o", name)
    return name


def processor_seconds(*arguments: object) -> float:
    before = os.times().children_user
    subprocess.check_call([PROGRAM, *map(str, arguments), "--format=csv", "--quiet"],
                          stdout=subprocess.DEVNULL)
    return os.times().children_user - before


def hubs() -> bool:
    """Whole commands at two sizes. Beside a hub, 16 times the links must not take 64 times as long."""
    met = True
    print_row("Graph", "Vertices", "`anomalous --top 20`", "`predict --per-vertex --top 3`")
    for shape, scales in (("star", (14, 18)), ("twins", (14, 18)), ("graph500", (14, 16))):
        seconds = []
        for scale in scales:
            graph = hub_graph(shape, scale)
            seconds.append([processor_seconds("links", "anomalous", graph, "--top", 20),
                            processor_seconds("links", "predict", graph, "--per-vertex", "--top", 3)])
            print_row(shape, f"2^{scale}", *(f"{each:.2g}" for each in seconds[-1]))
        met &= shape == "graph500" or all(large < 64 * small for small, large in zip(*seconds))
    return met


def costs() -> bool:
    """Seconds of `solve` on one rank. Slow methods get fewer links, and a smaller graph to predict on."""
    for scale in (9, 14):
        run("generate", "rmat", "--scale", scale, "--degree", 2, "--snapshots", 4, "-o", f"{scale}.csv")
    links = sorted({line.rsplit(",", 1)[0] for line in pathlib.Path("14.csv").read_text().splitlines()[1:]})
    random.Random(1).shuffle(links)
    base = "resource-allocation"
    cases = [(len(links), 14, [DEFAULT, "katz", "common-neighbors", "jaccard", "adamic-adar", base,
                               "preferential-attachment", "recency", "shortest-path"]),
             (1000, 14, ["katz --length 0"]),
             (1000, 9, ["simrank", "delivered-current", "best-path-current"]),
             (100, 9, ["rooted-pagerank", "hitting-time", "normed-hitting-time", "commute-time",
                       "normed-commute-time"]),
             (4, 14, ["low-rank", "low-rank-inner-product", "low-rank-katz"]),
             (len(links), 14, [f"{base} --decay 0.7", f"{base} --recency", f"{base} --change 1"]),
             (4, 14, [f"{base} --prune 20", f"{base} --bigrams 8"])]
    print_row("Method", "Links", "Left out", "Largest error", "Top 100")
    for count, scale, methods in cases:
        pathlib.Path("pairs.csv").write_text("\n".join(["source,target", *links[:count], ""]))
        for method in methods:
            flags = ("--time", "time", "--method", *method.split())
            score = ("links", "score", "14.csv", *flags, "--pairs", "pairs.csv")
            results = [run(*score), run(*score, "--leave-out"),
                       run("links", "predict", f"{scale}.csv", *flags, "--top", 100)]
            left_out, top = (f"{result['seconds']['solve']:.2g}" for result in results[1:])
            error = results[0]["largest_error"]
            print_row(f"`{method.replace(base + ' ', '')}`", f"{count:,}", left_out,
                      f"{error:.0e}" if error else 0, top if scale == 14 else f"{top} †")
    return True


def main() -> int:
    checks = {check.__name__: check for check in (choice, quality, large, sampled, hubs, costs)}
    with tempfile.TemporaryDirectory() as folder:
        os.chdir(folder)
        missed = [name for name in sys.argv[1:] or checks if not checks[name]()]
    print("missed: " + ", ".join(missed) if missed else "all met")
    return len(missed)


if __name__ == "__main__":
    sys.exit(main())

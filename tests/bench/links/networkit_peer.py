"""Times `links score` on one rank beside NetworKit on one thread, over the edges of one R-MAT graph.

Run it with a Python that has NetworKit, such as conda-forge's. Each side's time is for scoring pairs on a
graph that is already built, and the best of several tries.
"""

import argparse
import json
import math
import os
import pathlib
import random
import subprocess
import tempfile
import time
from typing import Any

import networkit

PROGRAM = os.environ.get("RESIDUA", str(pathlib.Path(__file__).resolve().parents[3] / "build/bin/residua"))
Pairs = list[tuple[int, int]]


def residua(*arguments: object) -> Any:
    return json.loads(subprocess.check_output([PROGRAM, *map(str, arguments), "--format=json", "--quiet"]))


def read_edges(path: pathlib.Path) -> Pairs:
    ends = (sorted(map(int, line.split(","))) for line in path.read_text().splitlines()[1:])
    return sorted((low, high) for low, high in ends)


def some_rows(edges: Pairs, count: int) -> Pairs:
    """All the edges of a few random sources, since NetworKit's Katz searches once for each source."""
    sources = set(random.Random(1).sample(sorted({source for source, _ in edges}), count))
    return [edge for edge in edges if edge[0] in sources]


def time_peer(index: Any, pairs: Pairs) -> tuple[float, list[Any]]:
    start = time.perf_counter()
    scores = index.runOn(pairs)
    return time.perf_counter() - start, scores


def largest_difference(ours: list[Any], theirs: list[Any]) -> float:
    by_pair = {(int(row["source"]), int(row["target"])): row["score"] for row in ours}
    return max(math.fabs(by_pair[pair] - score) for pair, score in theirs)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--scale", type=int, default=18)
    parser.add_argument("--tries", type=int, default=3)
    parser.add_argument("--katz-sources", type=int, default=200, help="NetworKit scores only their edges")
    options = parser.parse_args()
    networkit.setNumberOfThreads(1)
    with tempfile.TemporaryDirectory() as folder:
        path = pathlib.Path(folder) / "rmat.csv"
        residua("generate", "rmat", "--scale", options.scale, "--degree", 8, "-o", path)
        edges = read_edges(path)
        graph = networkit.Graph(1 << options.scale)
        for source, target in edges:
            graph.addEdge(source, target)
        print(f"NetworKit {networkit.__version__}; {len(edges)} edges; pairs a second")
        print("| Method | residua | NetworKit | Ratio | Largest difference |\n|---|---|---|---|---|")
        peers = networkit.linkprediction
        cases = [("adamic-adar", peers.AdamicAdarIndex(graph), edges),
                 ("jaccard", peers.JaccardIndex(graph), edges),
                 ("katz", peers.KatzIndex(graph, 4, 0.005), some_rows(edges, options.katz_sources))]
        for method, index, pairs in cases:
            ours = theirs = 0.0
            for _ in range(options.tries):
                result = residua("links", "score", path, "--method", method)
                seconds, scores = time_peer(index, pairs)
                ours = max(ours, len(edges) / result["seconds"]["solve"])
                theirs = max(theirs, len(pairs) / seconds)
            # NetworKit's Katz does not count every walk, so it is a peer in speed alone.
            difference = "" if method == "katz" else f"{largest_difference(result['links'], scores):.0e}"
            print(f"| {method} | {ours:,.0f} | {theirs:,.0f} | {ours / theirs:,.1f} | {difference} |")


if __name__ == "__main__":
    main()

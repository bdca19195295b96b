"""Checks the partitioners' targets at 64 parts: partition_targets.py [methods] [reuse] [large] [memory].

Times are compared in seconds of processor time, so that other work on the machine does not decide them.
"""

import json
import os
import pathlib
import random
import resource
import subprocess
import sys
import tempfile
from typing import Any

PROGRAM = os.environ.get("RESIDUA", str(pathlib.Path(__file__).resolve().parents[2] / "build/bin/residua"))
LARGEST_REAL = ["soc-Epinions1", "citeulike_bipartite", "email-Enron"]


def run(*arguments: object, ranks: int = 0) -> Any:
    launcher = ["mpirun", "--oversubscribe", "-n", str(ranks)] if ranks else []
    before = resource.getrusage(resource.RUSAGE_CHILDREN)
    command = [*launcher, PROGRAM, *map(str, arguments), "--format=json", "--quiet"]
    result = json.loads(subprocess.check_output(command))
    after = resource.getrusage(resource.RUSAGE_CHILDREN)
    result["processor_seconds"] = after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime
    return result


def partition(graph: object, method: str, *more: object, ranks: int = 0) -> Any:
    return run("partition", graph, "--method", method, "--parts", 64, *more, ranks=ranks)


def rmat(scale: int, name: str) -> str:
    run("generate", "rmat", "--scale", scale, "--degree", 8, "-o", name)
    return name


def methods() -> bool:
    graphs = {"R-MAT 2^18": rmat(18, "rmat.h5")}
    for name in LARGEST_REAL:
        (path,) = (pathlib.Path(os.environ["RESIDUA_DATA"]) / name).glob("edges.*")
        run("import", path, "-o", name + ".h5")
        graphs[name] = name + ".h5"
    passed = True
    for name, graph in graphs.items():
        # Loading and counting take as long whatever the method.
        overhead = min(partition(graph, "random")["processor_seconds"] for _ in range(3))
        plain, polished, fast = results = [
            partition(graph, method) for method in ("plain-hypergraph", "hypergraph", "fast-hypergraph")]
        for result in results:
            result["processor_seconds"] -= overhead
            print(f"{name:20} {result['method']:17} saves {result['volume_saved']:.1%}, imbalance "
                  f"{result['imbalance']:.3f} and {result['vector_imbalance']:.3f}, "
                  f"{result['processor_seconds']:.2f} s", flush=True)
        real = name in LARGEST_REAL
        passed &= fast["processor_seconds"] <= plain["processor_seconds"] / 10
        passed &= fast["volume_saved"] >= plain["volume_saved"] * (0.8 if real else 1)
        passed &= real or (polished["volume_saved"] >= 0.3
                           and max(polished["imbalance"], polished["vector_imbalance"]) <= 1.1)
    return passed


def reuse() -> bool:
    """20 steps, each a job that starts from the last one's file, and then the vertices are reshuffled."""
    lines = pathlib.Path(rmat(15, "all.csv")).read_text().split()[1:]
    edges = [tuple(map(int, line.split(","))) for line in lines]
    arrival = random.Random(1).sample(range(2 ** 15), 2 ** 15)
    actions = []
    worst = 0.0
    for step in range(21):
        present = 2 ** 15 * 1.05 ** (step - 20)
        rows = (f"{u} {v}\n" for u, v in edges if max(arrival[u], arrival[v]) < present)
        pathlib.Path("step.txt").write_text("".join(rows))
        earlier = ("--from", f"{step - 1}.h5") if step else ()
        kept = partition("step.txt", "hypergraph", *earlier, "--parts-only", "-o", f"{step}.h5")
        if step:
            ratio = kept["volume"] / partition("step.txt", "hypergraph")["volume"]
            print(f"step {step}: {kept['action']}, {ratio:.3f} of a fresh partition's volume", flush=True)
            actions.append(kept["action"])
            worst = max(worst, ratio)
    pathlib.Path("step.txt").write_text("".join(f"{arrival[u]} {arrival[v]}\n" for u, v in edges))
    reshuffled = partition("step.txt", "hypergraph", "--from", "20.h5")["action"]
    print(f"worst {worst:.3f}; reshuffled: {reshuffled}")
    return worst <= 1.15 and "repartitioned" not in actions and reshuffled == "repartitioned"


def large() -> bool:
    result = partition(rmat(23, "large.h5"), "fast-hypergraph")
    print({key: result[key] for key in ("volume_saved", "imbalance", "vector_imbalance", "processor_seconds",
                                        "peak_memory_bytes")})
    return bool(result["volume_saved"] >= 0.3)


def memory() -> bool:
    """Peak memory above an idle job's, on 16 ranks against one, with and without a hub."""
    scale = int(os.environ.get("SCALE", "23"))
    graph = rmat(scale, "large.h5")
    pathlib.Path("hub.txt").write_text("".join(f"1 {vertex}\n" for vertex in range(0, 2 ** scale, 2)))
    run("import", graph, "hub.txt", "-o", "hub.h5")
    tiny = rmat(8, "tiny.h5")
    idle = {ranks: partition(tiny, "random", ranks=ranks)["peak_memory_bytes"] for ranks in (1, 16)}
    passed = True
    for path in (graph, "hub.h5"):
        one, many = (partition(path, "fast-hypergraph", ranks=ranks)["peak_memory_bytes"] - idle[ranks]
                     for ranks in (1, 16))
        print(f"{path}: {one / 2 ** 20:.0f} MiB on 1 rank, {many / 2 ** 20:.0f} MiB on 16", flush=True)
        passed &= many <= one / 4
    return passed


def main() -> int:
    checks = {check.__name__: check for check in (methods, reuse, large, memory)}
    with tempfile.TemporaryDirectory() as folder:
        os.chdir(folder)
        return 0 if all([checks[name]() for name in sys.argv[1:] or checks]) else 1


if __name__ == "__main__":
    sys.exit(main())

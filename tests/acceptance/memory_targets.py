"""Checks that memory shrinks with more ranks, and that `plan` foresees it.

    memory_targets.py shrinking [--scale 23] [--jobs import partition detect] [--graphs plain hub]
    memory_targets.py plan [--scales 20 21 22 23 24 25] [--ranks 1 2 4 8] [--jobs detect eigs]
    memory_targets.py series [--scale 18] [--ranks 1 2] [--windows 1 4] [--family rmat] [--degree 8]

It needs a build with the tests, an mpirun that may start 32 ranks, and room in $TMPDIR.
"""

import argparse
import itertools
import pathlib
import sys
import tempfile

sys.path.insert(0, str(pathlib.Path(__file__).resolve().parents[1] / "sizing"))
from measurement import generate, jobs_on, measure, run, with_hub  # noqa: E402

MEBIBYTE = 2**20


def shrinking(folder: pathlib.Path, options: argparse.Namespace) -> bool:
    """The baseline is the same command on as many ranks, with a graph of 64 vertices."""
    idle = jobs_on(generate(folder / "tiny.h5", 6))
    baseline = {(job, ranks): measure(*idle[job], ranks=ranks).resident
                for job in options.jobs for ranks in (1, 16)}
    plain = generate(folder / "graph.h5", options.scale)
    passed = True
    for name in options.graphs:
        commands = jobs_on(with_hub(plain, options.scale) if name == "hub" else plain)
        for job in options.jobs:
            memory = {ranks: measure(*commands[job], ranks=ranks) for ranks in (1, 4, 16, 32)}
            alone, shared = ((memory[ranks].resident - baseline[job, ranks]) / MEBIBYTE for ranks in (1, 16))
            largest = [memory[ranks].largest_allocation / MEBIBYTE for ranks in (4, 16, 32)]
            print(f"{name:6}{job:10}{alone:5.0f} MiB on 1 rank, {shared:4.0f} on 16: {shared / alone:.3f}",
                  f"(allocated {memory[16].allocated / memory[1].allocated:.3f});",
                  "largest allocation", ", ".join(f"{size:.1f}" for size in largest), flush=True)
            passed &= shared <= alone / 4 and largest[0] > largest[1] > largest[2]
    return passed


def plan(folder: pathlib.Path, options: argparse.Namespace) -> bool:
    passed = True
    for scale in options.scales:
        graph = generate(folder / "graph.h5", scale, options.family, options.degree)
        size = ["--vertices", 2**scale, "--edges", 2**scale * options.degree // 2]
        for job in options.jobs:
            for ranks in options.ranks:
                peak = run(job, graph, ranks=ranks)["peak_memory_bytes"]
                plans = [run("plan", *given, "--for", job, "--ranks", ranks) for given in ([graph], size)]
                errors = [each["memory_bytes_per_rank"] / peak - 1 for each in plans]
                least = plans[0]["least_memory_bytes_per_rank"] / peak
                print(f"2^{scale} {job:7}on {ranks}: {peak / MEBIBYTE:5.0f} MiB; plan {errors[0]:+.1%} from",
                      f"the graph, {errors[1]:+.1%} from its size; refused under {least:.0%}", flush=True)
                passed &= all(abs(error) <= 0.2 for error in errors) and least <= 1
    return passed


def series(folder: pathlib.Path, options: argparse.Namespace) -> bool:
    graph = folder / "series.h5"
    run("generate", options.family, "--scale", options.scale, "--degree", options.degree, "--snapshots", 12,
        "-o", graph)
    passed = True
    for job, window, ranks in itertools.product(("detect", "eigs"), options.windows, options.ranks):
        flags = ["--time", "time", "--window", window, *(["-k", 2, "--tol", 1e-2] if job == "eigs" else [])]
        peak = run(job, graph, *flags, ranks=ranks)["peak_memory_bytes"]
        error = run("plan", graph, *flags, "--for", job, "--ranks", ranks)["memory_bytes_per_rank"] / peak - 1
        print(f"{job:7}window {window} on {ranks}: {peak / MEBIBYTE:5.0f} MiB; plan {error:+.1%}", flush=True)
        passed &= abs(error) <= 0.2
    return passed


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    checks = parser.add_subparsers(required=True)
    check = checks.add_parser("shrinking")
    check.set_defaults(check=shrinking)
    check.add_argument("--scale", type=int, default=23)
    check.add_argument("--jobs", nargs="+", default=["import", "partition", "detect"])
    check.add_argument("--graphs", nargs="+", choices=["plain", "hub"], default=["plain", "hub"])
    check = checks.add_parser("plan")
    check.set_defaults(check=plan)
    check.add_argument("--scales", type=int, nargs="+", default=range(20, 26))
    check.add_argument("--ranks", type=int, nargs="+", default=[1, 2, 4, 8])
    check.add_argument("--jobs", nargs="+", default=["detect", "eigs"])
    check.add_argument("--family", default="rmat")
    check.add_argument("--degree", type=int, default=8)
    check = checks.add_parser("series")
    check.set_defaults(check=series)
    check.add_argument("--scale", type=int, default=18)
    check.add_argument("--ranks", type=int, nargs="+", default=[1, 2])
    check.add_argument("--windows", type=int, nargs="+", default=[1, 4])
    check.add_argument("--family", default="rmat")
    check.add_argument("--degree", type=int, default=8)
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        return 0 if options.check(pathlib.Path(folder), options) else 1


if __name__ == "__main__":
    sys.exit(main())

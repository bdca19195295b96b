"""Measures `detect --time` and `eigs --time` against their targets; docs/time.md quotes the results.

Usage: time_steps.py PART [--seed FIRST] [--trials N] [--scale N]
"""

import argparse
import functools
import itertools
import json
import os
import pathlib
import statistics
import subprocess
import sys
import tempfile
from typing import Any

import numpy as np
import numpy.typing as npt

PROGRAM = os.environ.get("RESIDUA", str(pathlib.Path(__file__).resolve().parents[2] / "build/bin/residua"))
WEEK = 7 * 86400
PROFILE = (0.2, 0.4, 0.6, 0.8, 1, 0.75, 0.5, 0.25)
Rows = npt.NDArray[np.int64]


def run(*arguments: object) -> Any:
    return json.loads(subprocess.check_output([PROGRAM, *map(str, arguments), "--format", "json", "--quiet"]))


def write_rows(parts: list[Rows]) -> list[str]:
    lines = (f"{source},{target},{time}\n" for source, target, time in np.concatenate(parts).tolist())
    pathlib.Path("rows.csv").write_text("source,target,time\n" + "".join(lines))
    return ["rows.csv", "--time", "time"]


def at_times(pairs: Rows, times: Any) -> Rows:
    return np.column_stack([pairs, np.broadcast_to(times, len(pairs))])


def shuffled_pairs(draw: np.random.Generator, members: Rows) -> Rows:
    return draw.permutation(np.array(list(itertools.combinations(members, 2))))


def first_set(step: Any) -> set[str]:
    return set(step["sets"][0]["vertices"]) if step["sets"] else set()


def matches(vertices: Any, members: Any) -> bool:
    found, planted = set(vertices), set(map(str, members))
    return len(found & planted) >= len(found | planted) / 2


def check(name: str, value: float, least: float = -np.inf, most: float = np.inf) -> bool:
    met = least <= value <= most
    print(f"{name:72} {value:8.3g}  {'' if met else 'MISSED'}", flush=True)
    return met


@functools.cache
def categorised_pairs() -> tuple[Rows, npt.NDArray[np.float64]]:
    pairs = np.column_stack(np.triu_indices(1024, 1))
    chance = (pairs + 10.0).prod(1) ** (-2 / 3) * np.where(pairs[:, 0] % 3 == pairs[:, 1] % 3, 10, 1)
    chance *= 5 * 1024 / chance.sum()
    return pairs, chance


def dynamic_case(seed: int, peak: float) -> tuple[list[str], set[str]]:
    """Eight independent snapshots of three categories, and 15 vertices that densify and disperse."""
    draw = np.random.default_rng([seed, round(100 * peak)])
    pairs, chance = categorised_pairs()
    members = draw.choice(1024, 15, replace=False)
    signal = shuffled_pairs(draw, members)
    parts = []
    for time, share in enumerate(PROFILE):
        parts += [at_times(pairs[draw.random(len(pairs)) < chance], time),
                  at_times(signal[:round(105 * peak * share)], time)]
    return write_rows(parts), set(map(str, members))


def write_categories() -> list[str]:
    pathlib.Path("kinds.csv").write_text("vertex,kind\n" + "".join(f"{i},{i % 3}\n" for i in range(1024)))
    return ["--attributes", "kinds.csv", "--category", "kind"]


def dynamic(options: argparse.Namespace) -> list[bool]:
    kinds = write_categories()
    seeds = range(options.seed, options.seed + (options.trials or 50))

    def top_eigenvalue(seed: int, peak: float, model: list[str]) -> Any:
        table, _ = dynamic_case(seed, peak)
        return run("eigs", *table, "--filter", "matched", "-k", 1, *model)["eigenvalues"][0]

    def auc(peak: float, model: list[str]) -> float:
        null, planted = (np.array([top_eigenvalue(seed, each, model) for seed in seeds])
                         for each in (0, peak))
        return float((planted[:, None] > null).mean())

    return [check("AUC of the top eigenvalue, no categories, 75% peak", auc(0.75, []), most=0.7),
            check("AUC of the top eigenvalue, categories, 30% peak", auc(0.3, kinds), least=0.98)]


def naming(options: argparse.Namespace) -> list[bool]:
    kinds = write_categories()
    seeds = range(options.seed, options.seed + (options.trials or 30))
    results = []
    for name in ("flat", "matched"):
        hits = sizes = 0
        for seed in seeds:
            table, members = dynamic_case(seed, 0.3)
            named = first_set(run("detect", *table, "--window", 8, "--filter", name, *kinds)["steps"][-1])
            hits += len(named & members)
            sizes += len(named)
        label = f"30% peak, {name} filter"
        results += [check(f"recall, {label}", hits / (15 * len(seeds)), least=0.85),
                    check(f"precision, {label}", hits / max(sizes, 1))]
    return results


def alarms_and_finds(seed: int, kind: list[str], reading: list[str]) -> tuple[bool, bool]:
    """An alarm is a set at any step. The planted set is in one snapshot, and must be first at its step."""
    family = "sbm" if "--category" in reading else ("rmat", "chung-lu")[seed // 8 % 2]
    generate = ["generate", family, "--scale", 10, "--snapshots", 8, "--persistence", 0.8, *kind,
                "-o", "g.h5"]
    detect = ["detect", "g.h5", "--time", "time", *reading]
    run(*generate, "--seed", 2 * seed)
    alarm = any(step["detected"] for step in run(*detect)["steps"])
    profile = ",".join(str(int(time == seed % 8)) for time in range(8))
    planted = run(*generate, "--seed", 2 * seed + 1, "--plant", "12:0.85", "--profile", profile)["planted"]
    return alarm, matches(first_set(run(*detect)["steps"][seed % 8]), planted[0]["vertices"])


def persistent(options: argparse.Namespace) -> list[bool]:
    full = options.trials or 200
    cases: list[tuple[list[str], list[str], int]] = [
        ([], [], full), ([], ["--window", "4"], full // 4), (["--directed"], ["--directed"], full // 8),
        (["--weighted"], ["--weight", "weight"], full // 8), ([], ["--category", "category"], full // 8)]
    results = []
    for kind, reading, trials in cases:
        outcomes = [alarms_and_finds(options.seed + trial, kind, reading) for trial in range(trials)]
        alarms, found = map(sum, zip(*outcomes))
        label = " ".join(reading) or "defaults"
        results += [check(f"{label}: alarms in {trials} null series", alarms, most=0.075 * trials),
                    check(f"{label}: planted sets found", found, least=0.9 * trials)]
    return results


def turnover(options: argparse.Namespace) -> list[bool]:
    """Null series of small Chung-Lu snapshots, in which a third of the vertices are replaced at each step."""
    trials = options.trials or 20
    results = []
    for (vertices, edges), window in itertools.product(((100, 200), (400, 1800)), (1, 4)):
        draw = np.random.default_rng(options.seed)
        shares = np.arange(1, vertices + 1) ** (-2 / 3)
        alarms = 0
        for _ in range(trials):
            names, parts = np.arange(vertices), []
            for time in range(8):
                names = np.where(draw.random(vertices) < 1 / 3, names + vertices, names)
                parts.append(at_times(draw.choice(names, (edges, 2), p=shares / shares.sum()), time))
            steps = run("detect", *write_rows(parts), "--window", window)["steps"]
            alarms += any(step["detected"] for step in steps)
        results.append(check(f"{vertices} vertices, window {window}: alarms in {trials} null series", alarms,
                             most=0.075 * trials))
    return results


def messages(options: argparse.Namespace) -> list[bool]:
    path = pathlib.Path(os.environ["RESIDUA_DATA"]) / "CollegeMsg/edges.csv.gz"
    rows = np.loadtxt(path, dtype=np.int64, delimiter=",", skiprows=1)
    start, end = rows[:, 2].min(), rows[:, 2].max()
    weeks = range(start, end + 1, WEEK)
    people = np.unique(rows[:, :2])
    draw = np.random.default_rng(options.seed)
    results = []
    for window in (1, 4):
        flags = ["--step", "1w", "--window", window]
        for pool in ("anyone", "that week's senders"):
            first = 0
            for week, time in enumerate(weeks):
                active = np.unique(rows[(rows[:, 2] - start) // WEEK == week, 0])
                candidates = people if pool == "anyone" or len(active) < 12 else active
                members = draw.choice(candidates, 12, replace=False)
                burst = at_times(shuffled_pairs(draw, members)[:56], draw.integers(time, time + WEEK, 56))
                steps = run("detect", *write_rows([rows, burst]), *flags)["steps"]
                first += matches(first_set(steps[week]), members)
            label = f"window {window}, burst among {pool}: first in weeks, of {len(weeks)}"
            results.append(check(label, first, least=0.9 * len(weeks)))
        for edges in (66, 33):
            reports = 0
            for _ in range(options.trials or 10):
                members = draw.choice(people, 12, replace=False)
                group = [at_times(shuffled_pairs(draw, members)[:edges], time) for time in weeks]
                steps = run("detect", *write_rows([rows, *group]), *flags)["steps"]
                reports += sum(len(set(each["vertices"]) & set(map(str, members))) > len(each["vertices"]) / 2
                               for step in steps[window:] for each in step["sets"])
            label = f"window {window}, {edges} of 66 pairs every week: reports after the first window"
            results.append(check(label, reports, most=0 if edges == 66 else np.inf))
    return results


def cost(options: argparse.Namespace) -> list[bool]:
    """The static run is on one snapshot, without its loading. A step includes fetching its spooled rows."""
    results = []
    for family in ("rmat", "chung-lu"):
        generate = ["generate", family, "--scale", options.scale, "--degree", 8, "--seed", options.seed]
        run(*generate, "--snapshots", 10, "--persistence", 0.95, "-o", "series.h5")
        run(*generate, "-o", "one.h5")
        first, *later = (step["seconds"] for step in run("eigs", "series.h5", "--time", "time")["steps"])
        results.append(check(f"{family}: a later step of eigs over the first, of {first:.2f} s",
                             statistics.mean(later) / first, most=0.5))
        runs = [run("detect", "one.h5")["seconds"] for _ in range(3)]
        static = statistics.median(seconds["prepare"] + seconds["solve"] for seconds in runs)
        _, *later = (step["seconds"] for step in run("detect", "series.h5", "--time", "time")["steps"])
        label = f"{family}: the slowest later step of detect over a static run, of {static:.2f} s"
        results.append(check(label, max(later) / static, most=1))
    return results


def memory(options: argparse.Namespace) -> list[bool]:
    """Twelve snapshots fill the window and its past, so a longer series should need no more."""
    peaks = []
    for snapshots in (12, 48):
        run("generate", "chung-lu", "--scale", options.scale, "--degree", 8, "--seed", options.seed,
            "--snapshots", snapshots, "--persistence", 0.95, "-o", "series.h5")
        peaks.append(run("detect", "series.h5", "--time", "time")["peak_memory_bytes"] / 1e6)
    return [check(f"peak memory of 48 snapshots over that of 12, {peaks[0]:.0f} MB", peaks[1] / peaks[0],
                  most=1.2)]


def main() -> int:
    parts = {part.__name__: part for part in (dynamic, naming, persistent, turnover, messages, cost, memory)}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("part", choices=parts)
    parser.add_argument("--seed", type=int, default=50_000)
    parser.add_argument("--trials", type=int)
    parser.add_argument("--scale", type=int, default=18)
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        os.chdir(folder)
        return 0 if all(parts[options.part](options)) else 1


if __name__ == "__main__":
    sys.exit(main())

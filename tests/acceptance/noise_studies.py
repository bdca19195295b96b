"""Measures corruption, fusion and the detection studies.

Usage: noise_studies.py errors|level|level-of-files|paper|smallest [--seed N] [--scale N]
"""

import argparse
import itertools
import os
import sys
import tempfile

import h5py
import numpy as np

from partition_targets import run
from time_steps import check

MECHANISMS = ("deletion", "uniform", "degree", "vertex", "snowball", "similarity")
PAIRS = ("deletion+degree", "vertex+uniform", "snowball+similarity")
FAMILIES = {"R-MAT": ["--family", "rmat"],
            "Graph500 R-MAT": ["--family", "rmat", "--abc", ".57,.19,.19"],
            "Chung-Lu": ["--family", "chung-lu"]}


def edges_in(path: str) -> np.ndarray:
    """A number for each edge, ascending."""
    with h5py.File(path) as file:
        one, other = (file["edges"][end][:].astype(np.int64) for end in ("source", "target"))
    return np.sort(np.minimum(one, other) << 32 | np.maximum(one, other))


def errors(options: argparse.Namespace) -> list[bool]:
    """The error is counted here, from the files."""
    run("generate", "rmat", "--scale", options.scale or 22, "--seed", options.seed, "-o", "true.h5")
    truth = edges_in("true.h5")
    results = []
    for mechanism in MECHANISMS:
        corrupt = ("corrupt", "true.h5", "--mechanism", mechanism, "--error", 0.2, "-o", "seen.h5")
        made = run(*corrupt)
        seen = edges_in("seen.h5")
        kept = np.count_nonzero(truth[np.searchsorted(truth, seen) % len(truth)] == seen)
        error = (len(truth) + len(seen) - 2 * kept) / len(truth)
        run(*corrupt, ranks=3)
        results += [check(f"{mechanism}: edge error, in percent", 100 * error, 19, 21),
                    check("  the same edges on 3 ranks", np.array_equal(edges_in("seen.h5"), seen), least=1)]
        check("  processor seconds on one rank", made["processor_seconds"])
        check("  gigabytes", made["peak_memory_bytes"] / 1e9)
    return results


def level(options: argparse.Namespace) -> list[bool]:
    results = []
    for (name, family), error in zip(FAMILIES.items(), (0.2, 0.4, 0.6)):
        study = run("study", "roc", *family, "--mechanism", ",".join(PAIRS), "--fusion", "sum,bayes",
                    "--error", error, "--baselines", "none", "--trials", 200, "--seed", options.seed)
        results += [check(f"{name}, error {error}, {curve['mechanism']}, {curve['fusion']}: alarms in 100",
                          curve["false_alarms"], most=5) for curve in study["curves"]]
    return results


def level_of_files(options: argparse.Namespace) -> list[bool]:
    """Three observations go through the commands, and the posterior is not told how they went wrong."""
    alarms: dict[str, list[bool]] = {}
    cases = itertools.product(FAMILIES.values(), zip(MECHANISMS, np.roll(MECHANISMS, 1)))
    for seed, (family, (twice, once)) in enumerate(cases, options.seed):
        run("generate", *family[1:], "--scale", options.scale or 14, "--seed", seed, "-o", "true.h5")
        for index, mechanism in enumerate((twice, twice, once)):
            run("corrupt", "true.h5", "--mechanism", mechanism, "--seed", 3 * seed + index,
                "-o", f"{index}.h5")
        case = "with similarity" if "similarity" in (twice, once) else "other mechanisms"
        for method in ("sum", "bayes"):
            run("fuse", "0.h5", "1.h5", "2.h5", "--method", method, "-o", "fused.h5")
            for flags in ("--weight weight", ""):
                detected = run("detect", "fused.h5", *flags.split())["detected"]
                alarms.setdefault(f"{case}, {method} {flags}", []).append(detected)
    return [check(f"{name}: alarms in {len(each)}", sum(each), most=1) for name, each in alarms.items()]


def paper(options: argparse.Namespace) -> list[bool]:
    seconds = run("study", "roc", "--seed", options.seed, ranks=2)["seconds"]["total"]
    study = run("study", "roc", "--seed", options.seed, "--statistic", "evidence,chi-squared,l1")
    bounds = {"evidence": (0.99, 1), "chi-squared": (0.85, 0.96), "l1": (0.9, 1)}
    return [check("seconds for the 1,000 default trials on 2 ranks", seconds, most=30),
            *(check(f"AUC of {curve['statistic']}", curve["auc"], *bounds.get(curve["statistic"], (0, 1)))
              for curve in study["curves"])]


def smallest(options: argparse.Namespace) -> list[bool]:
    results = []
    for name, family in FAMILIES.items():
        study = run("study", "roc", *family, "--scale", options.scale or 18, "--smallest",
                    "--seed", options.seed)
        for search in study["smallest"]:
            tried = " ".join("{size}:{recovered}/{plantings}".format(**size) for size in search["sizes"])
            results.append(check(f"{name}, {search['statistic']} ({tried})", search["size"] or np.inf,
                                 most=6 if search["statistic"] == "evidence" else np.inf))
    return results


def main() -> int:
    parts = {"errors": errors, "level": level, "level-of-files": level_of_files, "paper": paper,
             "smallest": smallest}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("part", choices=parts)
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--scale", type=int)
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        os.chdir(folder)
        return 0 if all(parts[options.part](options)) else 1


if __name__ == "__main__":
    sys.exit(main())

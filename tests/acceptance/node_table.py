#!/usr/bin/python3
"""Reruns the tables of docs/node-methods.md, and checks that Hide and Mask reveal swapped features.

usage: node_table.py [thanksgiving] [books] [disney] [enron] [-- FLAGS OF study nodes]

The labelled graphs are in $RESIDUA_DATA. $RESIDUA may hold a launcher before the program.
"""

import json
import os
import pathlib
import shlex
import subprocess
import sys
from typing import Any

ROOT = pathlib.Path(__file__).resolve().parents[2]
PROGRAM = shlex.split(os.environ.get("RESIDUA", str(ROOT / "build/bin/residua")))

# The reduced features are those that MADAN's authors use. On Books they leave out only a constant column.
GRAPHS = {
    "books": ("books", ["--part", "test"]),
    "disney": ("disney_original", ["--reduced", "MinPricePrivateSeller,Avg_Rating"]),
    "enron": ("enron_spam", ["--reduced", "f0,f5,f9,f11,f12"]),
}


def arguments_for(name: str) -> list[str]:
    if name == "thanksgiving":
        return []
    folder, flags = GRAPHS[name]
    edges, features, labels = (str(next(pathlib.Path(os.environ["RESIDUA_DATA"], folder).glob(f"{stem}.*")))
                               for stem in ("edges", "features", "labels"))
    return [edges, "--attributes", features, "--labels", labels, *flags]


def print_rows(name: str, study: Any) -> None:
    print(f"{name}: {study['anomalies']} anomalies in {study['vertices']} vertices, {study['seeds']} seeds")
    for row in study["methods"]:
        cells = [row[key] for key in ("experiment", "value", "detector", "reproduce") if row[key] is not None]
        for key in ("auc", "gain", "label"):
            values = (row.get(key + end) for end in ("", "_low", "_high"))
            figures = [f"{100 * value:.1f}" for value in values if value is not None]
            cells += [key, *figures] if figures else []
        print("   ", *cells, flush=True)


def reveals_swaps(study: Any) -> bool:
    """With the means 4 deviations apart, the first detector is at chance alone and reaches 0.95 otherwise."""
    rows = [row for row in study["methods"] if (row["experiment"], row["value"]) == ("separation", 4)]
    return len(rows) == 3 and all(
        abs(row["auc"] - 0.5) < 0.05 if row["reproduce"] == "none" else row["auc"] >= 0.95 for row in rows)


def main(words: list[str]) -> int:
    cut = words.index("--") if "--" in words else len(words)
    missed = False
    for name in words[:cut] or ["thanksgiving", *GRAPHS]:
        flags = [*arguments_for(name), "--seeds", "10", "--format", "json", "-q", *words[cut + 1:]]
        study = json.loads(subprocess.check_output([*PROGRAM, "study", "nodes", *flags]))
        print_rows(name, study)
        if name == "thanksgiving":
            missed = not reveals_swaps(study)
            print("Hide and Mask reveal the swapped features:", "missed" if missed else "met")
    return int(missed)


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))

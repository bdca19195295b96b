"""Checks `eigs --tol 1e-8` on every graph of $RESIDUA_DATA/eigenvalues.tsv, on 1, 2, 3, 4 and 6 ranks."""

import json
import os
import pathlib
import subprocess
import sys

PROGRAM = os.environ.get("RESIDUA", str(pathlib.Path(__file__).resolve().parents[2] / "build/bin/residua"))
RELATIVE_LIMIT = 1e-7


def relative_error(graph: pathlib.Path, ranks: int, reference: list[float]) -> float:
    command = ["mpirun", "--oversubscribe", "-n", str(ranks), PROGRAM, "eigs", str(graph), "--tol", "1e-8",
               "--format", "json", "--quiet"]
    found = json.loads(subprocess.check_output(command))["eigenvalues"]
    return float(max(abs(value / expected - 1) for value, expected in zip(found, reference, strict=True)))


def main() -> int:
    data = pathlib.Path(os.environ["RESIDUA_DATA"])
    worst = 0.0
    for line in (data / "eigenvalues.tsv").read_text().splitlines()[1:]:
        name, _, _, *values = line.split("\t")
        (graph,) = (data / name).glob("edges.*")
        errors = [relative_error(graph, ranks, list(map(float, values))) for ranks in (1, 2, 3, 4, 6)]
        print(f"{name:20}", *(f"{error:.1e}" for error in errors), flush=True)
        worst = max(worst, *errors)
    return 0 if worst <= RELATIVE_LIMIT else 1


if __name__ == "__main__":
    sys.exit(main())

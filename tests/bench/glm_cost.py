#!/usr/bin/python3
"""Times detect with the degree model and with a GLM of 10 covariates and 20 categories.

    glm_cost.py make GRAPH.h5 [SCALE]
    glm_cost.py time GRAPH.h5 [RANKS [MODEL...]]
"""

import json
import os
import subprocess
import sys

import h5py
import numpy

PROGRAM = os.environ.get("RESIDUA", "build/bin/residua")
CATEGORIES = 20
COVARIATES = [f"x{index}" for index in range(10)]
FLAGS: dict[str, list[str]] = {"degree": [],
                               "glm": ["--category", "category", "--covariates", ",".join(COVARIATES)]}


def make(path: str, scale: int) -> None:
    """A block model with a planted set. One covariate follows the degrees, and the rest are noise."""
    subprocess.run([PROGRAM, "generate", "sbm", "--scale", str(scale), "--categories", str(CATEGORIES),
                    "--plant", "12:0.85", "-o", path], check=True)
    random = numpy.random.default_rng(1)
    with h5py.File(path, "r+") as file:
        ids = file["vertices/id"][:]
        for name in COVARIATES:
            values = random.normal(size=len(ids))
            file["vertices/attributes"][name] = 0.2 * values - numpy.log1p(ids) if name == "x0" else values


def time(path: str, ranks: str, model: str) -> None:
    command = ["mpirun", "-n", ranks, PROGRAM, "detect", path, "--quiet", "--format", "json", *FLAGS[model]]
    result = json.loads(subprocess.run(command, check=True, stdout=subprocess.PIPE).stdout)
    phases = ", ".join(f"{phase} {seconds:.2f}" for phase, seconds in result["seconds"].items())
    sizes = [len(each["vertices"]) for each in result["sets"][:5]]
    print(f"{model}: {phases}; {result['products']} products; {len(result['sets'])} sets, of {sizes}")


def main(action: str, path: str, number: str = "", *models: str) -> None:
    if action == "make":
        make(path, int(number or 22))
    else:
        for model in models or FLAGS:
            time(path, number or "1", model)


if __name__ == "__main__":
    main(*sys.argv[1:])

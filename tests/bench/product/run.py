#!/usr/bin/python3
"""Times every command and method, by the command line and by the library, and prints a Markdown table.

The graphs are email-Eu-core from $RESIDUA_DATA, an R-MAT graph, and one with ten times its edges.
The folder keeps the inputs and the timings, so a run that was stopped goes on.
"""

import argparse
import concurrent.futures
import json
import os
import pathlib
import re
import subprocess
import time
from typing import NamedTuple, Optional

import inputs
from cases import Case, all_cases

ROOT = pathlib.Path(__file__).resolve().parents[3]
TIMED_OUT = 124


class Column(NamedTuple):
    size: str
    library: bool = False
    ranks: int = 1

    def __str__(self) -> str:
        return f"{self.size}, " + ("library" if self.library else "2 ranks" if self.ranks == 2 else "command")


# The columns of one round run at the same time, a core each.
ROUNDS = [*([Column(size), Column(size, library=True)] for size in ("small", "large", "tenfold")),
          [Column("tenfold", ranks=2)]]


class Benchmark:
    def __init__(self, options: argparse.Namespace) -> None:
        self.options = options
        self.program = str(options.build.resolve() / "bin/residua")
        self.library = str(options.build.resolve() / "tests/bench/product/bench_library")
        self.record = options.folder / "timings.json"
        self.timings: dict[str, dict[str, Optional[float]]] = (
            json.loads(self.record.read_text()) if self.record.exists() else {})

    def inputs_of(self, size: str) -> pathlib.Path:
        options = self.options
        folder: pathlib.Path = options.folder / size
        if not (folder / "facts.json").exists():
            folder.mkdir(parents=True, exist_ok=True)
            if size == "small":
                edges = inputs.real_edges(pathlib.Path(os.environ["RESIDUA_DATA"]))
            else:
                scale, degree = (options.scale, 8) if size == "large" else (options.scale + 3, 10)
                edges = inputs.generated_edges(self.program, folder, scale, degree, options.seed)
            inputs.write_inputs(self.program, folder, edges, options.seed)
        return folder

    def seconds(self, case: Case, column: Column) -> Optional[float]:
        """Of the whole process, or of the library's call alone. None if it passed the limit."""
        folder = self.inputs_of(column.size)
        facts = json.loads((folder / "facts.json").read_text())
        if column.library:
            command = [self.library, case.command, case.method, *(str(facts[key]) for key in
                                                                  ("scale", "degree", "vertex"))]
        else:
            command = [self.program, *case.command.split(), *case.arguments.format(**facts).split(), "-q"]
        if column.ranks > 1:
            command = ["mpirun", "--bind-to", "core", "-n", str(column.ranks), *command]
        start = time.perf_counter()
        done = subprocess.run(["timeout", str(self.options.limit), *command], cwd=folder, capture_output=True,
                              check=False)
        seconds = time.perf_counter() - start
        if done.returncode == TIMED_OUT:
            return None
        if done.returncode != 0:
            raise SystemExit(f"{' '.join(command)} failed in {folder}:\n{done.stderr.decode()}")
        return float(done.stdout) if column.library else seconds

    def measure(self, case: Case) -> None:
        row = self.timings.setdefault(case.name, {})
        for columns in ROUNDS:
            wanted = [column for column in columns
                      if column.size in self.options.sizes and str(column) not in row]
            # A case that has passed the limit is not tried on a larger graph.
            if not wanted or any(row[name] is None and not name.startswith(wanted[0].size) for name in row):
                continue
            self.inputs_of(wanted[0].size)
            with concurrent.futures.ThreadPoolExecutor() as pool:
                row.update(zip(map(str, wanted), pool.map(self.seconds, [case] * len(wanted), wanted)))
            self.record.write_text(json.dumps(self.timings))

    def cells(self, case: Case) -> list[str]:
        row = self.timings[case.name]

        def spell(seconds: Optional[float]) -> str:
            return f"over {self.options.limit}" if seconds is None else f"{float(f'{seconds:.2g}'):g}"

        large, tenfold = (row.get(str(Column(size, library=True))) for size in ("large", "tenfold"))
        return [*(spell(row[str(column)]) if str(column) in row else ""
                  for columns in ROUNDS for column in columns),
                f"{tenfold / large:.0f}" if large and tenfold else ""]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=pathlib.Path, help="for the inputs and the timings")
    parser.add_argument("--build", type=pathlib.Path, default=ROOT / "build")
    parser.add_argument("--scale", type=int, default=16, help="the large graph has 2^scale vertices")
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--sizes", nargs="+", default=["small", "large", "tenfold"])
    parser.add_argument("--only", default="", help="a pattern that the case's name must match")
    parser.add_argument("--limit", type=int, default=120, help="the seconds after which a run is stopped")
    options = parser.parse_args()
    if "small" in options.sizes and not os.environ.get("RESIDUA_DATA"):
        parser.error("the small graph needs RESIDUA_DATA; or give --sizes large tenfold")
    os.environ.update(OPENBLAS_NUM_THREADS="1", OMPI_ALLOW_RUN_AS_ROOT="1",
                      OMPI_ALLOW_RUN_AS_ROOT_CONFIRM="1")

    benchmark = Benchmark(options)
    headings = ["Case", *(str(column) for columns in ROUNDS for column in columns), "growth"]
    print("|", " | ".join(heading.capitalize() for heading in headings), "|\n" + "|---" * len(headings) + "|")
    for case in all_cases(benchmark.program):
        if re.search(options.only, case.name):
            benchmark.measure(case)
            print("|", " | ".join([case.name, *benchmark.cells(case)]), "|", flush=True)


if __name__ == "__main__":
    main()

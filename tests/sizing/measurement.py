"""Graphs that strain one rank, and the memory that the program takes on them."""

import json
import os
import pathlib
import subprocess
import tempfile
from typing import Any, NamedTuple

import h5py
import numpy

ROOT = pathlib.Path(__file__).resolve().parents[2]
PROGRAM = os.environ.get("RESIDUA", str(ROOT / "build/bin/residua"))
MPIEXEC = os.environ.get("MPIEXEC", "mpirun")


def run(*arguments: object, ranks: int = 1, program: str = PROGRAM, **environment: str) -> Any:
    launcher = [MPIEXEC, "-n", str(ranks)] if ranks > 1 else []
    command = [*launcher, program, *map(str, arguments), "--format=json", "--quiet"]
    return json.loads(subprocess.check_output(command, env={**os.environ, **environment}))


def generate(path: pathlib.Path, scale: int, family: str = "rmat", degree: int = 8) -> pathlib.Path:
    run("generate", family, "--scale", scale, "--degree", degree, "-o", path)
    return path


def read_rows(graph: pathlib.Path) -> Any:
    with h5py.File(graph) as file:
        return numpy.stack([file["edges/source"][:], file["edges/target"][:]]).astype(numpy.uint32)


def with_hub(graph: pathlib.Path, scale: int) -> pathlib.Path:
    """A copy in which vertex 1 is also joined to every even vertex."""
    evens = numpy.arange(0, 2**scale, 2, dtype=numpy.uint32)
    rows = numpy.concatenate([read_rows(graph), [numpy.ones_like(evens), evens]], axis=1)
    path = graph.with_stem(graph.stem + "-hub")
    with h5py.File(path, "w") as file:
        file["edges/source"], file["edges/target"] = rows
        file["vertices/id"] = numpy.arange(2**scale, dtype=numpy.uint32)
    return path


def with_names(graph: pathlib.Path) -> pathlib.Path:
    """A copy as text, in which each vertex is named by eight letters."""
    rows = read_rows(graph).T
    path = graph.with_suffix(".txt")
    with path.open("wb") as file:
        for some in numpy.array_split(rows, len(rows) // 2**16 + 1):
            text = numpy.empty((len(some), 2, 9), numpy.uint8)
            for place in range(8):
                text[:, :, place] = ord("a") + (some >> 4 * place & 15)
            text[:, :, 8] = [ord(" "), ord("\n")]
            file.write(text.tobytes())
    return path


class Memory(NamedTuple):
    """In bytes, each of the rank that has most."""

    resident: int
    allocated: int
    largest_allocation: int


def measure(*arguments: object, ranks: int) -> Memory:
    with tempfile.TemporaryDirectory() as folder:
        result = run(*arguments, ranks=ranks, program=PROGRAM + "_counted", RESIDUA_ALLOCATIONS=folder)
        counts = [[int(word) for word in file.read_text().split()] for file in pathlib.Path(folder).iterdir()]
    assert len(counts) >= ranks
    return Memory(result["peak_memory_bytes"], max(peak for peak, _ in counts),
                  max(largest for _, largest in counts))


def jobs_on(graph: pathlib.Path) -> dict[str, list[object]]:
    """The commands whose memory must shrink. `partition` does the same work on any number of ranks."""
    return {"import": ["import", with_names(graph), "-o", graph.with_stem("imported")],
            "partition": ["partition", graph, "--parts", 16],
            "store": ["partition", graph, "--parts", 16, "-o", graph.with_stem("partitioned")],
            "detect": ["detect", graph]}

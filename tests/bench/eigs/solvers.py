"""Runs one solver on one problem.

A peer takes the arguments FOLDER COUNT TOLERANCE FIRST_ROW... (a row for each rank, then the size).
Each rank reads its nonzeros from FOLDER/edges.bin, untimed; then assembly and solve are timed. It writes
the vectors into FOLDER/vectors.bin as rows of doubles, and prints `seconds` and `eigenvalues` as JSON.
"""

import json
import os
import pathlib
import subprocess
import sys
from dataclasses import dataclass
from typing import Any, Optional

import h5py
import numpy as np

from graphs import BUILD, PROGRAM, Graph

PYTHON_PEERS = [sys.executable, str(pathlib.Path(__file__).with_name("python_peers.py"))]
PEERS = {
    "slepc": [*PYTHON_PEERS, "slepc"],
    "spectra": [str(BUILD / "tests/bench/eigs/peer_spectra")],
    "scipy": [*PYTHON_PEERS, "scipy"],
    "anasazi": [str(BUILD / "tests/bench/eigs/peer_anasazi")],
}
SERIAL_PEERS = {"spectra", "scipy"}


@dataclass(frozen=True)
class Problem:
    count: int
    tolerance: float
    ranks: int
    scaled: bool = False


@dataclass
class Result:
    seconds: float
    residual: float  # Recomputed here.
    last_value: float
    note: str = ""


def launch(command: list[str], problem: Problem, limit: Optional[float] = None) -> Any:
    """The JSON that a command prints, or None if it is still running after `limit` seconds."""
    if problem.ranks > 1:
        command = ["mpirun", "--bind-to", "core", "-n", str(problem.ranks), *command]
    environment = {**os.environ, "OPENBLAS_NUM_THREADS": "1", "SCALED": "1" if problem.scaled else ""}
    with subprocess.Popen(command, stdout=subprocess.PIPE, env=environment) as process:
        try:
            output = process.communicate(timeout=limit)[0]
        except subprocess.TimeoutExpired:
            process.terminate()
            return None
    if process.returncode != 0:
        raise subprocess.CalledProcessError(process.returncode, command)
    return json.loads(output)


def timed_seconds(answer: Any) -> float:
    return float(answer["seconds"]["prepare"] + answer["seconds"]["solve"])


def run_residua(graph: Graph, problem: Problem, repeats: int) -> Result:
    """Its `prepare` and `solve`, at best of as many runs as SLEPc has basis sizes."""
    command = [PROGRAM, "eigs", str(graph.folder / "graph.h5"), "-k", str(problem.count), "--tol",
               str(problem.tolerance), "--scaling", "degree" if problem.scaled else "none",
               "--format", "json", "--quiet"]
    answers = [launch([*command, "-o", str(graph.folder / "pairs.h5")], problem)]
    answers += [launch(command, problem) for _ in range(repeats - 1)]
    best = min(answers, key=timed_seconds)
    with h5py.File(graph.folder / "pairs.h5") as file:
        vectors = np.empty((graph.size, problem.count))
        vectors[file["vertices/id"][:]] = file["eigenvectors"][:].reshape(graph.size, -1)
    values = np.array(answers[0]["eigenvalues"])
    note = (f"prepare {best['seconds']['prepare']:.3g} s, {best['products']} products, "
            f"{best['peak_memory_bytes'] / 1e6:.0f} MB")
    return Result(timed_seconds(best), graph.worst_residual(values, vectors, problem.scaled),
                  values.min(), note)


def run_peer(name: str, graph: Graph, problem: Problem, limit: Optional[float]) -> Optional[Result]:
    path = graph.folder / "vectors.bin"
    path.write_bytes(b"")
    request = [graph.folder, problem.count, problem.tolerance, *graph.first_rows(problem.ranks)]
    answer = launch([*PEERS[name], *map(str, request)], problem, limit)
    if answer is None:
        return None
    values = np.array(answer["eigenvalues"])
    vectors = np.fromfile(path).reshape(graph.size, problem.count)
    return Result(answer["seconds"], graph.worst_residual(values, vectors, problem.scaled), values.min(),
                  answer.get("note", ""))

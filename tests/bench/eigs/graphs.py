"""The benchmark's graphs, in the one form that every solver gets, and the judge of their answers."""

import gzip
import os
import pathlib
import subprocess
from typing import Any

import h5py
import numpy as np
import scipy.sparse

BUILD = pathlib.Path(os.environ.get("RESIDUA_BUILD", pathlib.Path(__file__).resolve().parents[3] / "build"))
PROGRAM = str(BUILD / "bin/residua")
FAMILIES = {
    "rmat": ["rmat"],
    "graph500": ["rmat", "--abc", ".57,.19,.19"],
    "chung-lu": ["chung-lu"],
    "sbm": ["sbm"],
    "er": ["er"],
}


def real_graphs() -> list[str]:
    if "RESIDUA_DATA" not in os.environ:
        return []
    table = pathlib.Path(os.environ["RESIDUA_DATA"], "eigenvalues.tsv")
    return [line.split("\t")[0] for line in table.read_text().splitlines()[1:]]


def read_edges(name: str, folder: pathlib.Path, seed: int) -> Any:
    """Distinct edges without loops, a row each. `name` is FAMILY:SCALE:DEGREE, or a real graph's."""
    if ":" in name:
        family, scale, degree = name.split(":")
        size = ["--scale", scale, "--degree", degree, "--seed", str(seed)]
        subprocess.check_output([PROGRAM, "generate", *FAMILIES[family], *size, "--quiet",
                                 "-o", str(folder / "graph.h5")])
        with h5py.File(folder / "graph.h5") as file:
            return np.column_stack([file["edges/source"][:], file["edges/target"][:]]).astype(np.int32)
    (path,) = pathlib.Path(os.environ["RESIDUA_DATA"], name).glob("edges.*")
    text = gzip.decompress(path.read_bytes()) if path.suffix == ".gz" else path.read_bytes()
    edges = np.sort(np.unique(text.split(), return_inverse=True)[1].reshape(-1, 2), axis=1)
    return np.unique(edges[edges[:, 0] != edges[:, 1]], axis=0)


class Graph:
    """Writes a graph without its isolated vertices as graph.h5, and as 32-bit pairs in edges.bin."""

    def __init__(self, name: str, folder: pathlib.Path, seed: int) -> None:
        edges = read_edges(name, folder, seed)
        degrees = np.bincount(edges.ravel())
        edges = (np.cumsum(degrees > 0, dtype=np.int32) - 1)[edges]
        edges.tofile(folder / "edges.bin")
        with h5py.File(folder / "graph.h5", "w") as file:
            file["edges/source"], file["edges/target"] = edges.T
        self.folder = folder
        self.degrees = degrees[degrees > 0].astype(float)
        self.size = len(self.degrees)
        self.half = scipy.sparse.coo_matrix((np.ones(len(edges)), edges.T), (self.size, self.size)).tocsr()

    def first_rows(self, ranks: int) -> list[int]:
        """Splits the rows evenly by their work: the nonzeros, and about as much again for the vectors."""
        work = np.cumsum(self.degrees + 16)
        return [0, *np.searchsorted(work, work[-1] * np.arange(1, ranks) / ranks).tolist(), self.size]

    def worst_residual(self, values: Any, vectors: Any, scaled: bool) -> float:
        """The largest |Bx - value x| / |value| over unit x, in double precision."""
        scale = ((self.degrees + self.degrees.mean() / 2) ** -0.5)[:, None] if scaled else 1.0
        inner = vectors * scale
        product = self.half @ inner + self.half.T @ inner
        product -= np.outer(self.degrees, self.degrees @ inner / self.degrees.sum())
        errors = np.linalg.norm(product * scale - vectors * values, axis=0)
        return float(np.max(errors / np.linalg.norm(vectors, axis=0) / np.abs(values)))

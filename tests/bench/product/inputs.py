"""The files that every case reads: one graph, with random weights, times, groups and attributes."""

import json
import pathlib
import subprocess

import h5py
import numpy as np
from numpy.typing import NDArray

FEATURES = 8
SNAPSHOTS = 8
CATEGORIES = 20

Integers = NDArray[np.int64]


def write_table(path: pathlib.Path, columns: dict[str, Integers]) -> None:
    rows = zip(*(map(str, column.tolist()) for column in columns.values()))
    with path.open("w") as out:
        out.writelines(",".join(row) + "\n" for row in [tuple(columns), *rows])


def real_edges(data: pathlib.Path) -> Integers:
    return np.loadtxt(data / "email-Eu-core/edges.tsv", dtype=np.int64)


def generated_edges(program: str, folder: pathlib.Path, scale: int, degree: int, seed: int) -> Integers:
    path = folder / "drawn.h5"
    subprocess.run([program, "generate", "rmat", "--scale", str(scale), "--degree", str(degree), "--plant",
                    "12:0.85", "--seed", str(seed), "-q", "-o", path], check=True, stdout=subprocess.DEVNULL)
    with h5py.File(path) as file:
        return np.column_stack([file["edges/source"], file["edges/target"]]).astype(np.int64)


def write_inputs(program: str, folder: pathlib.Path, edges: Integers, seed: int) -> None:
    random = np.random.default_rng(seed)
    source, target = edges.T
    time = random.integers(SNAPSHOTS, size=len(edges))
    paper = source * SNAPSHOTS + time
    write_table(folder / "edges.csv", {"source": source, "target": target, "time": time, "paper": paper,
                                       "weight": random.geometric(1 / 3, size=len(edges))})
    vertices = np.unique(edges)
    features = {f"x{index}": random.normal(0, 100, len(vertices)).astype(np.int64)
                for index in range(FEATURES)}
    write_table(folder / "vertices.csv",
                {"id": vertices, "category": random.integers(CATEGORIES, size=len(vertices)), **features})
    words = random.integers(len(vertices), size=2 * len(vertices))
    write_table(folder / "words.csv", {"vertex": vertices.repeat(2), "word": words})
    # Sixteen pairs among the ends of random edges, so that they have paths between them.
    write_table(folder / "pairs.csv", {"source": random.choice(source, 4).repeat(4),
                                       "target": np.tile(random.choice(target, 4), 4)})
    for arguments in ["import edges.csv --weight weight --time time --attributes vertices.csv -o graph.h5",
                      "corrupt graph.h5 -o seen.h5", "detect graph.h5 -o result.h5"]:
        subprocess.run([program, *arguments.split(), "-q"], cwd=folder, check=True, stdout=subprocess.DEVNULL)
    facts = {"scale": int(vertices.max()).bit_length(), "rows": len(edges), "vertex": int(source[0])}
    (folder / "facts.json").write_text(json.dumps({**facts, "degree": 2 * len(edges) / 2 ** facts["scale"]}))

"""SLEPc and scipy as peers: python_peers.py slepc|scipy REQUEST. solvers.py describes the request."""

import json
import os
import pathlib
import sys
import time
from dataclasses import dataclass
from typing import Any

import numpy as np
import scipy.sparse
import scipy.sparse.linalg


@dataclass
class Request:
    folder: pathlib.Path
    count: int
    tolerance: float
    first_rows: list[int]

    def triplets(self, rank: int) -> tuple[Any, tuple[int, int]]:
        """One rank's nonzeros, and the shape of its rows."""
        edges = np.fromfile(self.folder / "edges.bin", dtype=np.int32).reshape(-1, 2)
        rows, columns = edges.ravel(), edges[:, ::-1].ravel()
        first, last = self.first_rows[rank:rank + 2]
        mine = (rows >= first) & (rows < last)
        return (np.ones(mine.sum()), (rows[mine] - first, columns[mine])), (last - first, self.first_rows[-1])

    def write_vectors(self, rank: int, vectors: Any) -> None:
        with open(self.folder / "vectors.bin", "r+b") as file:
            file.seek(self.first_rows[rank] * self.count * 8)
            file.write(np.ascontiguousarray(vectors).data)


def run_scipy(request: Request) -> None:
    triplets, shape = request.triplets(0)
    start = time.perf_counter()
    adjacency = scipy.sparse.csr_matrix(triplets, shape)
    degrees = np.diff(adjacency.indptr).astype(float)
    residual = scipy.sparse.linalg.LinearOperator(
        shape, lambda x: adjacency @ x - degrees * (degrees @ x / adjacency.nnz), dtype=float)
    values, vectors = scipy.sparse.linalg.eigsh(residual, request.count, which="LA", tol=request.tolerance,
                                                ncv=max(2 * request.count + 4, 16))
    seconds = time.perf_counter() - start
    request.write_vectors(0, vectors)
    print(json.dumps({"seconds": seconds, "eigenvalues": values.tolist()}))


def import_slepc() -> tuple[Any, Any]:
    """Debian keeps the bindings inside each build of PETSc and SLEPc."""
    for name in ("petsc", "slepc"):
        builds = sorted(map(str, pathlib.Path(f"/usr/lib/{name}dir").glob("*/*-real")))
        folder = os.environ.setdefault(f"{name.upper()}_DIR", builds[-1] if builds else "")
        sys.path.append(f"{folder}/lib/python3/dist-packages")
    from petsc4py import PETSc
    from slepc4py import SLEPc
    return PETSc, SLEPc


def assemble(petsc: Any, triplets: Any, shape: tuple[int, int]) -> Any:
    """A - dd'/2m as a MATLRC, or with SCALED in the environment, the scaled residual that `detect` solves."""
    local = scipy.sparse.csr_matrix(triplets, shape)
    rows = (shape[0], shape[1])
    adjacency = petsc.Mat().createAIJ((rows, rows), csr=(local.indptr, local.indices, local.data))
    degrees = adjacency.getRowSum()
    volume = degrees.sum()
    if os.environ.get("SCALED"):
        scale = degrees.duplicate()
        scale.array[:] = (degrees.array + volume / shape[1] / 2) ** -0.5
        adjacency.diagonalScale(scale, scale)
        degrees.pointwiseMult(degrees, scale)
    factor = petsc.Mat().createDense((rows, (petsc.DECIDE, 1)), array=degrees.array.copy())
    factor.assemble()
    coupling = petsc.Vec().createWithArray(np.array([-1 / volume]), comm=petsc.COMM_SELF)
    return petsc.Mat().createLRC(adjacency, factor, coupling, None)


def run_slepc(request: Request) -> None:
    """The best of a few basis sizes. Each is stopped once it has taken longer than the best so far."""
    petsc, slepc = import_slepc()
    comm = petsc.COMM_WORLD
    triplets, shape = request.triplets(comm.rank)
    comm.barrier()
    start = time.perf_counter()
    residual = assemble(petsc, triplets, shape)
    assembly = time.perf_counter() - start
    clock = petsc.Vec().createMPI((1, comm.size))
    best: dict[str, Any] = {"seconds": float("inf")}

    def elapsed() -> float:
        clock.array[0] = assembly + time.perf_counter() - start
        return float(clock.max()[1])

    def stop(_solver: Any, _steps: int, _most: int, converged: int, wanted: int) -> Any:
        reasons = slepc.EPS.ConvergedReason
        if converged >= wanted:
            return reasons.CONVERGED_TOL
        return reasons.DIVERGED_ITS if elapsed() > best["seconds"] else reasons.CONVERGED_ITERATING

    count = request.count
    sizes = [max(2 * count + 4, 16), 2 * count + 16, count + max(8, count // 2)]
    for basis in sizes[:int(os.environ.get("BASIS_SIZES", len(sizes)))]:
        start = time.perf_counter()
        solver = slepc.EPS().create()
        solver.setOperators(residual)
        solver.setProblemType(slepc.EPS.ProblemType.HEP)
        solver.setWhichEigenpairs(slepc.EPS.Which.LARGEST_REAL)
        solver.setDimensions(count, basis)
        solver.setTolerances(request.tolerance, 100000)
        solver.setStoppingTest(stop)
        solver.solve()
        seconds = elapsed()
        if solver.getConverged() >= count and seconds < best["seconds"]:
            vector = residual.createVecRight()
            vectors = np.empty((shape[0], count))
            values = []
            for pair in range(count):
                values.append(solver.getEigenpair(pair, vector).real)
                vectors[:, pair] = vector.array
            request.write_vectors(comm.rank, vectors)
            best = {"seconds": seconds, "eigenvalues": values, "note": f"basis {basis}"}
        solver.destroy()
    if comm.rank == 0:
        print(json.dumps(best))


if __name__ == "__main__":
    peer, place, pairs, tolerance, *splits = sys.argv[1:]
    run = {"slepc": run_slepc, "scipy": run_scipy}[peer]
    run(Request(pathlib.Path(place), int(pairs), float(tolerance), [int(row) for row in splits]))

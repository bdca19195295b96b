"""eigs, against dense algebra and the reference eigenvalues of public graphs."""

import csv
import io
import json
import unittest
from typing import Any

import h5py
import numpy

from program import DATA, ProgramTest


class Eigs(ProgramTest):
    def residual_matrix(self, vertices: int) -> Any:
        """Writes a random graph as g.txt, and returns its A - dd'/2m."""
        upper = numpy.triu(numpy.random.default_rng(1).random((vertices, vertices)) < 0.06, 1)
        self.write("g.txt", "".join(f"{row} {column}\n" for row, column in numpy.argwhere(upper)))
        adjacency = (upper + upper.T).astype(float)
        degrees = adjacency.sum(axis=0)
        return adjacency - numpy.outer(degrees, degrees) / degrees.sum()

    def check_pairs(self, matrix: Any, values: Any, ids: Any, rows: Any) -> None:
        vectors = numpy.zeros((len(matrix), len(values)))
        vectors[ids] = rows
        numpy.testing.assert_allclose(values, numpy.linalg.eigvalsh(matrix)[::-1][:len(values)], rtol=1e-8)
        numpy.testing.assert_allclose(matrix @ vectors, vectors * values, atol=1e-7)
        numpy.testing.assert_allclose(vectors.T @ vectors, numpy.eye(len(values)), atol=1e-7)

    def test_eigenvectors_in_hdf5(self) -> None:
        matrix = self.residual_matrix(400)
        result = self.json("eigs", "g.txt", "-k", 4, "--tol", 1e-9, "-o", "v.h5", ranks=3)
        with h5py.File(self.folder / "v.h5") as file:
            self.assertEqual(list(file["eigenvalues"]), result["eigenvalues"])
            self.check_pairs(matrix, result["eigenvalues"], file["vertices/id"][:], file["eigenvectors"][:])
        self.assertTrue(result["converged"])
        self.assertLessEqual(max(result["residuals"]), 1e-9)

    def test_eigenvectors_in_csv_and_json(self) -> None:
        matrix = self.residual_matrix(150)
        printed = self.csv("eigs", "g.txt", "-k", 2, "--tol", 1e-9, "-o", "v.csv", ranks=2)
        self.run_program("eigs", "g.txt", "-k", 2, "--tol", 1e-9, "-o", "v.json", ranks=2)
        for rows in [list(csv.DictReader(io.StringIO(self.read("v.csv")))),
                     json.loads(self.read("v.json"))["eigenvectors"]]:
            self.check_pairs(matrix, [float(row["eigenvalue"]) for row in printed],
                             [int(row["vertex"]) for row in rows],
                             [[float(row["vector_1"]), float(row["vector_2"])] for row in rows])

    def test_an_unconverged_solve_says_so_and_accounts_for_its_costs(self) -> None:
        self.run_program("generate", "er", "--scale", 13, "-o", "g.h5")
        done = self.run_program("eigs", "g.h5", "--tol", 1e-10, "--max-products", 40, "--format", "json",
                                ranks=2, code=3)
        self.assertEqual(done.stderr.count("did not converge"), 1)
        result = json.loads(done.stdout)
        self.assertFalse(result["converged"])
        self.assertLessEqual({"load", "prepare", "solve", "total", "partition", "redistribute"},
                             set(result["seconds"]))
        self.assertLessEqual(result["seconds"]["redistribute"], result["seconds"]["prepare"])
        self.assertGreater(result["products"], 0)
        self.assertGreater(result["peak_memory_bytes"], 1 << 20)

    def test_more_ranks_and_pairs_than_vertices(self) -> None:
        result = self.json("eigs", self.write("g.txt", "1 2\n"), ranks=4)
        numpy.testing.assert_allclose(result["eigenvalues"], [0, -1], atol=1e-6)

    def test_public_graphs(self) -> None:
        """Each graph on one of the rank counts in turn; tests/acceptance runs every pair."""
        if DATA is None:
            self.skipTest("RESIDUA_DATA is not set")
        lines = [line.split("\t") for line in (DATA / "eigenvalues.tsv").read_text().splitlines()[1:]]
        for index, (name, vertices, edges, *values) in enumerate(lines):
            with self.subTest(name):
                (path,) = (DATA / name).glob("edges.*")
                result = self.json("eigs", path, "--tol", 1e-8, ranks=[2, 6, 1, 4, 3][index % 5])
                self.assertEqual((result["vertices"], result["edges"]), (int(vertices), int(edges)))
                numpy.testing.assert_allclose(result["eigenvalues"], list(map(float, values)), rtol=1e-7)


if __name__ == "__main__":
    unittest.main()

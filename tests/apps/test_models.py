"""The models in eigs and detect, against dense algebra."""

import unittest
from typing import Any

import h5py
import numpy

from program import ProgramTest

SIZE = 90


class Models(ProgramTest):
    def setUp(self) -> None:
        """Writes arcs as g.txt, where many vertices have none in or none out, and attributes as v.csv."""
        super().setUp()
        random = numpy.random.default_rng(3)
        self.team = numpy.arange(SIZE) % 3
        self.age = random.normal(40, 5, SIZE).round(2)
        chances = numpy.where(self.team[:, None] == self.team, 0.05, 0.01)
        self.arcs = (random.random((SIZE, SIZE)) < chances) * (1 - numpy.eye(SIZE))
        self.edges = numpy.maximum(self.arcs, self.arcs.T)
        self.write("g.txt", "".join(f"{row} {column}\n" for row, column in numpy.argwhere(self.arcs)))
        self.write("v.csv", "id,team,age\n" +
                   "".join(f"{v},t{self.team[v]},{self.age[v]}\n" for v in range(SIZE)))

    def eigs(self, *arguments: object, ranks: int = 0) -> Any:
        return self.json("eigs", "g.txt", "--attributes", "v.csv", "--tol", 1e-9, *arguments, ranks=ranks)

    def test_a_category_alone_gives_the_block_model(self) -> None:
        result = self.eigs("--category", "team", ranks=2)
        members = numpy.eye(3)[self.team]
        degrees = self.edges.sum(axis=0)
        shares = members * degrees[:, None] / (degrees @ members)
        expected = shares @ (members.T @ self.edges @ members) @ shares.T
        numpy.testing.assert_allclose(result["eigenvalues"],
                                      numpy.linalg.eigvalsh(self.edges - expected)[:-11:-1])
        self.assertEqual((result["model"]["name"], result["model"]["categories"]), ("block", 3))

    def test_the_reported_coefficients_give_the_directed_glm(self) -> None:
        result = self.eigs("--directed", "--category", "team", "--covariates", "age", ranks=3)
        model = result["model"]
        terms = {term["term"]: term["estimate"] for term in model["coefficients"] + model["pair_terms"]}
        pairs = numpy.array([[terms[f"t{one} -> t{other}"] for other in self.team] for one in self.team])
        residual = self.arcs - numpy.exp(terms["source age"] * self.age[:, None] +
                                         terms["target age"] * self.age + pairs)
        numpy.testing.assert_allclose([self.age @ residual.sum(axis=0), self.age @ residual.sum(axis=1)], 0,
                                      atol=1e-2)
        numpy.testing.assert_allclose(result["singular_values"], numpy.linalg.svd(residual)[1][:10])
        text = self.run_program("detect", "g.txt", "--attributes", "v.csv", "--covariates", "age,team").stdout
        self.assertRegex(text, r"(?s)Model: glm.*standard error.*team=t2.*intercept")

    def check_triplets(self, residual: Any, first_target: int, *arguments: object) -> None:
        values = self.json("eigs", *arguments, "-k", 500, "--tol", 1e-9, "-o", "v.h5", ranks=2)["eigenvalues"]
        numpy.testing.assert_allclose(values, numpy.linalg.svd(residual)[1], atol=1e-7)
        with h5py.File(self.folder / "v.h5") as file:
            ids, is_target = file["vertices/id"][:].astype(int), file["vertices/is_target"][:] == 1
            rows = file["eigenvectors"][:]
        left, right = numpy.zeros((residual.shape[0], len(values))), numpy.zeros((residual.shape[1],
                                                                                  len(values)))
        left[ids[~is_target]] = rows[~is_target]
        right[ids[is_target] - first_target] = rows[is_target]
        numpy.testing.assert_allclose(left * values @ right.T, residual, atol=1e-6)
        for side in [left, right]:
            numpy.testing.assert_allclose(side.T @ side, numpy.eye(len(values)), atol=1e-6)

    def test_a_directed_graph_gives_its_whole_singular_value_decomposition(self) -> None:
        expected = numpy.outer(self.arcs.sum(axis=1), self.arcs.sum(axis=0)) / self.arcs.sum()
        self.check_triplets(self.arcs - expected, 0, "g.txt", "--directed", "--attributes", "v.csv")

    def test_the_attributes_of_a_bipartite_graph_add_no_sources(self) -> None:
        block = numpy.random.default_rng(1).random((10, SIZE - 10)) < 0.3
        block[0] = True
        self.write("b.txt", "".join(f"{row} {column + 10}\n" for row, column in numpy.argwhere(block)))
        self.check_triplets(block - block.mean(), 10, "b.txt", "--bipartite", "--attributes", "v.csv",
                            "--model", "uniform")

    def test_categories_explain_what_degrees_do_not(self) -> None:
        self.run_program("generate", "sbm", "--categories", 32, "--within", 0.9, "-o", "g.h5")
        self.assertTrue(self.json("detect", "g.h5")["detected"])
        self.assertFalse(self.json("detect", "g.h5", "--category", "category", ranks=2)["detected"])

    def test_busy_vertices_are_no_set_unless_the_glm_is_plain(self) -> None:
        planted = self.json("generate", "chung-lu", "--plant", "10:0.85", "-o", "g.csv")["planted"][0]
        self.write("v.csv", "id,age\n" + "".join(f"{v},{v * 37 % 50}\n" for v in range(1024)))
        glm = ["g.csv", "--attributes", "v.csv", "--covariates", "age"]
        offset = self.json("detect", *glm, ranks=3)
        plain = self.json("detect", *glm, "--degree-offset", "never")
        self.assertEqual([set(each["vertices"]) for each in offset["sets"]], [set(planted["vertices"])])
        self.assertTrue(any(set(each["vertices"]).isdisjoint(planted["vertices"]) for each in plain["sets"]))
        self.assertEqual((offset["model"]["degree_offset"], plain["model"]["degree_offset"]), (True, False))
        self.assertAlmostEqual(*(each["model"]["coefficients"][0]["estimate"] for each in (offset, plain)))
        self.assertFalse(self.json("eigs", *glm, "-k", 1)["model"]["degree_offset"])
        self.assertIn("--degree-offset", self.refusal("detect", "g.csv", "--degree-offset", "always"))

    def test_long_ids_stay_apart_as_categories(self) -> None:
        self.write("v.csv", "id,team\n" + "".join(f"{v},{2**60 + v % 3}\n" for v in range(SIZE)))
        self.assertEqual(self.eigs("--category", "team")["model"]["categories"], 3)

    def test_ranks_that_share_the_rates_of_many_categories_match_dense_algebra(self) -> None:
        size, teams = 600, 200
        upper = numpy.triu(numpy.random.default_rng(4).random((size, size)) < 0.15, 1)
        self.write("g.txt", "".join(f"{u} {v}\n" for u, v in numpy.argwhere(upper)))
        self.write("v.csv", "id,team\n" + "".join(f"{v},t{v % teams}\n" for v in range(size)))
        graph, member = (upper + upper.T).astype(float), numpy.eye(teams)[numpy.arange(size) % teams]
        between = member.T @ graph @ member
        shares = member * graph.sum(axis=1)[:, None] / between.sum(axis=0)
        expected = numpy.linalg.eigvalsh(graph - shares @ between @ shares.T)[:-4:-1]
        self.assertGreater(numpy.count_nonzero(between), 2**14)
        result = self.json("eigs", "g.txt", "--attributes", "v.csv", "--category", "team", "-k", 3,
                           "--tol", 1e-8, ranks=3)
        numpy.testing.assert_allclose(result["eigenvalues"], expected, rtol=1e-7)

    def test_refusals(self) -> None:
        self.assertIn("--attributes", self.refusal("eigs", "g.txt", "--category", "team"))
        self.assertIn("team, age", self.refusal("detect", "g.txt", "--attributes", "v.csv", "--covariates",
                                                "size", ranks=2))
        self.assertIn("--category", self.refusal("detect", "g.txt", "--model", "block"))


if __name__ == "__main__":
    unittest.main()

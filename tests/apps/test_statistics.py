"""detect's calibrated statistics, and what follows a detection."""

import csv
import io
import itertools
import unittest
from typing import Any
from xml.etree import ElementTree

from program import ProgramTest

RINGS = [[f"{letter} {index}" for index in range(size)] for letter, size in [("a", 14), ("b", 11)]]


class Statistics(ProgramTest):
    def generate(self, name: str, *arguments: object) -> Any:
        return self.json("generate", "er", "--scale", 9, "-o", name, *arguments)

    def test_each_statistic_finds_a_clique(self) -> None:
        planted = self.generate("g.h5", "--plant", "18:1")["planted"][0]["vertices"]
        for name in ["norm", "chi-squared", "l1", "sparse-pca"]:
            with self.subTest(name):
                result = self.json("detect", "g.h5", "--statistic", name, "--null-samples", 19)
                self.assertCountEqual(result["sets"][0]["vertices"], planted)
                self.assertEqual(result["statistic"]["null_samples"], 19)
                # The quadrants' counts hardly feel a small set.
                if name != "chi-squared":
                    self.assertEqual((result["detected"], result["p_value"]), (True, 0.05))

    def test_a_saved_calibration_serves_like_graphs_only(self) -> None:
        self.generate("g.h5")
        made = self.json("detect", "g.h5", "--statistic", "norm", "--null-samples", 9, "--save-calibration",
                         "c.h5", ranks=2)
        reuse = ["--calibration", "c.h5", "--statistic"]
        reused = self.json("detect", "g.h5", *reuse, "norm", ranks=3)
        self.assertEqual(reused["p_value"], made["p_value"])
        self.assertLess(5 * reused["products"], made["products"])
        self.generate("like.h5", "--seed", 2, "--plant", "12:0.85")
        self.assertEqual(self.json("detect", "like.h5", *reuse, "norm")["p_value"], 0.1)
        self.generate("unlike.h5", "--degree", 20)
        self.assertIn("unlike graph", self.refusal("detect", "unlike.h5", *reuse, "norm", ranks=2))
        self.assertIn("made for --statistic norm", self.refusal("detect", "g.h5", *reuse, "l1"))
        self.assertIn("needs no calibration", self.refusal("detect", "g.h5", *reuse, "evidence"))
        self.assertIn("not a calibration",
                      self.refusal("detect", "g.h5", "--calibration", "like.h5", "--statistic", "norm"))


class FollowUp(ProgramTest):
    def setUp(self) -> None:
        """Writes two cliques beside a sparse background, with a note on every row."""
        super().setUp()
        pairs = [pair for ring in RINGS for pair in itertools.combinations(ring, 2)]
        pairs += [(f"v{vertex}", f"v{(vertex * step + 1) % 499}") for vertex in range(499) for step in [7,
                                                                                                        61]]
        self.rows = [[*pair, f"note {index}"] for index, pair in enumerate(pairs)]
        self.write("g.csv", "source,target,note\n" + "".join(",".join(row) + "\n" for row in self.rows))

    def found(self, *arguments: object, ranks: int = 0) -> list[set[str]]:
        result = self.json("detect", "g.csv", *arguments, ranks=ranks)
        return [set(each["vertices"]) for each in result["sets"] if result["detected"]]

    def test_known_groups_in_each_form(self) -> None:
        self.assertEqual(self.found("--top", 1, "-o", "first.csv"), [set(RINGS[0])])
        self.write("line.txt", ",".join(RINGS[0]) + "\nv1,nobody\n")
        self.write("column.txt", "".join(f'"{name}"\n' for name in RINGS[0]))
        for ranks, name in enumerate(["first.csv", "line.txt", "column.txt"]):
            self.assertEqual(self.found("--exclude", name, ranks=ranks), [set(RINGS[1])])
        self.assertEqual(self.found("--exclude", "line.txt", "--statistic", "norm", "--null-samples", 19),
                         [set(RINGS[1])])
        self.assertIn("names no vertex",
                      self.refusal("detect", "g.csv", "--exclude", self.write("no.txt", "x,y\n")))

    def test_unknown_integer_names_are_noted_or_refused(self) -> None:
        self.write("n.txt", "".join(f"{2 * vertex} {2 * (7 * vertex % 50)}\n" for vertex in range(50)))
        self.write("some.txt", "2,4,5,900\n")
        self.write("none.txt", "5,900\n")
        done = self.run_program("detect", "n.txt", "--exclude", "some.txt", ranks=2)
        self.assertIn('not in the graph, such as "5": 2', done.stderr)
        self.assertIn("names no vertex", self.refusal("detect", "n.txt", "--exclude", "none.txt", ranks=3))

    def test_a_known_bipartite_block_does_not_hide_its_mirror_image(self) -> None:
        low, high = range(8), range(8, 15)
        pairs = [*itertools.product(low, high), *itertools.product(high, low[:6])]
        pairs += [(vertex, (vertex * step + 1) % 499) for vertex in range(499) for step in [7, 61]]
        graph = [self.write("b.txt", "".join(f"{source} {target}\n" for source, target in pairs)),
                 "--bipartite"]
        self.run_program("detect", *graph, "--top", 1, "-o", "first.csv")
        (mirror,) = self.json("detect", *graph, "--exclude", "first.csv", ranks=2)["sets"]
        self.assertEqual((set(mirror["sources"]), mirror["edges"]), (set(map(str, high)), 42))
        self.write("names.txt", ",".join(map(str, range(15))) + "\n")
        self.assertFalse(self.json("detect", *graph, "--exclude", "names.txt")["detected"])

    def test_exports(self) -> None:
        self.run_program("detect", "g.csv", "--export-rows", "rows.csv", "--export-graphml", "sets.graphml",
                         ranks=3)
        expected = [[str(number + 1), *row] for number,
                    ring in enumerate(RINGS) for row in self.rows if row[0] in ring]
        self.assertEqual(list(csv.reader(io.StringIO(self.read("rows.csv")))),
                         [["set", "source", "target", "note"], *expected])
        edges = ElementTree.fromstring(self.read("sets.graphml")).findall(".//{*}edge")
        self.assertCountEqual([{edge.get("source"), edge.get("target")} for edge in edges],
                              [set(row[1:3]) for row in expected])
        self.run_program("detect", "g.csv", "--export-rows", "rows.csv", "--top", 1)
        self.assertEqual(self.read("rows.csv").count("\n"), 1 + 14 * 13 // 2)

    def test_an_export_never_replaces_an_input(self) -> None:
        self.assertIn("would replace this input", self.refusal("detect", "g.csv", "--export-rows", "./g.csv"))


if __name__ == "__main__":
    unittest.main()

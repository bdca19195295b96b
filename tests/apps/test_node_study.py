"""generate thanksgiving, the paper's methods under nodes, and study nodes."""

import csv
import io
import itertools
import statistics
import unittest
from typing import Any

from program import ProgramTest

SHAPE = ("--scale", 8, "--dimensions", 4, "--separation", 4)
QUICK = ("--detector", "ocsvm,madan", "--reproduce", "none,mask", "--epochs", 30, "--seeds", 2)


class ThanksgivingTest(ProgramTest):
    def setUp(self) -> None:
        super().setUp()
        made = self.json("generate", "thanksgiving", *SHAPE, "-o", "g.h5", "--write-attributes", "f.csv",
                         "--write-labels", "l.csv")
        self.planted = set(made["planted"][0]["vertices"])

    def table(self, name: str) -> list[dict[str, str]]:
        return list(csv.DictReader(io.StringIO(self.read(name))))

    def scores(self, *arguments: object, ranks: int = 0) -> dict[str, float]:
        return {row["vertex"]: float(row["score"]) for row in self.csv("nodes", *arguments, ranks=ranks)}

    def auc(self, scores: dict[str, float]) -> float:
        pairs = itertools.product(self.planted, set(scores) - self.planted)
        return statistics.mean((scores[a] > scores[b]) + (scores[a] == scores[b]) / 2 for a, b in pairs)

    def study(self, *arguments: object, ranks: int = 0) -> Any:
        return self.json("study", "nodes", *arguments, ranks=ranks)


class Generator(ThanksgivingTest):
    def test_the_tables_say_what_the_file_does_on_any_ranks(self) -> None:
        self.assertEqual(len(self.planted), 13)
        self.assertEqual({row["id"] for row in self.table("l.csv") if row["anomaly"] == "1"}, self.planted)
        self.json("generate", "thanksgiving", *SHAPE, "-o", "g.csv", "--write-attributes", "f3.csv", ranks=3)
        self.assertCountEqual(self.read("f3.csv").splitlines(), self.read("f.csv").splitlines())
        self.assertEqual(self.scores("g.csv", "--attributes", "f3.csv", "--detector", "madan"),
                         self.scores("g.h5", "--detector", "madan"))

    def test_it_is_a_background_for_study_roc(self) -> None:
        study = self.run_program("study", "roc", "--family", "thanksgiving", "--scale", 7, "--trials", 4)
        self.assertIn("Thanksgiving", study.stdout)


class Methods(ThanksgivingTest):
    def test_hide_finds_the_swaps_on_any_ranks(self) -> None:
        method = ("g.h5", "--reproduce", "hide", "--detector", "ocsvm", "--epochs", 40)
        alone = self.scores(*method)
        self.assertGreater(self.auc(alone), 0.95)
        for vertex, score in self.scores(*method, ranks=2).items():
            self.assertAlmostEqual(score, alone[vertex], delta=1e-6)

    def test_the_unit_of_weights_does_not_matter(self) -> None:
        found = []
        for unit in (1, 1e300):
            self.write("w.csv", "source,target,weight\n" + "".join(
                f"{end},{(end * step + 1) % 256},{step * unit}\n" for end in range(256) for step in (3, 7)))
            found.append(self.scores("w.csv", "--weight", "weight", "--attributes", "f.csv",
                                     "--reproduce", "mask", "--epochs", 10, "--detector", "madan"))
        for vertex, score in found[0].items():
            self.assertAlmostEqual(score, found[1][vertex], delta=1e-6)


class Study(ThanksgivingTest):
    def test_a_figure_is_that_of_generate_and_nodes(self) -> None:
        drawn = self.study(*SHAPE, *QUICK, "--separations", "0,4", "--crossings", 1, ranks=3)["methods"]
        self.assertEqual([(row["experiment"], row["value"]) for row in drawn],
                         [("original", None)] * 4 + [("separation", 0)] * 2 + [("separation", 4)] * 2
                         + [("cross", 1)] * 2)
        alone, masked = drawn[:2]
        scores = self.scores("g.h5", "--reproduce", "mask", "--epochs", 30, "--detector", "ocsvm")
        self.assertAlmostEqual(masked["by_seed"][0], self.auc(scores), delta=1e-3)
        self.assertAlmostEqual(masked["gain"], masked["auc"] - alone["auc"])
        self.assertEqual(drawn[7]["by_seed"], masked["by_seed"])
        self.assertLess(max(drawn[5]["auc"], drawn[9]["auc"]), masked["auc"] - 0.1)

    def test_labels_in_a_file_or_a_column_are_never_features(self) -> None:
        lines = self.read("f.csv").splitlines()
        self.write("both.csv", f"{lines[0]},Anomaly\n" + "".join(
            f"{line},{'TRUE' if line.split(',')[0] in self.planted else 'FALSE'}\n" for line in lines[1:]))
        expected = self.study("g.h5", "--labels", "l.csv", *QUICK, "--reduced", "f1,f2")
        self.assertEqual((expected["anomalies"], expected["vertices"]), (13, 256))
        self.assertNotEqual(expected["methods"][0]["auc"], expected["methods"][4]["auc"])
        for labels, ranks in (("--label", "anomaly"), 0), (("--labels", "l.csv"), 2):
            found = self.study("g.h5", "--attributes", "both.csv", *labels, *QUICK, ranks=ranks)
            for row, other in zip(found["methods"], expected["methods"]):
                self.assertAlmostEqual(row["auc"], other["auc"], delta=1e-3)

    def test_the_halves_share_out_the_labels(self) -> None:
        self.write("some.csv", "id,anomaly\n" + "".join(
            f"{vertex},{int(vertex < 20) if vertex < 100 else ''}\n" for vertex in range(200)))
        halves = [self.study("g.h5", "--labels", "some.csv", "--part", part, "--detector", "default",
                             "--reproduce", "none", "--seeds", 1) for part in ("validation", "test")]
        self.assertEqual([sum(half[key] for half in halves) for key in ("anomalies", "vertices")], [20, 100])

    def test_refusals(self) -> None:
        self.write("signs.csv", "id,label\n1,1\n2,-1\n")
        self.write("zeros.csv", "id,label\n1,0\n2,0\n")
        self.write("e.csv", "source,target\n1,2\n")
        study = ("study", "nodes")
        for message, arguments in {
            "needs its anomalies": (*study, "g.h5"),
            'has the label "-1"': (*study, "g.h5", "--labels", "signs.csv"),
            "marks 0 of 2": (*study, "g.h5", "--labels", "zeros.csv"),
            "name the labels' with --label": (*study, "g.h5", "--labels", "f.csv"),
            "needs attributes that vary": (*study, "e.csv", "--labels", "zeros.csv"),
            "describes drawn graphs": (*study, "g.h5", "--labels", "l.csv", "--cross", 1),
            "need a graph": (*study, "--labels", "l.csv"),
            "no such method": (*study, "--detector", "svm"),
            "needs --detector ocsvm": ("nodes", "g.h5", "--nu", 0.1),
            "only the family thanksgiving": ("generate", "er", "-o", "x.h5", "--write-labels", "x.csv"),
        }.items():
            with self.subTest(message):
                self.assertIn(message, self.refusal(*arguments))


if __name__ == "__main__":
    unittest.main()

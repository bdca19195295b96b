"""study roc, from outside."""

import itertools
import json
import pathlib
import random
import unittest
from typing import Any

from program import PROGRAM, ROOT, ProgramTest

SMALL = ("study", "roc", "--scale", 8)


def areas(result: Any, *keys: str) -> dict[tuple[str, ...], float]:
    return {tuple(curve[key] for key in keys): curve["auc"] for curve in result["curves"]}


class Roc(ProgramTest):
    def test_one_command_draws_figure_1(self) -> None:
        self.launch(["env", f"RESIDUA={PROGRAM}", str(ROOT / "jobs/figure-1.sh"), "out", "--trials", "8"], 0)
        panels = {}
        for name in ("left", "centre", "right"):
            result = json.loads(self.read(f"out/{name}.json"))
            panels[pathlib.Path(result["run"]["settings"]["config"]).name] = result
            self.assertIn(result["run"]["settings"]["title"], self.read("out/figure-1.html"))
        left = areas(panels["figure-1-left.toml"], "signal", "model")
        self.assertEqual(left["15:0.75", "block"], 1)
        self.assertLess(left["15:0.75", "degree"], 1)
        self.assertEqual(len(areas(panels["figure-1-centre.toml"], "mechanism")), 7)
        self.assertEqual(len(areas(panels["figure-1-right.toml"], "mechanism", "fusion")), 5)

    def test_a_strong_signal_is_found_and_a_single_edge_is_not(self) -> None:
        rows = self.csv(*SMALL, "--plant", "20:1", "--plant", "2:1", "--trials", 30, "--null-samples", 5,
                        "--statistic", "evidence,l1", "-k", 4, "--baselines", "fraudar,max-truss")
        self.assertEqual(len(rows), 8)
        for row in rows:
            with self.subTest(signal=row["signal"], statistic=row["statistic"]):
                strong = row["signal"] == "20:1"
                self.assertEqual(float(row["auc_low"]) > 0.5, strong)
                self.assertEqual(int(row["recovered"]), 15 if strong else 0)

    def test_the_smallest_group_in_a_graph_lies_between_what_detect_misses_and_finds(self) -> None:
        draw = random.Random(2)
        edges = "from,to\n" + "".join("v{},v{}\n".format(*draw.sample(range(300), 2)) for _ in range(900))
        self.write("g.csv", edges)
        result = self.json("study", "roc", "g.csv", "--density", 1, "--baselines", "peeling", ranks=2)
        evidence, peeling = (search["size"] for search in result["smallest"])
        self.assertLess(evidence, peeling)
        for size in (evidence - 2, evidence + 1):
            clique = "".join(f"v{a},v{b}\n" for a, b in itertools.combinations(range(size), 2))
            self.write("planted.csv", edges + clique)
            self.assertEqual(self.json("detect", "planted.csv")["detected"], size > evidence)

    def test_graphs_of_every_kind_take_a_planting(self) -> None:
        for making, reading in [("--directed", "--directed --mechanism deletion+uniform"),
                                ("--bipartite --weighted", "--bipartite --weight weight"),
                                ("--snapshots 4", "--time time --window 2 --mechanism degree")]:
            with self.subTest(making):
                self.run_program("generate", "er", "--scale", 8, *making.split(), "-o", "g.h5")
                result = self.json("study", "roc", "g.h5", *reading.split(), "--plant", "20:1", "--trials", 4)
                self.assertEqual(result["curves"][0]["recovered"], 2)
                self.assertEqual(result["curves"][0]["auc"] is None, "--mechanism" not in reading)

    def test_a_stopped_study_goes_on_and_can_be_extended_on_other_ranks(self) -> None:
        study = (*SMALL, "--plant", "7:0.85", "--baselines", "none")
        saved = (*study, "--checkpoint", "saved")
        self.run_program(*saved, "--trials", 10**5, "--time-limit", 0.01, code=75)
        self.assertIn("resum", self.run_program(*saved, "--trials", 4).stderr)
        self.assertEqual(self.json(*saved, "--trials", 40, ranks=2)["curves"],
                         self.json(*study, "--trials", 40)["curves"])
        self.assertIn("--degree", self.refusal(*saved, "--degree", 12))

    def test_refusals(self) -> None:
        self.write("g.csv", "1,2\n2,3\n")
        for arguments, cause in [
                ("--statistic luck", '"luck" is not one of'),
                ("--mechanism deletion+", '"" is not one of'),
                ("--statistic none --baselines none", "nothing to try"),
                ("--plant 2000:0.1", "cannot plant 2000 vertices"),
                ("--smallest --plant 5:1", "--density"),
                ("--error 0.3", "needs a --mechanism"),
                ("--plantings 20", "needs --smallest"),
                ("--filter matched", "need times"),
                ("--category kind", "kind"),
                ("g.csv --scale 12", "random background"),
                ("g.csv", "too few vertices")]:
            with self.subTest(arguments):
                self.assertIn(cause, self.refusal("study", "roc", *arguments.split()))


if __name__ == "__main__":
    unittest.main()

"""What a report is made from, how large it gets, and what `report` refuses. test_browser.py opens them."""

import copy
import html
import itertools
import json
import random
import re
import unittest
from typing import Any

from program import ProgramTest


class ReportTest(ProgramTest):
    def setUp(self) -> None:
        super().setUp()
        self.json("generate", "er", "--scale", 11, "--degree", 6, "--plant", "9:1", "--plant", "70:0.5",
                  "-o", "g.csv")

    def findings(self, page: str) -> str:
        """The page, up to its timings."""
        return self.read(page).partition("<h2>Where the time went")[0]

    def stored(self, *arguments: object, ranks: int = 0) -> Any:
        self.run_program(*arguments, "-o", "stored.json", ranks=ranks)
        return json.loads(self.read("stored.json"))


class Sources(ReportTest):
    def test_every_way_gives_the_same_page(self) -> None:
        for command in ("detect", "eigs"):
            self.run_program(command, "g.csv", "-o", "r.h5", "--report", "during.html")
            self.run_program(command, "g.csv", "-o", "r.json")
            self.run_program(command, "g.csv", "-o", "direct.html")
            self.run_program("report", "r.h5", "-o", "hdf5.html", ranks=2)
            self.run_program("report", "r.json", "-o", "json.html")
            self.assertIn("<h3>Spectrum</h3>", self.findings("during.html"))
            for page in ("direct.html", "hdf5.html", "json.html"):
                self.assertEqual(self.findings(page), self.findings("during.html"))

    def test_the_page_describes_the_test_as_the_text_does(self) -> None:
        self.write("v.csv", "vertex,x,side\n" + "".join(f"{v},{v % 7},{v % 2}\n" for v in range(2048)))
        table = ("--attributes", "v.csv")
        for flags in [("--model", "uniform"), (*table, "--category", "side"), (*table, "--covariates", "x"),
                      (*table, "--covariates", "x", "--degree-offset", "never")]:
            text = self.run_program("detect", "g.csv", *flags, "--report", "r.html").stdout
            method = self.findings("r.html").partition("What was tested")[2]
            paragraphs = re.findall("<p>(.*?)</p>", method)
            self.assertGreaterEqual(len(paragraphs), 2)
            for paragraph in paragraphs:
                self.assertIn(html.unescape(re.sub("<.*?>", "", paragraph)), " ".join(text.split()))

    def test_sketches_hold_the_graphs_edges_on_any_rank_count(self) -> None:
        edges = {frozenset(line.split(",")) for line in self.read("g.csv").split()[1:]}
        result = self.stored("detect", "g.csv")
        small, large = sorted(zip(result["sets"], result["sketches"]), key=lambda pair: pair[0]["size"])
        names = small[0]["vertices"]
        self.assertEqual({frozenset((names[row], names[column])) for row, column, _ in small[1]["cells"]},
                         edges & set(map(frozenset, itertools.combinations(names, 2))))
        self.assertEqual((len(large[1]["row_bands"]), sum(large[1]["row_bands"])), (48, large[0]["size"]))
        self.assertEqual(sum(cell[2] for cell in large[1]["cells"]), large[0]["edges"])
        spread = self.stored("detect", "g.csv", ranks=3)
        self.assertEqual(spread["sketches"], result["sketches"])
        for each in (result, spread):
            self.assertEqual(sum(crowd[2] for crowd in each["spectrum"]["crowds"]), result["vertices"])

    def test_a_result_without_sketches_shows_what_it_can(self) -> None:
        printed = self.json("detect", "g.csv")
        self.assertFalse({"sketches", "spectrum", "page"} & set(printed))
        self.run_program("report", self.write("r.json", json.dumps(printed)), "-o", "r.html")
        page = self.read("r.html")
        self.assertEqual(page.count('<g class="vertex">'), 9)
        self.assertIn("does not hold this set&#39;s edges", page)
        self.assertIn("no spectrum to show", page)

    def test_a_state_keeps_the_drawings_of_earlier_steps(self) -> None:
        rows = self.read("g.csv").split()[1:]
        self.write("first.csv", "".join(f"{row},0\n" for row in rows))
        self.write("second.csv", "".join(f"{row},1\n" for row in rows[::7]))
        flags = ("--time", 3, "--step", 1, "--window", 1, "--state", "state.h5")
        before = self.stored("detect", "first.csv", *flags)["sketches"]
        self.assertEqual(len(before), 2)
        self.assertEqual(self.stored("detect", "second.csv", *flags, ranks=2)["sketches"][:2], before)

    def test_any_value_of_a_result_may_be_wrong(self) -> None:
        chance = random.Random(1)
        results = [self.stored("detect", "g.csv"), self.stored("eigs", "g.csv", "-k", 3),
                   self.stored("study", "amortization", "--scale", 8, "--repeats", 2, "--parts", 4)]
        wrong: list[Any] = [None, -1, 0, 2**63 - 1, 2**64 - 1, 1e308, -1e-308, "<b>", True, [], [[]], {}]

        def damage(value: Any, rate: float) -> None:
            for key in list(value) if isinstance(value, dict) else range(len(value)):
                if key not in ("run", "command") and chance.random() < rate:
                    value[key] = copy.deepcopy(chance.choice(wrong))
                elif isinstance(value[key], (dict, list)):
                    damage(value[key], rate)

        files = []
        for trial in range(90):
            result = copy.deepcopy(results[trial % len(results)])
            damage(result, chance.choice([0.01, 0.05, 0.2]))
            files.append(self.write(f"{trial}.json", json.dumps(result)))
        self.run_program("report", *files, "-o", "all.html")
        page = self.read("all.html")
        self.assertEqual((page.count("<article>"), page.count("<b>")), (91, 91))


class Size(ReportTest):
    def test_does_not_follow_the_graph_or_the_result(self) -> None:
        result = self.stored("detect", "g.csv")
        large = max(result["sets"], key=lambda found: found["size"])
        large["vertices"] = [f"{index}" + "x" * 300 for index in range(1000)]
        result["sets"] += [result["sets"][0] | {"vertices": ["a", "b", "c"]}] * 20_000
        self.run_program("report", self.write("r.json", json.dumps(result)), "-o", "r.html")
        self.assertIn("20,002 sets stand out", self.read("r.html"))
        self.assertIn("and 800 more", self.read("r.html"))
        self.assertLess(len(self.read("r.html")), 300_000)


class Refusals(ReportTest):
    def test_files_that_hold_no_result(self) -> None:
        self.json("import", "g.csv", "-o", "g.h5")
        whole = json.dumps(self.json("info", "g.csv"))
        for name, cause in [("absent.h5", "cannot be read"), (".", "cannot be read"), ("g.h5", "no result"),
                            ("g.csv", "not JSON"), (self.write("cut.json", whole[:-9]), "cut short, at byte"),
                            (self.write("deep.json", "[" * 100_000), "too deeply"),
                            (self.write("other.json", '{"run": 1}'), "no result")]:
            self.assertRegex(self.refusal("report", name, "-o", "r.html"), f"{name}: .*{cause}")
        self.assertIn("no result", self.refusal("report", "g.h5", "-o", "r.html", ranks=2))

    def test_a_page_replaces_only_a_page(self) -> None:
        graph = self.read("g.csv")
        self.write("more.csv", "1,2\n")
        self.assertIn("not a page", self.refusal("detect", "--report", "g.csv", "more.csv"))
        self.assertIn("not a page", self.refusal("report", "-o", "g.csv", "r.h5"))
        self.assertIn("would replace", self.refusal("detect", "g.csv", "-o", "r.h5", "--report", "./r.h5"))
        self.assertIn("absent", self.refusal("detect", "g.csv", "--report", "absent/r.html"))
        self.assertEqual(self.read("g.csv"), graph)
        for _ in range(2):
            self.run_program("info", "g.csv", "--report", "page")


if __name__ == "__main__":
    unittest.main()

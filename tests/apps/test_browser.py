"""Opens each kind of report in Chromium. If $RESIDUA_SCREENSHOTS names a folder, pictures go there."""

import csv
import io
import itertools
import json
import os
import pathlib
import random
import unittest
from typing import Any, Iterable

from browser import Browser
from program import ROOT, ProgramTest

PHONE_WIDTH = 380

# The text that sticks out of its figure, and whether the page scrolls sideways.
OVERFLOW = """[
  ...[...document.querySelectorAll('figure text')].filter(text => {
    const own = text.getBoundingClientRect(), frame = text.closest('figure').getBoundingClientRect();
    return own.left < frame.left || own.right > frame.right
      || own.top < frame.top || own.bottom > frame.bottom;
  }).map(text => text.textContent),
  ...document.documentElement.scrollWidth > innerWidth ? ['the page'] : []]"""

# The pairs of names whose dots the first card joins by a line.
DRAWN_PAIRS = """(card => {
  const at = Object.fromEntries([...card.querySelectorAll('.vertex circle')].map(dot =>
    [dot.getAttribute('cx') + ' ' + dot.getAttribute('cy'), dot.parentNode.firstChild.textContent]));
  return [...card.querySelectorAll('.edges path')].flatMap(path =>
    [...path.getAttribute('d').matchAll(/M([^L]+)L([^M]+)/g)].map(line => [at[line[1]], at[line[2]]]));
})(document.querySelector('.card'))"""

# The pairs of names whose cell the first card's matrix paints.
PAINTED_PAIRS = """(matrix => {
  const [cells, rows, columns] = [...matrix.children].map(group => [...group.children]);
  return rows.flatMap((row, y) => columns.filter((column, x) =>
    cells.slice(1).some(path => path.isPointInStroke(new DOMPoint(x + 0.45, y + 0.5))))
    .map(column => [row.textContent, column.textContent]));
})(document.querySelector('.matrix'))"""

AWKWARD_NAMES = ["<script>console.log(1)</script>", "<img src=x onerror=console.log(2)>", "</title></svg><b>",
                 "\" onload=\"console.log(3)", "it's &amp; &lt;", "<!--", "]]>", "{0} %s", "two  blanks",
                 "WOMBAT MOWERS & WORKWEAR GMBH", "WWW.MAMMOTH-HOMEWARE.COM",
                 "Zoë Ångström", "東京都千代田区丸の内一丁目", "مرحبا", "a.very.long.name." * 5 + "@example.org"]


class PageTest(ProgramTest):
    browser: Browser

    def report(self, name: str, *arguments: object, ranks: int = 0) -> Any:
        """Runs a command, opens its page, checks what holds for every page, and returns the result."""
        result = self.json(*arguments, "--report", f"{name}.html", ranks=ranks)
        self.look_at(name)
        return result

    def look_at(self, name: str) -> None:
        page = self.folder / f"{name}.html"
        self.browser.open(page)
        if folder := os.environ.get("RESIDUA_SCREENSHOTS"):
            pathlib.Path(folder, f"{name}.png").write_bytes(self.browser.screenshot())
        self.assertEqual(self.browser.evaluate(OVERFLOW), [])
        self.browser.resize(PHONE_WIDTH)
        self.assertEqual(self.browser.evaluate(OVERFLOW), [])
        self.assertEqual(self.browser.complaints(), [])
        self.assertEqual([url for url in self.browser.requests() if url != "data:,"], [page.as_uri()])
        self.assertEqual(self.browser.texts("script, img, iframe, a, [onload], [onerror]"), [])
        self.assertIn("Where the time went", self.browser.texts("h2"))
        self.assertNotRegex(page.read_text("utf-8"), r"(?<![a-z])(nan|inf)(?![a-z])")

    def headline(self) -> str:
        return self.browser.texts("h1")[0]

    def charts(self) -> list[str]:
        """The titles of the charts that draw some data."""
        return self.browser.texts(".chart:has(.lines path, .marks circle, .marks rect) h3")

    def planted(self, name: str, pairs: Iterable[Any]) -> str:
        """A sparse random graph, and these pairs."""
        chance = random.Random(1)
        background = [(f"v{chance.randrange(1500)}", f"v{chance.randrange(1500)}") for _ in range(4000)]
        return self.write_graph(name, [*background, *pairs])

    def write_graph(self, name: str, pairs: Iterable[Any]) -> str:
        text = io.StringIO()
        csv.writer(text).writerows([("source", "target"), *pairs])
        return self.write(name, text.getvalue())


def setUpModule() -> None:
    PageTest.browser = Browser()
    unittest.addModuleCleanup(PageTest.browser.close)


def some_of(pairs: Iterable[Any], share: float) -> list[Any]:
    chance = random.Random(2)
    return [pair for pair in pairs if chance.random() < share]


class TheChecks(PageTest):
    def test_see_errors_requests_and_overflow(self) -> None:
        self.write("bad.html", '<img src="absent.png"><svg><circle r="nan"/></svg><p style="width:3000px">x')
        self.browser.open(self.folder / "bad.html")
        self.assertIn("Expected length", json.dumps(self.browser.complaints()))
        self.assertIn((self.folder / "absent.png").as_uri(), self.browser.requests())
        self.assertEqual(self.browser.evaluate(OVERFLOW), ["the page"])
        self.assertIs(self.browser.evaluate("navigator.onLine"), False)


class Detection(PageTest):
    def test_has_the_verdict_the_sets_and_the_spectrum(self) -> None:
        self.json("generate", "rmat", "--scale", 11, "--plant", "12:0.85", "--plant", "8:1", "-o", "g.h5")
        sets = self.report("detect", "detect", "g.h5", ranks=2)["sets"]
        self.assertIn(f"2 sets stand out. The strongest has {sets[0]['size']} members and "
                      f"{sets[0]['edges']} edges", self.headline())
        self.assertEqual(self.browser.texts(".names li"), sets[0]["vertices"] + sets[1]["vertices"])
        self.assertEqual(self.charts(), ["Spectrum", "Eigenvector scatter"])

    def test_says_when_nothing_stands_out(self) -> None:
        self.report("nothing", "detect", self.planted("g.csv", []))
        self.assertIn("No set of vertices stands out", self.headline())

    def test_names_stay_text_and_the_drawing_has_the_edges(self) -> None:
        pairs = some_of(itertools.combinations(AWKWARD_NAMES, 2), 0.8)
        self.report("names", "detect", self.planted("<b>&amp;.csv", pairs))
        self.assertCountEqual(self.browser.texts(".names li"), AWKWARD_NAMES)
        self.assertCountEqual(map(sorted, self.browser.evaluate(DRAWN_PAIRS)), map(sorted, pairs))
        self.assertEqual(self.browser.texts(".subject"), ["residua detect <b>&amp;.csv"])

    def test_a_crowded_directed_set_is_a_matrix_of_its_edges(self) -> None:
        pairs = some_of(itertools.permutations([f"m{index}" for index in range(20)], 2), 0.7)
        self.report("directed", "detect", self.planted("g.csv", pairs), "--directed")
        self.assertCountEqual(map(tuple, self.browser.evaluate(PAINTED_PAIRS)), pairs)

    def test_two_sides_and_a_set_too_large_to_name(self) -> None:
        pairs = list(itertools.product(AWKWARD_NAMES[:6], AWKWARD_NAMES[4:]))
        pairs += some_of(((f"s{a}", f"t{b}") for a in range(60) for b in range(70)), 0.5)
        self.report("bipartite", "detect", self.planted("g.csv", pairs), "--bipartite")
        self.assertEqual(len(self.browser.texts(".card:has(.vertex rect)")), 1)
        self.assertIn("in bands", self.browser.texts(".card:has(.matrix) figcaption")[0])

    def test_weights_and_another_statistic(self) -> None:
        chance = random.Random(4)
        rows = [(chance.randrange(500), chance.randrange(500), chance.random()) for _ in range(1500)]
        rows += [(a, b, 5 + a) for a, b in itertools.combinations(range(8), 2)]
        self.write("g.csv", "".join(f"{a},{b},{weight}\n" for a, b, weight in rows))
        best = self.report("weighted", "detect", "g.csv", "--weight", 3)["sets"][0]
        self.assertIn("edges that weigh", self.headline())
        self.assertEqual(len(self.browser.texts(".card:first-child .edges title")), best["edges"])
        self.report("l1", "detect", "g.csv", "--statistic", "l1", "--null-samples", 20)
        self.assertEqual(self.charts(), ["Spectrum", "Eigenvector scatter"])

    def test_steps_have_a_time_line(self) -> None:
        chance = random.Random(3)
        rows = [(chance.randrange(400), chance.randrange(400), day) for day in range(8) for _ in range(600)]
        rows += [(a, b, 5) for a, b in itertools.combinations(range(10), 2)]
        self.write("g.csv", "".join(f"{a},{b},{1_700_006_400 + 86_400 * day}\n" for a, b, day in rows))
        self.report("time", "detect", "g.csv", "--time", 3, "--step", "1d", "--window", 1)
        self.assertIn("1 of 8 steps. The strongest, at 2023-11-20, has 10 members", self.headline())
        self.assertEqual(self.charts()[:3], ["Evidence at each step", "When each set stood out", "Activity"])
        self.assertEqual(len(self.browser.evaluate(DRAWN_PAIRS)), 45)
        self.report("eigs-time", "eigs", "g.csv", "--time", 3, "--step", "12h", "-k", 2)
        self.assertEqual(self.charts(), ["The largest eigenvalues at each step", "Spectrum"])


class Studies(PageTest):
    def speed_study(self, name: str) -> None:
        self.report(name, "study", name, "--config", ROOT / "configs" / f"{name}.toml", "--scale", 9,
                    "--repeats", 2, "-o", f"{name}.h5", ranks=2)

    def test_amortization_and_scaling_alone_and_together(self) -> None:
        self.speed_study("amortization")
        self.assertEqual(self.charts(), ["Payback, measured on 2 ranks", "Payback, modelled for 64 parts",
                                         "Communication"])
        self.speed_study("scaling")
        self.assertEqual(self.charts(), ["Speed-up", "Efficiency", "Time"] * 2)
        self.json("report", "amortization.h5", "scaling.h5", "-o", "both.html")
        self.look_at("both")
        self.assertEqual(self.charts()[:2], ["Payback, measured on 2 ranks", "Speed-up"])
        self.assertEqual(len(self.browser.texts("article")), 3)

    def test_roc_curves_and_the_smallest_group(self) -> None:
        study = ("study", "roc", "--scale", 8)
        curves = self.report("roc", *study, "--trials", 10, ranks=2)["curves"]
        self.assertIn(f"{max(curve['auc'] for curve in curves):.3f}", self.headline())
        self.assertEqual(self.browser.evaluate(
            "document.querySelector('.chart').querySelectorAll('.lines g:not(.grey)').length"), len(curves))
        self.report("smallest", *study, "--smallest")
        self.assertEqual(self.charts(), ["Recovery by size"])

    def test_links(self) -> None:
        self.json("generate", "rmat", "--scale", 8, "-o", "g.csv")
        self.report("links", "study", "links", "g.csv")
        self.assertGreaterEqual(len(self.charts()), 2)

    def test_nodes_has_the_table_and_both_sweeps(self) -> None:
        rows = self.report("node-study", "study", "nodes", "--scale", 7, "--dimensions", 3, "--seeds", 2,
                           "--epochs", 20, "--meg-steps", 2)["methods"]
        self.assertEqual(self.charts(), ["Each detector alone and after a reproduction",
                                         "Features further apart", "More edges between the communities"])
        self.assertIn(f"{max(row['auc'] for row in rows[:12]):.3f}", self.headline())
        self.assertEqual(len(self.browser.texts(".marks circle")), len(rows))


class Links(PageTest):
    def test_explanations_draw_the_paths_and_names_stay_text(self) -> None:
        pairs = some_of(itertools.combinations(AWKWARD_NAMES, 2), 0.3)
        self.write_graph("g.csv", pairs)
        links = self.report("explain", "links", "anomalous", "g.csv", "--explain", "--top", 3)["explanations"]
        self.assertEqual(self.browser.texts(".marked title"),
                         [link[end] for link in links for end in ("source", "target")])
        self.assertEqual(set(self.browser.texts(".vertex title")),
                         {name for link in links for path in link["paths"] for name in path}
                         | set(self.browser.texts(".marked title")))

    def test_a_learned_model_shows_its_calibration(self) -> None:
        self.json("generate", "rmat", "--scale", 8, "-o", "g.csv")
        self.report("learned", "links", "learn", "g.csv", "-o", "g.model")
        self.assertEqual(self.charts(), ["Calibration"])

    def test_a_row_for_each_edge_is_cut_short(self) -> None:
        self.report("scores", "links", "score", self.planted("g.csv", []), ranks=2)
        self.assertLessEqual(len(self.browser.texts("tbody tr")), 100)
        self.assertRegex(" ".join(self.browser.texts("p")), r"first 100 of 3,9\d\d rows")


class Nodes(PageTest):
    def test_reasons_stay_text(self) -> None:
        graph = self.planted("g.csv", itertools.combinations(AWKWARD_NAMES, 2))
        self.write("people.csv", f"id,{AWKWARD_NAMES[1]}\n" + "".join(
            f"v{index},{index % 50 if index else 9999}\n" for index in range(1500)))
        self.report("nodes", "nodes", graph, "--attributes", "people.csv")
        self.assertEqual(self.charts(), ["The highest scores"])
        self.assertIn(f"{AWKWARD_NAMES[1]} 9999, expected", " ".join(self.browser.texts("td")))


if __name__ == "__main__":
    unittest.main()

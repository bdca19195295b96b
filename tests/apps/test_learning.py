"""`links learn` and `--learned`, from outside. tests/learning checks the features and the sampling."""

import itertools
import json
import math
import random
import unittest
from typing import Any

from program import ProgramTest

SIZE = 120
TIME = ("--time", "year")
Row = tuple[int, int, int]


def circles(years: range, seed: int = 1) -> list[Row]:
    """Twelve circles of ten. Three quarters of each year's rows stay within a circle."""
    draw = random.Random(seed)
    rows = []
    for year in years:
        for a in draw.choices(range(SIZE), k=60):
            b = a - a % 10 + draw.randrange(10) if draw.random() < 0.75 else draw.randrange(SIZE)
            rows += [(a, b, year)] * (a != b)
    return rows


class Learning(ProgramTest):
    def setUp(self) -> None:
        super().setUp()
        self.rows = circles(range(2010, 2018))
        self.write_rows("g.csv", self.rows)
        linked = {frozenset(row[:2]) for row in self.rows}
        self.unlinked = [pair for pair in itertools.combinations(range(SIZE), 2)
                         if frozenset(pair) not in linked]
        self.write("pairs.csv", "".join(f"{a},{b}\n" for a, b in self.unlinked))

    def write_rows(self, name: str, rows: list[Row]) -> str:
        return self.write(name, "source,target,year\n" + "".join(f"{a},{b},{year}\n" for a, b, year in rows))

    def learn(self, *flags: object, graph: str = "g.csv", model: str = "m", ranks: int = 0) -> Any:
        return self.json("links", "learn", graph, "-o", model, *flags, ranks=ranks)

    def scores(self, *flags: object, graph: str = "g.csv", ranks: int = 0) -> list[float]:
        rows = self.csv("links", "score", graph, "--pairs", "pairs.csv", "--learned", "m", *flags,
                        ranks=ranks)
        return [float(row["score"]) for row in rows]

    def contrast(self, scores: list[float]) -> float:
        """The mean score within circles over that between them."""
        within = [score for (a, b), score in zip(self.unlinked, scores) if a // 10 == b // 10]
        return sum(within) / len(within) / ((sum(scores) - sum(within)) / (len(scores) - len(within)))

    def test_rows_after_until_do_not_reach_the_model(self) -> None:
        self.learn(*TIME)
        future = circles(range(2018, 2030), seed=2) + [(1, 1000, 2018), (1000, 1001, 3000)]
        self.write_rows("more.csv", future + self.rows)
        self.learn(*TIME, "--until", 2017, graph="more.csv", model="more")
        self.assertEqual(self.read("m"), self.read("more"))

    def test_rows_from_the_split_on_give_labels_and_no_features(self) -> None:
        """Only which pairs link counts: not how often, nor when."""
        later = [row for row in self.rows if row[2] >= 2016]
        earlier = [row for row in self.rows if row[2] < 2016]
        self.learn(*TIME, "--since", 2016)
        self.write_rows("other.csv", earlier + [(b, a, 2017) for a, b, _ in later + later[::3]])
        self.learn(*TIME, "--since", 2016, graph="other.csv", model="other")
        self.assertEqual(self.read("m"), self.read("other"))
        # Later links that close triangles among themselves would be easy, if any feature saw them.
        members = random.Random(3).sample(range(SIZE), SIZE)
        cliques = [(a, b, 2016) for first in range(0, SIZE, 6)
                   for a, b in itertools.combinations(members[first:first + 6], 2)]
        result = self.learn(*TIME, "--since", 2016, graph=self.write_rows("other.csv", earlier + cliques))
        self.assertLess(result["auc"], 0.6)
        self.assertLess(max(abs(row["auc_alone"] - 0.5) for row in result["features"]), 0.1)

    def test_a_saved_model_scores_as_the_one_in_memory(self) -> None:
        self.learn(*TIME, "--until", 2015)
        fresh, saved = self.json("study", "links", "g.csv", *TIME, "--since", 2016, "--core", 1,
                                 "--method", "learned", "--learned", "m")["methods"]
        for figure in ("precision", "auc", "auc_all_pairs", "roc"):
            self.assertEqual(fresh[figure], saved[figure])
        self.assertGreater(saved["auc"], 0.6)

    def test_models_and_results_are_the_same_on_any_rank_count(self) -> None:
        for flags, ranks in ((TIME, 3), (("--directed", "--counts"), 2), (("--bipartite", *TIME), 4)):
            with self.subTest(flags=flags):
                self.learn(*flags, "--examples", 2000)
                self.learn(*flags, "--examples", 2000, model="spread", ranks=ranks)
                self.assertEqual(self.read("m"), self.read("spread"))
                for command in (("predict", "--top", 50), ("anomalous",)):
                    arguments = ("links", command[0], "g.csv", *command[1:], *flags, "--learned", "m")
                    self.assertEqual(self.csv(*arguments), self.csv(*arguments, ranks=ranks))

    def test_probabilities_add_up_to_the_new_links_however_few_are_sampled(self) -> None:
        active = {end for row in self.rows if row[2] >= 2016 for end in row[:2]}
        linked = {frozenset(row[:2]) for row in self.rows if row[2] < 2016}
        self.write("pairs.csv", "".join(f"{a},{b}\n" for a, b in itertools.combinations(active, 2)
                                        if frozenset((a, b)) not in linked))
        for examples in (600, 100000):
            result = self.learn(*TIME, "--since", 2016, "--examples", examples)
            self.assertLessEqual(result["examples"], examples)
            expected = sum(self.scores(*TIME, "--until", 2015))
            self.assertAlmostEqual(expected / result["new_links"], 1, delta=0.25)

    def test_predictions_are_the_best_scores(self) -> None:
        self.learn(*TIME)
        scores = self.scores(*TIME, "--activity", "predicted")
        self.assertTrue(all(a < b for a, b in zip(scores, self.scores(*TIME))))
        predict = ("links", "predict", "g.csv", *TIME, "--learned", "m")
        self.assertEqual([float(row["score"]) for row in self.csv(*predict)], sorted(scores)[::-1][:20])
        partners = self.csv(*predict, "--vertex", 7, "--top", 3, ranks=2)
        self.assertEqual([float(row["score"]) for row in partners],
                         sorted(score for pair, score in zip(self.unlinked, scores) if 7 in pair)[::-1][:3])

    def test_the_unit_of_weights_does_not_matter(self) -> None:
        self.write("cents.csv", "source,target,year,sum\n"
                   + "".join(f"{a},{b},{year},{100 * year}\n" for a, b, year in self.rows))
        for flags in ((), TIME):
            self.learn("--weight", "year", *flags)
            for a, b in zip(self.scores("--weight", "year", *flags),
                            self.scores("--weight", "sum", *flags, graph="cents.csv")):
                self.assertTrue(math.isclose(a, b, rel_tol=1e-4))

    def test_weights_of_any_range_give_probabilities(self) -> None:
        self.write("wild.csv", "source,target,year,sum\n"
                   + "".join(f"{a},{b},{year},1e{200 * ((a + year) % 3 - 1)}\n" for a, b, year in self.rows))
        for flags in (("--weight", "sum"), ("--weight", "sum", *TIME)):
            self.assertGreater(self.learn(*flags, graph="wild.csv")["auc"], 0.65)
            rows = self.csv("links", "score", "wild.csv", *flags, "--learned", "m")
            self.assertTrue(all(0 <= float(row["score"]) <= 1 for row in rows))

    def test_attributes_of_each_kind_tell_the_circles_apart(self) -> None:
        draw = random.Random(1)
        tables = {"same:club": ["club", *(f"club {v // 10}" for v in range(SIZE))],
                  "difference:age": ["age", *(str(v // 10 * 5 + draw.random()) for v in range(SIZE))],
                  "shared-words:tags": ["tags", *(f"own{v} Topic{v // 10}" for v in range(SIZE))],
                  "attribute-cosine": [",".join(f"f{c}" for c in range(13)),
                                       *(",".join(str(-int(c == v // 10)) for c in range(13))
                                         for v in range(SIZE))]}
        plain = self.learn()["auc"]
        for feature, cells in tables.items():
            self.write("v.csv", "".join(f"{v},{cell}\n" for v, cell in zip(["id", *range(SIZE)], cells)))
            result = self.learn("--attributes", "v.csv")
            self.assertGreater(result["auc"], plain)
            alone = {row["feature"]: abs(row["auc_alone"] - 0.5) for row in result["features"]}
            self.assertGreater(alone[feature], 0.25)
        self.assertGreater(self.contrast(self.scores("--attributes", "v.csv", ranks=2)), 10)
        self.assertIn('attribute "f0"', self.refusal("links", "predict", "g.csv", "--learned", "m"))
        self.assertEqual(self.learn("--attributes", "v.csv", "--covariates", "none")["auc"], plain)

    def test_every_classifier_learns_the_circles(self) -> None:
        names = self.run_program("--complete", "links", "learn", "--classifier", "").stdout.split()
        self.assertEqual(len(names), 9)
        for name in names:
            with self.subTest(name):
                result = self.learn("--classifier", name, "--examples", 1000)
                self.assertGreater(result["auc"], 0.65)
                self.assertGreater(self.contrast(self.scores()), 3)
                expected = sum(row["expected_links"] for row in result["calibration"])
                self.assertAlmostEqual(expected / result["new_links"], 1, delta=0.3)
        self.learn("--classifier", "bagging", "--examples", 1000)
        self.learn("--classifier", "bagging", "--examples", 1000, model="spread", ranks=2)
        self.assertEqual(self.read("m"), self.read("spread"))

    def test_a_damaged_or_foreign_file_is_refused(self) -> None:
        self.learn()
        text = self.read("m")
        changed = json.loads(text)
        changed["parts"]["pairs"]["numbers"][-8] += 1e-9
        cases = [(text[:len(text) // 2], "damaged"), (json.dumps(changed), "damaged"),
                 (text.replace("jaccard", "jacquard"), "damaged"), ("", "not a link model"),
                 (self.read("g.csv"), "not a link model"),
                 (text.replace('"version": 1', '"version": 2'), "version 2")]
        for number, (content, cause) in enumerate(cases):
            message = self.refusal("links", "predict", "g.csv", "--learned", self.write("bad", content),
                                   ranks=2 if number == 0 else 0)
            self.assertRegex(message, f"^residua: bad: .*{cause}")
        expected = self.scores()
        tidied = json.dumps(json.loads(text), sort_keys=True, indent=4)
        self.write("m", "\ufeff" + tidied.replace("\n", "\r\n"))
        self.assertEqual(self.scores(), expected)

    def test_what_does_not_suit_is_refused(self) -> None:
        self.learn(*TIME)
        use = ("g.csv", "--learned", "m")
        self.write("few.csv", "a,b\nb,c\nc,d\n")
        for arguments, cause in ((("predict", *use), "--time"),
                                 (("score", *use, *TIME, "--directed"), "drop --directed"),
                                 (("score", *use, *TIME, "--decay", 0.5), "drop it or --decay"),
                                 (("anomalous", *use, *TIME, "--connected"), "--connected"),
                                 (("predict", *use, *TIME, "-o", "m"), "would replace this input"),
                                 (("learn", "g.csv"), "needs -"),
                                 (("learn", "few.csv", "-o", "m"), "at least 5")):
            self.assertIn(cause, self.refusal("links", *arguments))


if __name__ == "__main__":
    unittest.main()

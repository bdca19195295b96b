"""`residua nodes` with its default detector, as a user runs it."""

import itertools
import json
import random
import unittest
from typing import Any

from program import ProgramTest


class Nodes(ProgramTest):
    def setUp(self) -> None:
        """Two towns, with an outlier v3, a stranger v5, a clique, and a vertex v8 that writes to anyone."""
        super().setUp()
        chance = random.Random(1)
        pairs = [(end, (end + 2 * chance.randint(1, 12)) % 1000) for end in range(1000) for _ in range(5)]
        pairs += [(8, 2 * chance.randrange(500)) for _ in range(60)]
        clique = range(100, 1000, 90)
        self.clique = {f"v{index}" for index in clique}
        self.edges = [f"v{a},v{b}\n" for a, b in [*pairs, *itertools.combinations(clique, 2)]]
        self.people = [
            f"v{index},Person {index},{'=Ely' if index % 2 and index != 5 else 'Ayr'},"
            f"{1e6 if index == 3 else chance.lognormvariate(3, 0.5):.2f},"
            f"{'' if index % 9 == 0 else round(chance.gauss(40, 9))},1\n" for index in range(1000)]
        self.write_tables()

    def write_tables(self) -> None:
        self.write("edges.csv", "source,target\n" + "".join(self.edges))
        self.write("people.csv", "id,name,town,spend,age,active\n" + "".join(self.people))

    def ranked(self, *flags: object, ranks: int = 0) -> Any:
        return self.json("nodes", "edges.csv", "--attributes", "people.csv", *flags, ranks=ranks)

    def test_finds_and_explains_each_kind(self) -> None:
        result = self.ranked()
        rows = {row["vertex"]: row for row in result["nodes"]}
        self.assertEqual(set(list(rows)[:13]), {"v3", "v5", "v8", *self.clique})
        self.assertEqual([rows[name]["kind"] for name in ["v3", "v5", "v8", "v100"]],
                         ["feature", "mismatch", "structure", "structure"])
        self.assertRegex(rows["v3"]["reason"], r"^spend 1000000, expected \d\d\b")
        self.assertEqual(rows["v5"]["features"][0], {"name": "town", "value": "Ayr", "expected": "=Ely"})
        self.assertRegex(rows["v8"]["reason"], "^edges in no triangle: ")
        self.assertEqual(set(self.json("detect", "edges.csv")["sets"][rows["v100"]["set"] - 1]["vertices"]),
                         self.clique)
        self.assertEqual(result["columns"], {"used": 3, "constant": ["active"], "identifiers": ["name"]})
        self.assertEqual([row["flagged"] for row in rows.values()],
                         [row["score"] >= result["threshold"] for row in rows.values()])
        self.assertEqual(result["flagged"], sum(row["flagged"] for row in rows.values()))
        self.assertIn(result["flagged"], range(13, 24))

    def test_neither_ranks_nor_the_order_of_rows_matter(self) -> None:
        flags = ["nodes", "edges.csv", "--attributes", "people.csv"]
        alone = self.csv(*flags)
        self.assertEqual(list(alone[0])[:2], ["vertex", "score"])
        self.assertEqual(len(alone), 1000)
        random.Random(2).shuffle(self.edges)
        self.people.reverse()
        self.write_tables()
        for ranks in [2, 3]:
            self.assertEqual(self.csv(*flags, ranks=ranks), alone)

    def test_needs_no_attributes(self) -> None:
        done = self.run_program("nodes", "edges.csv", "--top", 11, "--format", "json")
        self.assertIn("only the edges count", done.stderr)
        self.assertEqual({row["vertex"] for row in json.loads(done.stdout)["nodes"]}, {"v8", *self.clique})

    def test_a_known_group_is_no_anomaly(self) -> None:
        self.write("known.txt", ",".join(self.clique) + "\n")
        rows = self.json("nodes", "edges.csv", "--exclude", "known.txt")["nodes"]
        self.assertEqual([row for row in rows if row["flagged"] and row["vertex"] in self.clique], [])

    def test_columns_can_be_chosen(self) -> None:
        rows = self.ranked("--ignore", "spend,town", "--categorical", "age")["nodes"]
        self.assertEqual({(each["name"], type(each["value"])) for row in rows for each in row["features"]},
                         {("age", str)})
        self.assertEqual(self.ranked("--features", "spend")["columns"]["used"], 1)
        message = self.refusal("nodes", "edges.csv", "--attributes=people.csv", "--features=height", ranks=2)
        self.assertIn("choose from name, town", message)

    def test_dates_are_amounts_unless_they_are_ambiguous(self) -> None:
        table = "id,joined\n" + "".join(
            f"v{index},{1 + index % 12:02}/06/{1970 if index == 4 else 2021}\n" for index in range(999))
        self.write("people.csv", table)
        self.assertRegex(self.run_program("nodes", "edges.csv", "--attributes", "people.csv").stderr,
                         'attribute "joined" is text.*--date-order')
        self.write("people.csv", table + "v999,13/06/2021\n")
        first = self.ranked(ranks=2)["nodes"][0]
        self.assertRegex(first["reason"], "^joined 1970-06-05, expected 2021-06-0.$")

    def test_directions_and_the_unit_of_weights_do_not_matter(self) -> None:
        self.assertEqual(self.ranked("--directed")["nodes"], self.ranked()["nodes"])
        scores = []
        for unit in ["e-200", "e200"]:
            self.write("edges.csv", "source,target,amount\n" + "".join(
                f"{line.strip()},{1 + index % 7}{unit}\n" for index, line in enumerate(self.edges)))
            scores.append({row["vertex"]: row["score"] for row in self.ranked("--weight", "amount")["nodes"]})
        self.assertLess(max(abs(scores[0][name] - scores[1][name]) for name in scores[0]), 1e-4)

    def test_a_name_on_both_sides_of_a_bipartite_graph_is_two_vertices(self) -> None:
        rows = self.ranked("--bipartite")["nodes"]
        self.assertEqual(sorted(row["side"] for row in rows if row["vertex"] == "v3"), ["source", "target"])

    def test_a_reproduction_informs_the_default(self) -> None:
        plain = self.ranked("--top", 12)["nodes"]
        informed = self.ranked("--top", 12, "--reproduce", "mask", "--epochs", 30)["nodes"]
        self.assertEqual({row["vertex"] for row in informed}, {"v3", "v5", *self.clique})
        self.assertNotEqual(informed, plain)
        self.assertIn("needs attributes", self.refusal("nodes", "edges.csv", "--reproduce", "mask"))

    def test_a_result_file_gives_the_page(self) -> None:
        text = self.run_program("nodes", "edges.csv", "--attributes=people.csv", "-o", "r.h5", ranks=2).stdout
        self.assertIn("The first 20 (--top 0 shows all)", " ".join(text.split()))
        self.run_program("report", "r.h5", "-o", "r.html")
        self.assertIn("town Ayr, expected =Ely", self.read("r.html"))
        self.assertIn("The highest scores", self.read("r.html"))


if __name__ == "__main__":
    unittest.main()

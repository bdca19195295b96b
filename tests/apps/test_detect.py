"""detect, from a file to its three forms of output."""

import itertools
import json
import unittest

from program import ProgramTest


class Detect(ProgramTest):
    def test_finds_a_planted_set_alone_and_on_several_ranks(self) -> None:
        (planted,) = self.json("generate", "rmat", "--plant", "12:1", "-o", "g.h5")["planted"]
        for ranks in [0, 4]:
            result = self.json("detect", "g.h5", "-o", "result.JSON", ranks=ranks)
            first = result["sets"][0]
            self.assertTrue(result["detected"])
            self.assertEqual(first["vertices"], planted["vertices"])
            self.assertEqual(first["edges"], 66)
            self.assertLess(first["expected_edges"], 10)
            self.assertGreater(first["log_evidence"], 3)
            self.assertLessEqual(result["p_value"], first["p_value"])
            self.assertEqual(json.loads(self.read("result.JSON"))["sets"], result["sets"])
        members = [row["vertex"] for row in self.csv("detect", "g.h5") if row["rank"] == "1"]
        self.assertEqual(members, planted["vertices"])

    def test_text_leads_with_the_ranking_and_explains_the_p_value(self) -> None:
        (planted,) = self.json("generate", "er", "--plant", "10:1", "-o", "g.h5")["planted"]
        text = " ".join(self.run_program("detect", "g.h5").stdout.split())
        self.assertTrue(text.startswith("1 set stands out"), text)
        self.assertLess(text.index(", ".join(planted["vertices"])), text.index("A p-value tests"))

    def test_finding_nothing_is_no_error(self) -> None:
        self.run_program("generate", "er", "-o", "g.h5")
        self.assertFalse(self.json("detect", "g.h5")["detected"])
        self.assertIn("No set stands out", self.run_program("detect", "g.h5").stdout)

    def test_a_block_names_its_sources_and_targets(self) -> None:
        for kind in ["--directed", "--bipartite"]:
            with self.subTest(kind):
                (planted,) = self.json("generate", "er", kind, "--plant", "8x9:1", "-o", "g.h5")["planted"]
                first = self.json("detect", "g.h5", kind, ranks=2)["sets"][0]
                self.assertEqual(first["sources"], planted["sources"])
                self.assertEqual(first["targets"], planted["targets"])

    def test_a_name_on_both_sides_is_two_members_only_if_bipartite(self) -> None:
        self.run_program("generate", "er", "-o", "g.csv")
        block = "".join(f"n{a},n{b}\n" for a, b in itertools.product(range(8), repeat=2))
        self.write("g.csv", self.read("g.csv") + block)
        for kind, size in [("--directed", 8), ("--bipartite", 16)]:
            (found,) = self.json("detect", "g.csv", kind, "--top", 1, "--export-graphml", "s.xml")["sets"]
            self.assertEqual((found["size"], len(found["vertices"])), (size, size))
            self.assertEqual(self.read("s.xml").count("<node "), size)

    def test_names_stay_text(self) -> None:
        names = ["=SUM(A1)", "Doe, Jane", 'the "boss"', "Zoë", "\x1b[2Jred", "007", "a\\b", "<b>", "x y"]
        self.run_program("generate", "er", "-o", "g.csv")
        quoted = ['"' + name.replace('"', '""') + '"' for name in names]
        clique = "".join(f"{a},{b}\n" for a, b in itertools.combinations(quoted, 2))
        self.write("g.csv", self.read("g.csv") + clique)
        self.assertCountEqual(self.json("detect", "g.csv", ranks=2)["sets"][0]["vertices"], names)
        self.assertCountEqual([row["vertex"] for row in self.csv("detect", "g.csv", "--top", 1)],
                              ["'=SUM(A1)", *names[1:]])
        text = self.run_program("detect", "g.csv").stdout
        self.assertNotIn("\x1b", text)
        self.assertIn('"Doe, Jane"', text)
        self.assertIn("Zoë", text)


if __name__ == "__main__":
    unittest.main()

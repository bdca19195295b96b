"""The commands on links, from outside. The scores themselves are checked in tests/links."""

import itertools
import math
import random
import unittest

from program import DATA, ProgramTest

# Two circles that meet only through Dee and Eve, until Ann and Hal write together.
PAPERS = [("p1", 2019, "Ann Bob Cy"), ("p2", 2019, "Bob Cy Dee"), ("p3", 2020, "Dee Eve"),
          ("p4", 2020, "Eve Fay Gus"), ("p5", 2020, "Fay Gus Hal"), ("p6", 2020, "Ann Bob"),
          ("p7", 2021, "Ann Hal"), ("p8", 2021, "Ann Bob Dee"), ("p9", 2021, "Hal Zoë")]
SINCE = ("--time", "year", "--since", 2021)


def ends(row: dict[str, str]) -> set[str]:
    return {row["source"], row["target"]}


class Links(ProgramTest):
    def setUp(self) -> None:
        super().setUp()
        rows = [f"{a},{b},{year},{paper}\n" for paper, year, authors in PAPERS
                for a, b in itertools.combinations(authors.split(), 2)]
        self.write("g.csv", "source,target,year,paper\n" + "".join(rows))

    def score(self, pairs: str, *flags: object, ranks: int = 0) -> list[dict[str, str]]:
        self.write("pairs.csv", pairs)
        return self.csv("links", "score", "g.csv", "--pairs", "pairs.csv", *flags, ranks=ranks)

    def test_pairs_are_scored_in_the_order_of_their_file(self) -> None:
        rows = self.score("target,source\nEve,Cy\nNobody,Ann\nBob,Bob\nHal,Eve\n",
                          "--method", "adamic-adar", ranks=3)
        self.assertEqual(list(rows[0]), ["source", "target", "score"])
        self.assertEqual([(row["source"], row["target"]) for row in rows],
                         [("Cy", "Eve"), ("Ann", "Nobody"), ("Bob", "Bob"), ("Eve", "Hal")])
        self.assertAlmostEqual(float(rows[0]["score"]), 1 / math.log(4))
        self.assertEqual([rows[1]["score"], rows[2]["score"]], ["0", ""])
        self.assertAlmostEqual(float(rows[3]["score"]), 2 / math.log(3))
        self.assertIn("pairs.csv:3: this pair names a vertex that the graph lacks",
                      self.run_program("links", "score", "g.csv", "--pairs", "pairs.csv").stderr)

    def test_flags_reach_the_scores(self) -> None:
        cases = [(("--method", "katz", "--beta", 0.5, "--length", 1), 0.5),
                 (("--method", "katz", "--beta", 0.5, "--length", 1, "--counts"), 1.5),
                 (("--method", "katz", "--beta", 1, "--length", 1, "--time", "year", "--decay", 0.5), 0.875),
                 (("--method", "shortest-path", "--leave-out"), -2),
                 (("--method", "common-neighbors", "--time", "year", "--until", 2020), 1),
                 (("--method", "common-neighbors", "--time", "year", "--change", 1), 1),
                 (("--method", "common-neighbors", "--directed"), 0),
                 (("--method", "common-neighbors", "--directed", "--within", "sources"), 2)]
        for flags, expected in cases:
            with self.subTest(flags):
                self.assertEqual(float(self.score("Ann,Bob\n", *flags)[0]["score"]), expected)

    def test_an_approximate_score_states_its_error(self) -> None:
        result = self.json("links", "score", "g.csv", "--method", "rooted-pagerank", "--tol", 1e-4)
        self.assertTrue(all(0 < row["error"] <= result["largest_error"] < 1e-3 for row in result["links"]))

    def test_new_links_are_ranked_and_explained_with_newcomers_apart(self) -> None:
        result = self.json("links", "anomalous", "g.csv", *SINCE, "--explain", ranks=2)
        self.assertEqual([ends(row) for row in result["links"]], [{"Ann", "Hal"}, {"Ann", "Dee"}])
        self.assertEqual([row["p_value"] for row in result["links"]], [0.5, 1])
        self.assertEqual([ends(row) for row in result["apart"]], [{"Hal", "Zoë"}])
        self.assertEqual(result["counts"], {"ranked": 2, "apart": 1, "unrelated": 1, "repeats": 2})
        far, near = result["explanations"]
        self.assertEqual([len(path) for path in far["paths"]], [6])
        self.assertEqual([near[f"paths_of_{links}"] for links in (2, 3, 4)], [2, 2, 0])
        self.assertEqual(list(self.csv("links", "anomalous", "g.csv", "--top", 1)[0]),
                         ["source", "target", "score", "p_value"])

    def test_groups_are_ranked_and_their_paths_drawn(self) -> None:
        rows = self.csv("links", "anomalous", "g.csv", *SINCE, "--group", "paper", "--explain",
                        "--report", "page.html", ranks=2)
        self.assertEqual([(row["group"], row["pairs"], row["links"]) for row in rows[:2]],
                         [("p7", "1", "5"), ("p8", "3", "2")])
        self.assertEqual(ends(rows[0]), {"Ann", "Hal"})
        self.assertRegex(self.read("page.html"), r"(?s)Connecting paths.*<svg.*Eve")

    def test_csv_explains_the_first_links_and_lists_all(self) -> None:
        self.write("ring.csv", "".join(f"{at},{(at + step) % 15}\n" for at in range(15) for step in (1, 2)))
        plain = self.csv("links", "anomalous", "ring.csv")
        rows = self.csv("links", "anomalous", "ring.csv", "--explain", "--paths", 1, ranks=2)
        self.assertEqual([{key: row[key] for key in plain[0]} for row in rows], plain)
        self.assertEqual([row["links"] for row in rows], ["2"] * 20 + [""] * 10)
        self.assertRegex(rows[0]["path"], rf"^{rows[0]['source']} - \d+ - {rows[0]['target']}$")
        self.assertEqual(rows[0]["paths_of_2"], "1")

    def test_text_says_what_connected_left_out(self) -> None:
        self.assertRegex(self.run_program("links", "anomalous", "g.csv", *SINCE, "--connected").stdout,
                         r"1\s+more,\s+left\s+out")

    def test_an_empty_group_is_named_with_its_line(self) -> None:
        self.write("g.csv", self.read("g.csv").replace(",p3", ","))
        self.assertIn("g.csv:8: paper is empty, and --group needs a group in every row",
                      self.refusal("links", "anomalous", "g.csv", "--group", "paper", ranks=2))

    def test_katz_is_refused_only_where_its_sums_overflow(self) -> None:
        self.write("heavy.csv", "source,target,weight\na,b,1e100\nb,c,1e100\nc,a,1e100\n")
        katz = ("links", "anomalous", "heavy.csv", "--weight", "weight", "--method", "katz")
        self.assertIn("walks of 4 links", self.refusal(*katz, ranks=2))
        self.assertAlmostEqual(float(self.csv(*katz, "--length", 3)[0]["score"]) / 2.5e195, 1)

    def test_a_group_has_only_the_links_of_its_own_rows(self) -> None:
        self.write("g.csv", self.read("g.csv") + "Ann,Bob,2021,chain\nHal,Bob,2021,chain\n")
        rows = self.csv("links", "anomalous", "g.csv", *SINCE, "--group", "paper", ranks=3)
        self.assertEqual({row["group"]: row["pairs"] for row in rows}, {"p7": "1", "p8": "3", "chain": "2"})

    def test_skipping_a_hub_keeps_the_top_exact(self) -> None:
        draw = random.Random(2)
        self.write("hub.csv", "source,target,weight\n" + "".join(
            f"{vertex},{other},{draw.uniform(1, 2)}\n" for vertex in range(1, 1500)
            for other in [0] * (vertex % 5 > 0) + draw.sample(range(1, 1500), 2)))
        for method in ("resource-allocation", "jaccard"):
            predict = ("links", "predict", "hub.csv", "--weight", "weight", "--method", method, "--top", 8)
            best = {(float(row["score"]), *sorted(ends(row))) for row in self.csv(*predict, "--per-vertex")}
            self.assertEqual([(float(row["score"]), *sorted(ends(row))) for row in self.csv(*predict)],
                             sorted(best, reverse=True)[:8])

    def test_predictions_are_unlinked_and_best_first(self) -> None:
        until = ("--time", "year", "--until", 2020, "--method", "common-neighbors")
        rows = self.csv("links", "predict", "g.csv", *until, "--top", 2)
        self.assertCountEqual([ends(row) for row in rows], [{"Ann", "Dee"}, {"Eve", "Hal"}])
        rows = self.csv("links", "predict", "g.csv", *until, "--vertex", "Dee", "--top", 1)
        self.assertEqual(rows, [{"source": "Dee", "target": "Ann", "score": "2"}])

    def test_groups_are_completed(self) -> None:
        complete = ("links", "complete", "g.csv", "--group", "paper", "--top", 1)
        for text in ("Ann,Cy\nFay,Hal\n", "group,vertex\n9,Ann\n10,Fay\n9,Cy\n10,Hal\n"):
            rows = self.csv(*complete, "--groups", self.write("groups.txt", text), ranks=2)
            self.assertEqual([tuple(row.values()) for row in rows], [("1", "Bob", "5"), ("2", "Gus", "3")])
        self.write("groups.txt", "paper,author\nq1,Ann\nq1,Cy\n")
        self.assertIn('groups.txt: "paper"', self.refusal(*complete, "--groups", "groups.txt"))
        self.assertEqual(self.csv(*complete, "--member", "Ann", "--method", "popularity")[0]["vertex"], "Bob")
        self.assertEqual(self.json(*complete, *SINCE)["tested_groups"], 3)

    def test_results_do_not_depend_on_the_rank_count(self) -> None:
        draw = random.Random(1)
        self.write("r.csv", "source,target,time\n" + "".join(
            f"v{int(300 * draw.random() ** 2)},v{draw.randrange(300)},{draw.randrange(9)}\n"
            for _ in range(2500)))
        for command in (("links", "anomalous"), ("links", "predict", "--per-vertex", "--top", 2),
                        ("study", "links", "--time", "time")):
            with self.subTest(command):
                self.assertEqual(self.csv(*command, "r.csv", ranks=3), self.csv(*command, "r.csv"))

    def test_refusals_name_their_cause(self) -> None:
        self.write("names.csv", "Ann\nBob\n")
        self.write("wide.csv", "user,item,rating\n1,2,5\n")
        cases = [(("score", "--method", "jaccard", "--bipartite"), "no meaning"),
                 (("score", "--method", "katz", "--length", 0, "--beta", 0.9), "--beta 0.9"),
                 (("score", "--pairs", "names.csv"), "header source,target"),
                 (("score", "--beta", 0.1), "--method katz"),
                 (("predict", "--time", "year", "--change", 3), "--change 3"),
                 (("predict", "--decay", 0.5), "--time"),
                 (("predict", "--vertex", "Nobody"), '"Nobody"'),
                 (("anomalous", "--time", "year", "--since", 1990), "between 2019 and 2021"),
                 (("anomalous", "--group", "venue"), "--group"),
                 (("score", "--pairs", "wide.csv"), "header source,target"),
                 (("complete", "--member", "Nobody"), '"Nobody" is in no earlier group'),
                 (("complete",), "--member")]
        for (command, *flags), cause in cases:
            with self.subTest(flags):
                self.assertIn(cause, self.refusal("links", command, "g.csv", *flags))

    @unittest.skipUnless(DATA, "RESIDUA_DATA is not set")
    def test_study_reproduces_an_independent_run_on_co_authors(self) -> None:
        assert DATA
        study = self.json("study", "links", DATA / "dblp_vis/edges.csv.gz",
                          "--time", "year", "--since", 2022, "--until", 2024)
        self.assertEqual((study["core_vertices"], study["new_links"]), (1479, 2201))
        found = {row["method"]: row for row in study["methods"]}
        # From scipy, which broke ties at random once and sampled the pairs behind its AUC.
        reference = [("preferential-attachment", 16.4, 0.595), ("common-neighbors", 26.9, 0.738),
                     ("katz", 27.4, 0.811), ("adamic-adar", 31.9, 0.739), ("jaccard", 34.8, 0.739),
                     ("resource-allocation:decay=0.7", 43.1, 0.741)]
        for method, times_random, auc in reference:
            with self.subTest(method):
                self.assertAlmostEqual(found[method]["times_random"], times_random,
                                       delta=0.05 + 3 * found[method]["tie_noise"])
                self.assertAlmostEqual(found[method]["auc"], auc, delta=0.003)
        self.assertGreaterEqual(found["local-walk"]["auc"], found["katz"]["auc"])


if __name__ == "__main__":
    unittest.main()

"""links learn with side tables and Markov networks, and the commands that use such models."""

import itertools
import random
import unittest
from typing import Any

import relational_worlds as worlds
from program import ProgramTest

CITATIONS = ["cites.csv", "--directed", *worlds.CITATION_TABLES]
COAUTHORS = ["edges.csv", "--time", "year", "--table", "authors.csv", "--table", "topics.csv"]


class RelationalTest(ProgramTest):
    def learn(self, *arguments: object, ranks: int = 0) -> Any:
        return self.json("links", "learn", *arguments, "-o", "model", ranks=ranks)

    def table(self, name: str, header: str, rows: Any) -> None:
        worlds.write_table(self.folder / name, header, rows)


class Joins(RelationalTest):
    def write_papers(self, seed_from_2016: int = 0, on_topic: bool = True) -> None:
        """Each paper has two authors, who have its topic if `on_topic`."""
        draw = random.Random(1)
        papers = []
        for year in range(2010, 2020):
            if year == 2016:
                draw.seed(seed_from_2016)
            for _ in range(130):
                topic = draw.randrange(25)
                people = range(topic, 500, 25) if on_topic else range(500)
                authors = [f"a{each}" for each in draw.sample(people, 2)]
                papers.append((f"p{draw.getrandbits(40)}", year, topic, authors))
        self.table("edges.csv", "source,target,year", ((*authors, year) for _, year, _, authors in papers))
        rows = [(paper, author, year) for paper, year, _, authors in papers for author in authors]
        self.table("authors.csv", "paper,author,year", rows)
        self.table("undated.csv", "paper,author,venue",
                   ((paper, author, f"v{int(paper[1:]) % 5}") for paper, author, _ in rows))
        self.table("chairs.csv", "venue,chair,year", ((f"v{each}", f"c{each}", 2010) for each in range(5)))
        self.table("topics.csv", "paper,topic", ((paper, f"t{topic}") for paper, _, topic, _ in papers))

    def test_the_planted_rule_is_found_and_predicts(self) -> None:
        shared = worlds.write_citations(self.folder, 1, True)
        features = [row["feature"] for row in self.learn(*CITATIONS)["joins"]]
        self.assertTrue(worlds.finds_rule(features), features)
        model = self.read("model")
        self.learn(*CITATIONS, ranks=3)
        self.assertEqual(self.read("model"), model)
        flags = [*CITATIONS, "--learned", "model", "--top", 200]
        top = self.csv("links", "predict", *flags)
        self.assertGreater(sum((row["source"], row["target"]) in shared for row in top), 190)
        self.assertEqual(self.csv("links", "predict", *flags, ranks=2), top)
        odd = self.csv("links", "anomalous", *flags)
        self.assertFalse(any((row["source"], row["target"]) in shared for row in odd))
        self.assertIn("give --table for each of authors.csv, venues.csv, words.csv",
                      self.refusal("links", "score", "cites.csv", "--directed", "--learned", "model"))

    def test_nothing_is_chosen_from_noise(self) -> None:
        worlds.write_citations(self.folder, 1, False)
        result = self.learn(*CITATIONS)
        self.assertEqual(result["joins"], [])
        self.assertGreater(result["joins_tried"], 1000)

    def test_later_rows_do_not_reach_training_or_scores(self) -> None:
        outcomes = []
        for seed in (1, 2):
            self.write_papers(seed)
            self.assertIn("topics of the papers of one end among the topics of the papers of the other",
                          self.learn(*COAUTHORS, "--since", 2014, "--until", 2015)["joins"][0]["feature"])
            scores = self.csv("links", "score", *COAUTHORS, "--until", 2015, "--learned", "model")
            outcomes.append((self.read("model"), scores))
        self.assertEqual(outcomes[0], outcomes[1])
        self.assertIn("undated.csv: 100% of the vertices that it joins are linked",
                      self.refusal("links", "learn", *COAUTHORS[:4], "undated.csv", "--table", "chairs.csv",
                                   "-o", "other"))

    def test_a_held_out_link_is_not_read_from_its_paper(self) -> None:
        self.write_papers(on_topic=False)
        result = self.learn("edges.csv", "--table", "undated.csv", "--table", "topics.csv")
        self.assertEqual(len(result["echoes"]), 1)
        self.assertEqual(result["joins"], [])

    def test_a_bipartite_graph_joins_each_side_to_its_own_tables(self) -> None:
        draw = random.Random(1)
        self.table("seen.csv", "user,film",
                   ((user, film) for user, film in itertools.product(range(300), repeat=2)
                    if draw.random() < (0.1 if user % 10 == film // 30 else 0.005)))
        self.table("tastes.csv", "user,genre", ((user, f"g{user % 10}") for user in range(300)))
        self.table("genres.csv", ";length;film;genre",
                   ([f"{film};1,{film % 7};{film};g{film // 30}"] for film in range(300)))
        result = self.learn("seen.csv", "--bipartite", "--table", "tastes.csv", "--table", "genres.csv",
                            "--join-depth", 2)
        self.assertIn("genres of the source among the genres of the target", result["joins"][0]["feature"])

    def test_a_wide_table_does_not_crowd_out_the_next(self) -> None:
        links, circle = worlds.circles(1)
        draw = random.Random(1)
        self.table("edges.csv", "source,target", draw.sample(links, len(links) // 5))
        self.table("wide.csv", ",".join(["person", *(f"x{column}" for column in range(26))]),
                   ((each, *(f"k{draw.randrange(5)}" for _ in range(13)), *draw.choices(range(9), k=13))
                    for each in circle))
        self.table("clubs.csv", "person,club", circle.items())
        result = self.learn("edges.csv", "--table", "wide.csv", "--table", "clubs.csv", "--join-depth", 2)
        self.assertIn("clubs of one end among the clubs of the other", result["joins"][0]["feature"])

    def test_unclear_tables_are_refused(self) -> None:
        self.table("edges.csv", "source,target,year",
                   ((each, each * 7 % 31, 2000 + each % 9) for each in range(99)))
        self.write("good.csv", "person,club\n1,chess\n")
        for content, message in (("person,club\n1,2\n3,4\n", "club, person could all be vertices"),
                                 ("1,chess\n2,golf\n", 'the first row holds "1", so it is no header'),
                                 ("team,town\nchess,Oslo\n", "bad.csv: nothing joins it to the graph"),
                                 ("person,club\n", "no rows"),
                                 ("who,,when\nperson,club,year\n1,golf,2001\n", "column 2 has no header"),
                                 ("person,club,year\n1,golf,2001\n2,golf,soon\n", 'bad.csv:3: time "soon"'),
                                 ("person,club,joined\n1,golf,2001-02-03\n", "times are numbers")):
            self.write("bad.csv", content)
            self.assertIn(message, self.refusal("links", "learn", "edges.csv", "--time", "year", "--table",
                                                "good.csv", "--table", "bad.csv", "-o", "model"))
        self.assertIn("the graph has no times", self.refusal("links", "learn", "edges.csv", "-o", "model",
                                                             "--table", "bad.csv", "--table-times", "joined"))


class MarkovNetworks(RelationalTest):
    def test_triads_beat_the_flat_model_with_a_quarter_of_the_links_revealed(self) -> None:
        truth = worlds.write_circles(self.folder, 1)
        scores = {}
        for template in ("flat", "triad"):
            self.learn("learn.csv", "--holdout", 0.75, "--markov", template)
            rows = self.csv("links", "score", "revealed.csv", "--pairs", "pairs.csv", "--learned", "model")
            scores[template] = [float(row["score"]) for row in rows]
        self.assertGreater(*(worlds.average_precision(scores[each], truth) for each in ("triad", "flat")))
        self.assertLess(*(worlds.log_loss(scores[each], truth) for each in ("triad", "flat")))

        top = self.csv("links", "predict", "revealed.csv", "--learned", "model", "--top", 50, ranks=2)
        self.assertEqual([float(row["score"]) for row in top], sorted(scores["triad"], reverse=True)[:50])
        odd = self.csv("links", "anomalous", "revealed.csv", "--learned", "model", "--top", 5)
        self.assertEqual(len(odd), 5)

    def test_labels_are_inferred_with_the_links_alike_on_any_ranks(self) -> None:
        links, circle = worlds.circles(1, 200)
        self.table("edges.csv", "source,target", links)
        unknown = set(random.Random(1).sample(sorted(circle), 60))
        club = {each: f"c{number % 3}" for each, number in circle.items()}
        self.table("people.csv", "id,club,street",
                   ((each, "" if each in unknown else club[each], f"s{circle[each] // 2}") for each in club))
        flags = ["edges.csv", "--attributes", "people.csv", "--holdout", 0.5, "--markov", "triad,similarity",
                 "--similar", "street", "--labels", "club"]
        result = self.learn(*flags)
        self.assertEqual({row["vertex"] for row in result["labels"]}, unknown)
        self.assertGreater(sum(row["label"] == club[row["vertex"]] for row in result["labels"]), 52)
        self.assertLess(result["markov"]["log_loss"], result["markov"]["flat_log_loss"])
        self.assertNotIn("club", str(result["features"]))
        self.assertEqual(self.learn(*flags, ranks=3)["markov_weights"], result["markov_weights"])
        top = self.csv("links", "predict", *flags[:3], "--learned", "model", "--top", 20)
        self.assertTrue(all(circle[row["source"]] == circle[row["target"]] for row in top))

    def test_what_does_not_suit_is_refused(self) -> None:
        self.run_program("generate", "er", "--scale", 13, "--degree", 4, "-o", "edges.csv")
        for flags, message in ((["triad", "--candidates", "1000"], "at most 4194304 vertices, links"),
                               (["triad", "--bipartite"], "no triangles"),
                               (["triads"], 'did you mean "triad"'),
                               (["similarity"], "--similar"),
                               (["flat", "--labels", "club"], "--attributes")):
            refusal = self.refusal("links", "learn", "edges.csv", "-o", "model", "--markov", *flags)
            self.assertIn(message, refusal)


if __name__ == "__main__":
    unittest.main()

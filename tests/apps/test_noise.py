"""corrupt and fuse, from outside."""

import csv
import io
import random
import unittest

from program import ProgramTest

MECHANISMS = ["deletion", "uniform", "degree", "vertex", "snowball", "similarity"]


class Noise(ProgramTest):
    def rows(self, name: str) -> list[dict[str, str]]:
        return list(csv.DictReader(io.StringIO(self.read(name))))

    def edges(self, name: str, *more: str) -> set[tuple[str, ...]]:
        return {(*sorted((row["source"], row["target"])), *(row[key] for key in more))
                for row in self.rows(name)}

    def write_named(self, name: str, days: int = 1) -> str:
        draw = random.Random(4)
        pairs = ((day, *draw.sample(range(200), 2)) for day in range(days) for _ in range(1000))
        return self.write(name, "source,target,sent\n" + "".join(
            f'"é, {one}","é, {other}",2024-03-0{day + 1} 0{one % 9}:30\n' for day, one, other in pairs))

    def test_the_files_differ_by_the_error_reported_on_any_ranks(self) -> None:
        truth = self.edges(self.write_named("true.csv"))
        for mechanism in MECHANISMS:
            with self.subTest(mechanism):
                result = self.json("corrupt", "true.csv", "--mechanism", mechanism, "-o", "one.csv")
                seen = self.edges("one.csv")
                self.assertEqual((result["edges"], result["missing_edges"], result["spurious_edges"]),
                                 (len(seen), len(truth - seen), len(seen - truth)))
                self.assertAlmostEqual(len(seen ^ truth) / len(truth), 0.2, delta=0.01)
        self.run_program("corrupt", "true.csv", "--mechanism", mechanism, "-o", "three.csv", ranks=3)
        self.assertEqual(self.edges("three.csv"), seen)

    def test_detect_finds_a_set_in_a_fusion_with_its_attributes(self) -> None:
        planted = self.json("generate", "sbm", "--plant", "12:0.85", "-o", "g.h5")["planted"][0]["vertices"]
        for mechanism in ("deletion", "degree"):
            self.run_program("corrupt", "g.h5", "--mechanism", mechanism, "-o", f"{mechanism}.h5")
        for method in ("--shares 1,1", "--mechanism deletion,degree --error 0.2 --method bayes"):
            result = self.json("fuse", "deletion.h5", "degree.h5", *method.split(), "-o", "fused.h5")
            self.assertEqual(result["edges"], self.json("info", "fused.h5")["edges"])
            sets = self.json("detect", "fused.h5", "--weight", "weight", "--category", "category")["sets"]
            self.assertEqual([set(each["vertices"]) for each in sets], [set(planted)])

    def test_vertices_that_lose_their_edges_are_kept(self) -> None:
        self.write("g.csv", "a,b\nb,c\nc,a\nd,a\n")
        for kind, vertices in (("--directed", 4), ("--bipartite", 7)):
            result = self.json("corrupt", "g.csv", kind, "--header", "no", "--error", 0.75, "-o", "seen.h5")
            for counts in (result, self.json("info", "seen.h5", kind)):
                self.assertEqual((counts["vertices"], counts["edges"]), (vertices, 1))

    def test_fusion_matches_vertices_by_name(self) -> None:
        self.write("a.csv", "from,to\nann,bo\nbo,7\n")
        self.write("b.tsv", "cy\tbo\nbo\tann\n")
        result = self.json("fuse", "a.csv", "b.tsv", "--shares", "3,1", "-o", "f.csv", ranks=2)
        self.assertEqual((result["vertices"], result["edges"], result["disagreement"]), (4, 3, 0.5))
        self.assertEqual(self.edges("f.csv", "weight"),
                         {("ann", "bo", "1"), ("7", "bo", "0.75"), ("bo", "cy", "0.25")})
        self.write("c.csv", "from,to\nAnn,Bo\n")
        self.assertIn("share almost no edge", self.run_program("fuse", "a.csv", "c.csv", "-o", "f.h5").stderr)

    def test_snapshots_are_corrupted_and_fused_one_by_one(self) -> None:
        self.write_named("true.csv", days=3)
        by_day = ["--step", "1d", "--time"]
        self.run_program("corrupt", "true.csv", *by_day, "sent", "--error", 0, "-o", "whole.csv")
        self.run_program("corrupt", "true.csv", *by_day, "sent", "--mechanism", "degree", "-o", "seen.csv")
        whole, seen = self.edges("whole.csv", "time"), self.edges("seen.csv", "time")
        for day in ("2024-03-01T00:00:00Z", "2024-03-02T00:00:00Z", "2024-03-03T00:00:00Z"):
            wrong, true = (sum(edge[2] == day for edge in edges) for edges in (whole ^ seen, whole))
            self.assertAlmostEqual(wrong / true, 0.2, delta=0.01)
        self.write("late.csv", "source,target,time\nx,y,2024-03-05 10:00\n")
        result = self.json("fuse", "whole.csv", "seen.csv", "late.csv", "--shares", "1,1,2", *by_day, "time",
                           "-o", "f.csv", ranks=2)
        self.assertEqual(result["snapshots"], 5)
        expected = {(*edge, "0.5" if edge in whole and edge in seen else "0.25") for edge in whole | seen}
        expected.add(("x", "y", "2024-03-05T00:00:00Z", "0.5"))
        self.assertEqual(self.edges("f.csv", "time", "weight"), expected)

    def test_tiny_snapshots_add_up_to_the_error(self) -> None:
        self.write("g.csv", "from,to,at\n" + "".join(f"{row},{row + 1},{row // 2}\n" for row in range(300)))
        for mechanism in MECHANISMS:
            result = self.json("corrupt", "g.csv", "--time", "at", "--mechanism", mechanism, "-o", "seen.h5")
            self.assertAlmostEqual(result["edge_error"], 0.2, delta=0.01, msg=mechanism)

    def test_refusals(self) -> None:
        self.write("g.csv", "1,2\n2,3\n")
        self.write("loop.csv", "1,1\n")
        for arguments, cause in [
                ("corrupt loop.csv", "no edges"),
                ("corrupt g.csv --error 20", "--error"),
                ("corrupt g.csv --seeds 3", "needs --mechanism snowball"),
                ("fuse g.csv", "from 2 to 1024 observations"),
                ("fuse loop.csv loop.csv", "nothing to fuse"),
                ("fuse g.csv g.csv --shares 1,2,3", "3 values for 2 observations"),
                ("fuse g.csv g.csv --error 0.1", "needs --method bayes"),
                ("fuse g.csv g.csv --method bayes --mechanism fog", '"fog" is not one of')]:
            with self.subTest(arguments):
                self.assertIn(cause, self.refusal(*arguments.split(), "-o", "out.h5"))
        self.assertIn("would replace", self.refusal("corrupt", "g.csv", "-o", "g.csv"))


if __name__ == "__main__":
    unittest.main()

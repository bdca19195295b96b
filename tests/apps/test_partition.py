"""`partition`, and `--partition` on the commands that solve."""

import random
import unittest
from typing import Any

from program import ProgramTest

METHODS = ["random", "zoltan-random", "block", "hypergraph", "plain-hypergraph", "fast-hypergraph"]


class Partition(ProgramTest):
    def setUp(self) -> None:
        super().setUp()
        made = self.json("generate", "rmat", "--scale", 10, "--plant", "12:1", "-o", "ids.csv")
        self.planted = {"v" + vertex for vertex in made["planted"][0]["vertices"]}
        self.edges = [line.split(",") for line in self.read("ids.csv").split()[1:]]
        self.write_edges("g.csv", self.edges)

    def write_edges(self, name: str, edges: list[Any], prefix: str = "v") -> str:
        rows = "".join(f"{prefix}{u},{prefix}{v},{1 + (int(u) + int(v)) % 3}\n" for u, v in edges)
        return self.write(name, "source,target,w\n" + rows)

    def assert_same_eigenvalues(self, result: Any, reference: Any) -> None:
        for value, expected in zip(result["eigenvalues"], reference["eigenvalues"], strict=True):
            self.assertAlmostEqual(value / expected, 1, delta=1e-5)

    def test_every_method_and_layout_gives_the_same_results(self) -> None:
        reference = self.json("eigs", "g.csv")
        for method in METHODS:
            for layout in ("1d", "2d"):
                with self.subTest(method=method, layout=layout):
                    flags = ("--partition", method, "--layout", layout)
                    result = self.json("eigs", "g.csv", *flags, ranks=4)
                    self.assert_same_eigenvalues(result, reference)
                    self.assertEqual([result["partition"][key] for key in ("method", "layout")],
                                     [method, layout])
                    best = self.json("detect", "g.csv", *flags, ranks=4)["sets"][0]
                    self.assertEqual(set(best["vertices"]), self.planted)

    def test_auto_follows_the_expected_products(self) -> None:
        usual = self.json("eigs", "g.csv", ranks=4)["partition"]
        self.assertEqual(usual["method"], "random")
        self.assertIn("products", usual["reason"])
        many = self.json("eigs", "g.csv", "--expected-products", 1e12, ranks=4)["partition"]
        self.assertEqual(many["method"], "fast-hypergraph")

    def test_the_reported_volume_is_that_of_the_written_parts(self) -> None:
        result = self.json("partition", "g.csv", "--parts", 6, "-o", "parts.csv", ranks=2)
        part = {vertex: int(part) for vertex, part in
                (line.split(",") for line in self.read("parts.csv").split()[1:])}
        pins = [("v" + u, part["v" + v]) for edge in self.edges for u in edge for v in edge]
        lines = {(net, "row", p % 3) for net, p in pins} | {(net, "column", p // 3) for net, p in pins}
        self.assertEqual(result["volume"], len(lines) - 2 * len(part))
        self.assertLess(result["volume"], 0.75 * result["random_volume"])

    def test_blocks_load_on_any_rank_count(self) -> None:
        reading: tuple[str, ...]
        for reading, shards in (((), 3), (("--directed", "--weight", "w"), 0)):
            reference = self.json("eigs", "g.csv", *reading)
            path = f"blocks{shards}"
            self.json("partition", "g.csv", *reading, "--parts", 3, "--shards", shards, "-o", path, ranks=2)
            for ranks in (3, 2, 5):
                result = self.json("eigs", path, *reading, ranks=ranks)
                self.assert_same_eigenvalues(result, reference)
                self.assertEqual(result["partition"]["stored_blocks"], ranks == 3)
                self.assertEqual((result["vertices"], result["edges"]),
                                 (reference["vertices"], reference["edges"]))
        found = self.json("detect", "blocks3", ranks=3)
        self.assertEqual(set(found["sets"][0]["vertices"]), self.planted)
        (self.folder / "blocks3/shard-00001.h5").unlink()
        self.assertIn("missing", self.refusal("eigs", "blocks3", ranks=3))

    def test_shards_need_an_output(self) -> None:
        graph = self.write("pair.csv", "source,target\na,b\n")
        self.assertIn("--shards does nothing without --output",
                      self.refusal("partition", graph, "--shards", 2))

    def test_empty_parts_and_shards(self) -> None:
        tiny = self.write("tiny.csv", "source,target\na,b\nb,c\n")
        made = self.json("partition", tiny, "--method", "hypergraph", "--parts", 5, "--shards", 7, "-o", "s")
        self.assertGreaterEqual(made["empty_parts"], 2)
        result = self.json("eigs", "s", "-k", 3, ranks=5)
        self.assertTrue(result["partition"]["stored_blocks"])
        self.assertAlmostEqual(result["eigenvalues"][2], -1.5, delta=1e-5)

    def test_a_saved_partition_serves_a_graph_that_shares_most_names(self) -> None:
        self.json("partition", "g.csv", "--parts", 4, "--parts-only", "-o", "p.h5")
        grown = self.write_edges("grown.csv", self.edges[200:] + [(v, v + 5000) for v in range(100)])
        reference = self.json("eigs", grown)
        for ranks in (4, 3):
            result = self.json("eigs", grown, "--partition", "p.h5", ranks=ranks)
            self.assert_same_eigenvalues(result, reference)
            self.assertAlmostEqual(result["partition"]["overlap"], 0.9, delta=0.03)
        updated = self.json("partition", grown, "--from", "p.h5")
        self.assertEqual(updated["parts"], 4)
        self.assertIn(updated["action"], ("kept", "repaired"))

    def test_an_unrelated_or_damaged_partition_is_refused(self) -> None:
        self.json("partition", "g.csv", "--parts", 2, "--parts-only", "-o", "p.h5")
        other = self.write_edges("other.csv", self.edges, "w")
        self.assertIn("another graph", self.refusal("detect", other, "--partition", "p.h5", ranks=2))
        whole = (self.folder / "p.h5").read_bytes()
        parts = whole.index(b"\1\0\0\0\0\0\0\0\1\0\0\0\1\0\0\0\0\0\0\0\0\0\0\0\1\0\0\0\1\0\0\0")
        self.write("flipped.h5", whole[:parts] + b"\0" + whole[parts + 1:])
        self.assertIn("checksum", self.refusal("eigs", "g.csv", "--partition", "flipped.h5", ranks=2))
        cut = self.write("cut.h5", whole[:999])
        self.assertIn(cut, self.refusal("eigs", "g.csv", "--partition", cut))
        self.assertIn("HDF5", self.refusal("eigs", "g.csv", "--partition", other))
        self.assertIn("hypergraph", self.refusal("eigs", "g.csv", "--partition", "hypergraf"))

    def test_time_steps_share_a_partition_until_the_graph_is_reshuffled(self) -> None:
        shuffled = random.Random(1).sample(range(1024), 1024)
        steps = [self.edges[400:], self.edges[200:], self.edges,
                 [[str(shuffled[int(u)]), str(shuffled[int(v)])] for u, v in self.edges]]
        rows = "".join(f"{u},{v},{time}\n" for time, edges in enumerate(steps) for u, v in edges)
        series = self.write("series.csv", "source,target,time\n" + rows)
        record = self.json("eigs", series, "--time", "time", "--step", 1, "--window", 1,
                           "--partition", "hypergraph", ranks=4)["partition"]
        actions = [step["action"] for step in record["history"]]
        self.assertEqual((actions[0], actions[3]), ("partitioned", "repartitioned"))
        self.assertEqual(record["zoltan_calls"], 2)


if __name__ == "__main__":
    unittest.main()

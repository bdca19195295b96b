"""generate, import and info."""

import unittest
from typing import Any

import h5py

from program import ProgramTest


def counts(result: Any) -> tuple[int, int, int]:
    return result["vertices"], result["edges"], result["snapshots"]


class GraphFiles(ProgramTest):
    def test_a_generated_graph_is_the_same_on_any_ranks_and_follows_the_seed(self) -> None:
        def rows(seed: int, ranks: int) -> list[str]:
            self.run_program("generate", "rmat", "--plant", "9:0.8", "--seed", seed, "-o", "g.csv",
                             ranks=ranks)
            self.assertTrue(self.read("g.csv").startswith("source,target\n"))
            return sorted(self.read("g.csv").splitlines())

        self.assertEqual(rows(5, ranks=0), rows(5, ranks=3))
        self.assertNotEqual(rows(5, ranks=0), rows(6, ranks=0))

    def test_info_finds_what_generate_reported(self) -> None:
        for made, read in [("rmat", ""), ("chung-lu --directed", "--directed"), ("er --shards 3", ""),
                           ("rmat --bipartite", "--bipartite"), ("sbm --weighted", "--weight weight"),
                           ("er --snapshots 3 --persistence 0.5", "--time time")]:
            with self.subTest(made):
                name = made.replace(" ", "")
                generated = self.json("generate", *made.split(), "--scale", 8, "--plant", "6:1", "-o", name)
                self.assertEqual(generated["vertices"], 256)
                self.assertEqual(counts(self.json("info", name, *read.split(), ranks=2)), counts(generated))

    def test_a_block_model_stores_its_categories(self) -> None:
        self.run_program("generate", "sbm", "--scale", 6, "--categories", 5, "-o", "g.h5", ranks=2)
        with h5py.File(self.folder / "g.h5") as file:
            self.assertEqual(len(file["edges/source"]), 320)
            self.assertEqual(list(file["vertices/attributes/category"]), list(file["vertices/id"][:] % 5))

    def test_one_line_says_what_was_read_and_left_out(self) -> None:
        self.write("mail.csv", "from,to,size\nann,bob,1\nbob,ann,2\nbob,bob,3\nbob,cy,4\n")
        done = self.run_program("info", "mail.csv", ranks=3)
        self.assertEqual(done.stdout, "vertices: 3\nedges: 2\nsnapshots: 1\n")
        (note,) = done.stderr.splitlines()
        for fact in ["mail.csv", "3 vertices", "2 edges", "1 loop dropped", "1 repeat", "unused: size"]:
            self.assertIn(fact, note)
        self.assertEqual(self.run_program("info", "mail.csv", "--quiet").stderr, "")
        self.assertEqual(self.csv("info", "mail.csv", "--directed"),
                         [{"vertices": "3", "edges": "3", "snapshots": "1"}])

    def test_import_joins_files_and_keeps_names(self) -> None:
        files = [self.write("a.txt", "007 7\nann bob\n"), self.write("b.txt", "bob cy\n")]
        self.assertEqual(counts(self.json("import", *files, "-o", "g.h5", ranks=2)), (5, 3, 1))
        self.run_program("import", "g.h5", "-o", "g.csv")
        self.assertEqual(sorted(self.read("g.csv").split()), ["007,7", "ann,bob", "bob,cy", "source,target"])

    def test_column_numbers_never_swap_the_weights_and_times_of_an_import(self) -> None:
        rows, flags = "1,2,10,1\n2,3,11,1\n3,4,12,1\n", ["--time", "3", "--weight", "4"]
        self.run_program("import", self.write("bare.csv", rows), *flags, "-o", "g.h5")
        self.assertEqual(counts(self.json("info", "g.h5", *flags)), (4, 3, 3))
        self.run_program("import", self.write("named.csv", "from,to,day,sum\n" + rows), *flags, "-o", "g.h5")
        self.assertIn("not a number", self.refusal("info", "g.h5", *flags, ranks=2))

    def test_read_settings_reach_the_reader(self) -> None:
        self.write("g.txt", "x;1;2|3\nx;2;3\n")
        self.write("people.txt", "age;who\n30;1\n40;9\n")
        flags = ("--separator semicolon --source 2 --target 3 --split | "
                 "--attributes people.txt --id-column who")
        self.assertEqual(counts(self.json("info", "g.txt", *flags.split())), (4, 3, 1))

    def test_standard_input(self) -> None:
        self.assertIn("edges: 2", self.run_program("info", "-", stdin="1 2\n2 3\n").stdout)


if __name__ == "__main__":
    unittest.main()

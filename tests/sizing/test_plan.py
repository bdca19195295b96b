"""`plan`, the script that it prints, and the refusal of a run that cannot fit."""

import os
import pathlib
import sys
import unittest
from unittest import mock

sys.path.insert(0, str(pathlib.Path(__file__).resolve().parents[1] / "apps"))
from program import PROGRAM, ProgramTest  # noqa: E402

NODES = ["--node-memory", "256G", "--node-cores", 64]
FOUR_BILLION = ["--vertices", 2**32, "--edges", 2**34]
TRIANGLE_WITH_TAIL = "source,target,amount\na,b,1\nb,c,2\nc,a,3\nb,a,1\nc,d,1\nd,d,1\n"


class Plan(ProgramTest):
    def test_the_grid_and_the_nodes_hold_the_ranks(self) -> None:
        plan = self.json("plan", *FOUR_BILLION, *NODES)
        self.assertTrue(plan["fits"])
        self.assertEqual(plan["grid_rows"] * plan["grid_columns"], plan["ranks"])
        self.assertEqual(plan["nodes"] * plan["ranks_per_node"], plan["ranks"])
        self.assertLess(plan["memory_bytes_per_node"], 256 << 30)
        text = self.run_program("plan", *FOUR_BILLION, *NODES).stdout
        self.assertIn(f"fits on {plan['nodes']} nodes", text)

    def test_every_format_is_counted_as_info_counts_it(self) -> None:
        files = [self.write("g.csv", TRIANGLE_WITH_TAIL),
                 self.write("g.mtx", "%%MatrixMarket matrix coordinate pattern general\n6 6 2\n1 2\n2 3\n"),
                 self.write("w.mtx", "%%MatrixMarket matrix coordinate pattern general\n2 5 2\n1 1\n2 3\n"),
                 self.write("g.graph", "4 2\n2\n1 3\n2\n\n"),
                 self.write("g.gml", "graph [ node [ id 1 ] node [ id 2 ] node [ id 3 ]\n"
                                     "edge [ source 1 target 2 ] ]\n")]
        self.run_program("import", "g.csv", "-o", "shards", "--shards", 3)
        for file in [*files, "shards"]:
            plan, info = self.json("plan", file, ranks=2 if file == "shards" else 0), self.json("info", file)
            self.assertEqual([plan["vertices"], plan["edges"]], [info["vertices"], info["edges"]], file)
        self.assertEqual(self.json("plan", "g.graph", "--directed")["edges"], 4)

    def test_a_series_is_sized_by_its_fullest_window(self) -> None:
        edges_at = {0: 5, 1: 40, 2: 30, 4: 50, 5: 10}
        self.write("g.csv", "source,target,day\n" + "".join(
            f"v{day}-{edge},hub,{day}\n" for day, edges in edges_at.items() for edge in range(edges)))
        for flags, edges in [((), 50), (("--window", 2, "--history", 0), 70),
                             (("--step", 3, "--for", "eigs"), 75)]:
            plan = self.json("plan", "g.csv", "--time", "day", *flags, ranks=2 if flags else 0)
            self.assertEqual((plan["edges"], plan["vertices"], plan["scratch_bytes"]),
                             (edges, edges + 1, 24 * 135))
        script = self.json("plan", "g.csv", "--time", "day", "--filter=-1,2", "--sbatch")["script"]
        self.assertIn("'--time=day' '--filter=-1,2'", script)
        self.assertIn("--for detect",
                      self.refusal("plan", "g.csv", "--time=day", "--for=eigs", "--history=2"))
        self.assertIn("needs --time", self.refusal("plan", "g.csv", "--window", 2))

    def test_a_longer_past_or_window_takes_more_memory(self) -> None:
        size = ("plan", "--vertices", 2**24, "--edges", 2**26, "--ranks", 1, "--time", "day")
        alone, past, window = (self.json(*size, *flags)["memory_bytes_per_rank"]
                               for flags in (("--history", 0), ("--history", 8), ("--window", 8)))
        self.assertGreater(past - alone, 8 * 2**26 * 8)
        self.assertGreater(window, 2 * past)

    def test_what_cannot_be_sized_is_refused(self) -> None:
        self.assertIn("both --vertices and --edges", self.refusal("plan", "--vertices", 10))
        self.assertIn("cannot have 46 edges", self.refusal("plan", "--vertices", 10, "--edges", 46))
        self.assertIn("drop the graph", self.refusal("plan", self.write("g.txt", "1 2\n"), "--edges", 1))
        self.assertIn("such as 500M", self.refusal("plan", "g.txt", "--node-memory", 64))
        self.assertIn("does not fit", self.refusal("plan", *FOUR_BILLION, *NODES, "--ranks", 4, "--sbatch"))


class Script(ProgramTest):
    def run_script(self, script: str, *arguments: str) -> list[str]:
        """Runs it outside Slurm, and returns the words that it gave to srun."""
        self.write("srun", '#!/bin/bash\nprintf "%s\\0" "$@" >words\nexec "$@"\n')
        (self.folder / "srun").chmod(0o755)
        with mock.patch.dict(os.environ, PATH=f"{self.folder}:{os.environ['PATH']}", SLURM_JOB_END_TIME="-"):
            self.launch(["bash", self.write("job.sbatch", script), *arguments], 0)
        return self.read("words").split("\0")

    def test_it_asks_for_what_was_planned(self) -> None:
        plan = self.json("plan", *FOUR_BILLION, *NODES, "--for", "eigs", "-k", 2, "--sbatch")
        asked = dict(line[len("#SBATCH --"):].partition("=")[::2]
                     for line in plan["script"].splitlines() if line.startswith("#SBATCH"))
        self.assertEqual([int(asked["nodes"]), int(asked["ntasks"])], [plan["nodes"], plan["ranks"]])
        self.assertTrue(plan["memory_bytes_per_node"] < int(asked["mem"][:-1]) << 20 <= 256 << 30)
        words = self.run_script(plan["script"], self.write("g.csv", TRIANGLE_WITH_TAIL), "pairs.csv")
        self.assertEqual(words[1:3], ["eigs", "g.csv"])
        self.assertIn("-k2", words)
        self.assertTrue((self.folder / "pairs.csv").exists())

    def test_the_table_of_the_job_is_sized_and_passed_on(self) -> None:
        config = self.write("job.toml", '[detect]\nk = 3\n[eigs]\nk = 200\noutput = "pairs.csv"\n')
        eigs = ["plan", *FOUR_BILLION, *NODES, "--for", "eigs"]
        plan = self.json(*eigs, "--config", config, "--sbatch")
        self.assertEqual(plan["least_memory_bytes_per_rank"],
                         self.json(*eigs, "-k", 200)["least_memory_bytes_per_rank"])
        self.assertIn(f"--config={self.folder.resolve() / config}", plan["script"])
        self.assertFalse((self.folder / "pairs.csv").exists())

    def test_names_stay_text(self) -> None:
        graph = "it's $(touch run) `touch run` *{}\n#SBATCH --nodes=9.csv"
        column = "cost in $HOME's \\; touch run"
        self.write(graph, TRIANGLE_WITH_TAIL.replace("amount", column))
        script = self.run_program("plan", graph, "--weight", column, "--directed", "--sbatch").stdout
        self.assertNotIn("\n#SBATCH --nodes=9", script)
        words = self.run_script(script)
        self.assertEqual(words[:3], [os.path.realpath(PROGRAM), "detect", str(self.folder.resolve() / graph)])
        self.assertIn("--weight=" + column, words)
        self.assertFalse((self.folder / "run").exists())
        self.assertTrue((self.folder / "residua-detect.h5").exists())


class Refusal(ProgramTest):
    def generate(self, *flags: object) -> str:
        self.run_program("generate", "rmat", "--scale", 17, "--degree", 8, *flags, "-o", "g.h5")
        return "g.h5"

    def test_slurm_gives_the_limit_which_ranks_share(self) -> None:
        graph = self.generate()
        with mock.patch.dict(os.environ, SLURM_MEM_PER_NODE="16"):
            for ranks in (0, 3):
                self.assertRegex(self.refusal("eigs", graph, "-o", "out.h5", ranks=ranks),
                                 "cannot fit.*the Slurm allocation allows 16 MiB.*residua plan")
            self.run_program("info", graph, "--memory-limit", "none")
        with mock.patch.dict(os.environ, SLURM_MEM_PER_CPU="2", SLURM_JOB_CPUS_PER_NODE="2(x3),1"):
            self.assertIn("allows 4 MiB", self.refusal("info", graph))
        with mock.patch.dict(os.environ, SLURM_MEM_PER_NODE="0", SLURM_MEM_PER_CPU="1",
                             SLURM_CPUS_ON_NODE="1"):
            self.run_program("info", graph)

    def test_it_comes_before_the_rows_are_held(self) -> None:
        self.write("g.txt", "1 2\n" * 2**22)
        resident = self.json("plan", "g.txt")["peak_memory_bytes"]
        self.assertLess(resident, self.json("info", "g.txt")["peak_memory_bytes"] - (16 << 20))
        self.assertIn("at least", self.refusal("info", "g.txt", "--memory-limit", "16M"))

    def test_piped_rows_are_judged_once_they_are_read(self) -> None:
        rows = "".join(f"{vertex} {vertex + 1}\n" for vertex in range(50000))
        done = self.run_program("eigs", "-", "--memory-limit", "4M", stdin=rows, code=2)
        self.assertIn("cannot fit", self.only_message(done))

    def test_a_finished_solve_needs_no_room_again(self) -> None:
        job = ["eigs", self.generate(), "-k", 40, "--tol", 0.5, "--checkpoint", "saved"]
        refused = self.run_program(*job, "--memory-limit", "24M", code=2)
        self.assertIn("cannot fit", self.only_message(refused))
        self.run_program(*job)
        self.assertIn("may not fit", self.run_program(*job, "--memory-limit", "24M").stderr)

    def test_a_run_is_never_refused_the_memory_that_it_takes(self) -> None:
        """The limit leaves out what the program takes with no graph, so the margin is not hidden in that."""
        graph = self.generate()
        idle = self.json("plan", "--vertices", 2, "--edges", 1)["peak_memory_bytes"]
        for job in map(str.split, ["import -o copy.h5", "detect", "detect --directed", "eigs -k 1",
                                   "eigs -k 40 --tol 0.5", "eigs -k 2 --tol 1e-6 --bipartite"]):
            taken = self.json(*job, graph)["peak_memory_bytes"] - idle
            self.assertIn("read g.h5", self.run_program(*job, graph, f"--memory-limit={taken >> 10}K").stderr)


if __name__ == "__main__":
    unittest.main()

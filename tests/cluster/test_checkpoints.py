"""Stopping and resuming `detect` and `eigs`, and the checkpoints that they refuse."""

import os
import re
import shutil
import signal
import time
import unittest
from typing import Any

from interruption import LONG_PATH, InterruptionTest

OFTEN = ["--checkpoint", "saved", "--checkpoint-every", 1e-6]


class Resuming(InterruptionTest):
    def interrupt(self, piece: str, number: signal.Signals, *arguments: object, ranks: int = 0) -> None:
        """Signals only one of the ranks."""
        process = self.start(*arguments, *OFTEN, "-o", "result.json", ranks=ranks)
        with self.held_at(f"saved/{piece}.ckpt") as pids:
            os.kill(max(pids), number)
        output, log = process.communicate()
        self.assertEqual((process.returncode, output), (75, ""), log)
        self.assertEqual(log.count(f"residua: stopped on {number.name}"), 1, log)
        self.assertFalse((self.folder / "result.json").exists())

    def resume(self, work: str, *arguments: object, ranks: int = 0) -> Any:
        result = self.json(*arguments, "--checkpoint", "saved", ranks=ranks)
        self.assertIn(work, " ".join(result["run"]["resumed"]))
        return result

    def test_solve_on_another_rank_count_with_its_partition(self) -> None:
        self.run_program("generate", "er", "--scale", 13, "--directed", "-o", "g.h5")
        command = ["eigs", "g.h5", "--directed", "--tol", 1e-8, "--partition", "fast-hypergraph"]
        self.interrupt("solve", signal.SIGTERM, *command, ranks=2)
        result = self.resume("the fitted model the partition the solver's subspace", *command, ranks=3)
        self.assert_same_findings(result, self.json(*command))
        again = self.resume("the eigenvectors", *command)
        self.assertEqual((again["eigenvalues"], again["products"]), (result["eigenvalues"], 0))

    def test_model_with_names_and_attributes(self) -> None:
        self.run_program("generate", "rmat", "--scale", 10, "--plant", "12:0.9", "-o", "numbers.csv")
        rows = [line.split(",") for line in self.read("numbers.csv").split()[1:]]
        self.write("g.csv", "source,target\n" + "".join(f"v{source},v{target}\n" for source, target in rows))
        self.write("a.csv", "id,team,age\n" + "".join(f"v{v},t{v % 3},{v * 37 % 50}\n" for v in range(1024)))
        command = ["detect", "g.csv", "--attributes", "a.csv", "--category", "team", "--covariates", "age"]
        first = self.json(*command, "--checkpoint", "saved", ranks=3)
        (self.folder / "saved/solve.ckpt").unlink()
        result = self.resume("the fitted model", *command, ranks=2)
        self.assertEqual(result["model"], first["model"])
        self.assertNotIn("fit", result["seconds"])
        self.assert_same_findings(result, first)

    def test_what_is_shown_and_the_partition_may_change(self) -> None:
        self.run_program("generate", "rmat", "--scale", 10, "--plant", "12:0.9", "--plant", "9:1",
                         "-o", "g.h5")
        first = self.json("detect", "g.h5", "--top", 1, "--partition", "fast-hypergraph",
                          "--checkpoint", "saved", ranks=2)
        result = self.resume("the eigenvectors", "detect", "g.h5", "--partition", "random", "--layout", "1d",
                             ranks=2)
        self.assertNotIn("the partition", result["run"]["resumed"])
        self.assertEqual((len(first["sets"]), len(result["sets"]), result["products"]), (1, 2, 0))
        self.assert_same_findings(result, self.json("detect", "g.h5"))

    def test_a_series_keeps_the_spectrum_of_an_earlier_step(self) -> None:
        self.run_program("generate", "er", "--scale", 9, "--snapshots", 3, "-o", "g.csv")
        clique = "".join(f"{one},{other},0\n" for one in range(12) for other in range(one))
        header, *rows = (self.read("g.csv") + clique).split()
        for name, times in [("all.csv", "012"), ("early.csv", "01")]:
            self.write(name, "\n".join([header, *(row for row in rows if row[-1] in times)]))

        def pictures(*arguments: object, ranks: int = 0) -> list[str]:
            self.run_program("detect", *arguments, "--time", "time", "--report", "page.html", ranks=ranks)
            found = re.findall(r"(?s)<figure.*?</figure>", self.read("page.html"))
            return [re.sub(r"\s+", " ", each) for each in found if "igenvector" in each]

        unbroken = pictures("all.csv", "--checkpoint", "saved", "--checkpoint-every", 1e-6)
        self.assertTrue(unbroken)
        self.assertEqual(pictures("all.csv", "--checkpoint", "saved", ranks=2), unbroken)
        pictures("early.csv", "--state", "state.h5")
        self.assertEqual(pictures("all.csv", "--state", "state.h5"), unbroken)

    def test_simulation(self) -> None:
        self.run_program("generate", "er", "--scale", 9, "-o", "g.h5")
        command = ["detect", "g.h5", "--statistic", "norm"]
        self.interrupt("draws", signal.SIGUSR1, *command)
        result, unbroken = self.resume("simulated graphs", *command), self.json(*command)
        self.assert_same_findings(result, unbroken)
        self.assertLess(result["products"], unbroken["products"])

    def test_solve_inside_a_time_step(self) -> None:
        self.run_program("generate", "er", "--scale", 13, "--snapshots", 2, "-o", "g.h5")
        command = ["eigs", "g.h5", "--time", "time", "-k", 4, "--tol", 1e-8]
        self.interrupt("step-solve", signal.SIGUSR1, *command)
        result = self.resume("the solver's subspace", *command, ranks=2)
        self.assert_same_findings(result, self.json(*command))

    def test_rows_that_start_inside_the_last_step_of_a_state(self) -> None:
        self.run_program("generate", "rmat", "--scale", 11, "--snapshots", 16, "-o", "all.csv")
        header, *rows = self.read("all.csv").split()
        for name, early in [("early.csv", True), ("late.csv", False)]:
            chosen = [row for row in rows if (float(row.split(",")[2]) < 3) == early]
            self.write(name, "\n".join([header, *chosen]))
        flags = ["--time", "time", "--step", 2, "-k", 4, "--tol", 1e-8]
        self.run_program("eigs", "early.csv", *flags, "--state", "state.h5")
        shutil.copy(self.folder / "state.h5", self.folder / "copy.h5")
        self.interrupt("state", signal.SIGUSR1, "eigs", "late.csv", *flags, "--state", "state.h5")
        result = self.resume("the finished time steps", "eigs", "late.csv", *flags, "--state", "state.h5")
        self.assert_same_findings(result, self.json("eigs", "late.csv", *flags, "--state", "copy.h5"))

    def test_time_limit_of_the_flag_or_of_slurm(self) -> None:
        self.write("path.txt", LONG_PATH)
        command = ["eigs", "path.txt", "-k", 40, "--tol", 1e-12, "--checkpoint", "saved"]
        done = self.run_program(*command, "--time-limit", "0.5s", code=75)
        self.assertIn("before the time limit", self.only_message(done))
        os.environ["SLURM_JOB_END_TIME"] = str(int(time.time()) + 1)
        self.addCleanup(os.environ.pop, "SLURM_JOB_END_TIME")
        self.assertIn("before the time limit", self.only_message(self.run_program(*command, code=75)))

    def test_solve_that_ran_out_of_products_goes_on_under_a_higher_limit(self) -> None:
        self.run_program("generate", "er", "--scale", 11, "-o", "g.h5")
        self.run_program("eigs", "g.h5", "--max-products", 400, "--tol", 1e-9, "--checkpoint", "saved",
                         code=3)
        self.assertTrue(self.resume("the solver's subspace", "eigs", "g.h5", "--tol", 1e-9)["converged"])

    def test_only_the_unfinished_outputs_of_this_run_are_cleared_away(self) -> None:
        self.write("g.txt", "1 2\n2 3\n")
        self.write(".residua-0a1b2c3d-sets.h5.part", "")
        other = self.write(".residua-0a1b2c3d-big-sets.h5.part", "")
        self.run_program("eigs", "g.txt", "--checkpoint", "saved", "-o", "sets.h5")
        self.assertEqual([path.name for path in self.folder.glob(".*.part")], [other])


class Refusing(InterruptionTest):
    def setUp(self) -> None:
        super().setUp()
        self.rows = [f"{vertex} {(vertex * 7 + 1) % 300} {vertex % 2}\n" for vertex in range(300)]
        self.write("g.txt", "".join(self.rows))

    def test_other_settings(self) -> None:
        self.write("known.txt", "1,2,3\n")
        command = ["detect", "g.txt", "--exclude", "known.txt", "--checkpoint", "saved"]
        self.run_program(*command)
        self.run_program(*command, "--level", "5e-2", "--format", "csv", "-o", "r.json", "--time-limit", "1h")
        self.assertIn('with "--seed 1" where this run has "--seed 2"',
                      self.refusal(*command, "--seed", 2, ranks=2))
        self.assertIn('without "--directed"', self.refusal(*command, "--directed"))
        self.assertIn("eigs", self.refusal("eigs", "g.txt", "--checkpoint", "saved"))
        self.write("known.txt", "1,2,4\n")
        self.assertIn("--exclude", self.refusal(*command))

    def test_other_input(self) -> None:
        for flags in [["--checkpoint", "static"], ["--checkpoint", "timed", "--time", "3"]]:
            self.run_program("eigs", "g.txt", *flags)
            self.run_program("eigs", self.write("moved.txt", "".join(reversed(self.rows))), *flags)
            self.write("other.txt", "".join(self.rows) + "0 5 1\n")
            self.assertIn("other input", self.refusal("eigs", "other.txt", *flags, ranks=2))

    def test_pieces_of_another_run_or_of_none(self) -> None:
        for seed in [1, 2]:
            self.run_program("eigs", "g.txt", "--seed", seed, "--checkpoint", seed)
        shutil.copy(self.folder / "2/solve.ckpt", self.folder / "1")
        self.assertIn("1/solve.ckpt: the checkpoint is of another run",
                      self.refusal("eigs", "g.txt", "--checkpoint", 1))
        (self.folder / "1/run.ckpt").unlink()
        self.assertIn("run.ckpt: it is missing", self.refusal("eigs", "g.txt", "--checkpoint", 1))

    def test_bad_usage(self) -> None:
        self.assertIn("needs --checkpoint", self.refusal("eigs", "g.txt", "--time-limit", "1h"))
        self.assertIn("cannot be made", self.refusal("eigs", "g.txt", "--checkpoint", "g.txt", ranks=2))
        self.assertIn("soon", self.refusal("eigs", "g.txt", "--checkpoint", 1, "--checkpoint-every", "soon"))


if __name__ == "__main__":
    unittest.main()

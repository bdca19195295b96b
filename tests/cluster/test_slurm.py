"""The shipped batch scripts under a real Slurm."""

import contextlib
import ipaddress
import json
import os
import pathlib
import re
import signal
import time
import unittest
from typing import Any

# Linear algebra's threads would keep this process from entering a namespace.
os.environ["OPENBLAS_NUM_THREADS"] = "1"

from interruption import InterruptionTest, is_pending, wait_for  # noqa: E402
from manual_files import write_files  # noqa: E402
from pages import commands_of  # noqa: E402
from private_slurm import PrivateSlurm  # noqa: E402
from program import PROGRAM, ROOT  # noqa: E402

ENDED = ["COMPLETED", "FAILED", "CANCELLED", "TIMEOUT", "NODE_FAIL"]
LONG_SOLVE = ["--tol", 1e-8, "--checkpoint-every", 0.05]


class Slurm(InterruptionTest):
    slurm: PrivateSlurm

    @classmethod
    def setUpClass(cls) -> None:
        cls.slurm = PrivateSlurm()
        cls.addClassCleanup(cls.slurm.stop)
        cls.slurm.environment.update(RESIDUA=PROGRAM, RESIDUA_HOME=str(ROOT))
        cls.slurm.start()

    def setUp(self) -> None:
        super().setUp()
        self.addCleanup(self.slurm.cancel_all)

    def submit(self, script: str, *arguments: object, options: tuple[str, ...] = ()) -> str:
        return self.slurm.run("sbatch", "--parsable", "--nodes=1", "--ntasks=2", "--chdir", self.folder,
                              *options, ROOT / "jobs" / f"{script}.sbatch", *arguments)

    def log(self, job: str) -> str:
        return self.read(f"slurm-{job}.out")

    def await_state(self, job: str, expected: str) -> None:
        wait_for(f"job {job}", lambda: self.slurm.state(job) in [expected, *ENDED], 0.1)
        self.assertEqual(self.slurm.state(job), expected, self.log(job))

    def result(self, job: str, name: str) -> Any:
        self.await_state(job, "COMPLETED")
        result = json.loads(self.read(name))
        self.assertEqual(result["run"]["job_id"], job)
        self.assertFalse((self.folder / f"{name}.checkpoint").exists())
        return result

    def signal_at(self, piece: str, job: str, number: signal.Signals) -> None:
        with self.held_at(piece) as ranks:
            self.slurm.run("scancel", "--signal", number.name[3:], job)
            wait_for("the signal", lambda: all(is_pending(pid, number) for pid in ranks))

    def restart(self, job: str, *changes: str) -> None:
        """Spares a requeued job the two minutes that Slurm makes it wait."""
        self.await_state(job, "PENDING")
        # Slurm refuses to launch a job again within the second in which it revoked its credential.
        time.sleep(1.1)
        self.slurm.run("scontrol", "update", f"JobId={job}", *changes, "StartTime=now")

    def test_daemons_have_no_network_but_loopback(self) -> None:
        for daemon in self.slurm.daemons.values():
            network = pathlib.Path(f"/proc/{daemon.pid}/net")
            addresses = re.findall(r"\|-- (\S+)", (network / "fib_trie").read_text())
            self.assertEqual({ipaddress.ip_address(address).is_loopback for address in addresses}, {True})

    def test_generated_set_is_found_by_a_job_that_is_signalled_and_requeued(self) -> None:
        job = self.submit("generate", "my graph.h5", "--scale", 16, "--format", "json", "--quiet")
        self.await_state(job, "COMPLETED")
        (planted,) = json.loads(self.log(job))["planted"]

        job = self.submit("detect", "my graph.h5", "sets.json", "--partition", "fast-hypergraph")
        self.signal_at("sets.json.checkpoint/model.ckpt", job, signal.SIGUSR1)
        self.restart(job)
        result = self.result(job, "sets.json")
        self.assertIn("the fitted model", result["run"]["resumed"])
        self.assertCountEqual(result["sets"][0]["vertices"], planted["vertices"])
        self.assert_same_findings(result, self.json("detect", "my graph.h5"))
        self.assertRegex(self.log(job), r"(?s)stopped on SIGUSR1.*requeueing.*resumed from")
        self.assertNotRegex(self.log(job), "[\r\033]")

    def test_script_that_plan_prints_runs(self) -> None:
        self.run_program("generate", "rmat", "--scale", 10, "--plant", "12:0.9", "-o", "it's $a graph.h5")
        script = self.run_program("plan", "it's $a graph.h5", "--ranks", 2, "--sbatch").stdout
        path = self.folder / self.write("planned.sbatch", script)
        job = self.slurm.run("sbatch", "--parsable", "--chdir", self.folder, path, "sets.json")
        result = self.result(job, "sets.json")
        self.assertEqual([result["detected"], result["run"]["ranks"]], [True, 2])

    def test_steps_of_the_manual_end_with_a_result(self) -> None:
        write_files(self.folder)
        steps = [step for step in commands_of("docs/cluster.md") if not step.startswith("mpirun")]
        steps += ["mv sets.h5 first.h5"]
        steps += [step for step in commands_of("docs/sizing.md") if "sbatch" in step]
        script = "\n".join(steps)
        for shown, here in [("/path/to/residua", str(ROOT)), ("^residua", '"$RESIDUA"'),
                            (r"--ntasks=\d+", "--ntasks=2"), ("--nodes=2", "--nodes=1"), ("--mem=200G", ""),
                            ("--node-cores 64", "--node-cores 2")]:
            script = re.sub(shown, here, script, flags=re.MULTILINE)
        # sbatch --wait looks too seldom.
        waiting = 'sbatch() { command sbatch "$@"; while [[ $(squeue -h) ]]; do sleep 0.1; done; }'
        self.slurm.run("env", "--chdir", self.folder, "bash", "-ec", f"{waiting}\n{script}")
        self.assertIn("Alice", self.read("sets.html"))
        self.assertTrue((self.folder / "sets.h5").exists())

    def test_solve_survives_a_signal_and_then_the_loss_of_a_node(self) -> None:
        self.run_program("generate", "er", "--scale", 14, "-o", "g.h5")
        job = self.submit("eigs", "g.h5", "pairs.json", *LONG_SOLVE, options=("--nodes=2",))
        self.signal_at("pairs.json.checkpoint/solve.ckpt", job, signal.SIGTERM)
        self.restart(job)
        wait_for("the second run", lambda: "the solver's subspace" in self.log(job))
        with self.held_at("pairs.json.checkpoint/solve.ckpt") as ranks:
            self.slurm.lose_node("small")
            self.addCleanup(self.slurm.start_node, "small")
            for pid in ranks:
                with contextlib.suppress(ProcessLookupError):
                    os.kill(pid, signal.SIGKILL)
        self.restart(job, "NumNodes=1-1")
        result = self.result(job, "pairs.json")
        self.assertEqual(self.log(job).count("the solver's subspace"), 2, self.log(job))
        self.assert_same_findings(result, self.json("eigs", "g.h5", "--tol", 1e-8))

    def test_job_whose_rank_is_killed_ends_and_resumes_when_submitted_again(self) -> None:
        self.run_program("generate", "er", "--scale", 13, "-o", "g.h5")
        job = self.submit("eigs", "g.h5", "pairs.json", *LONG_SOLVE,
                          options=("--nodes=2", "--export=ALL,RESIDUA_GRACE_SECONDS=1"))
        with self.held_at("pairs.json.checkpoint/solve.ckpt") as ranks:
            os.kill(max(ranks), signal.SIGKILL)
        self.await_state(job, "FAILED")
        job = self.submit("eigs", "g.h5", "pairs.json", *LONG_SOLVE, options=("--ntasks=3",))
        result = self.result(job, "pairs.json")
        self.assertIn("the solver's subspace", result["run"]["resumed"])
        self.assert_same_findings(result, self.json("eigs", "g.h5", "--tol", 1e-8))

    def test_time_series_keeps_its_steps_and_its_partition(self) -> None:
        self.run_program("generate", "rmat", "--scale", 12, "--snapshots", 8, "--persistence", 0.9,
                         "--plant", "12:0.9", "--profile", "0,0,0,0,0,0,1,0", "-o", "g.h5")
        job = self.submit("time-series", "g.h5", "news.json", "--checkpoint-every", 0.001)
        self.signal_at("news.json.checkpoint/steps.ckpt", job, signal.SIGUSR1)
        self.restart(job)
        result = self.result(job, "news.json")
        self.assertLessEqual({"the finished time steps", "the partition"}, set(result["run"]["resumed"]))
        self.assertEqual(len(result["steps"][6]["sets"][0]["vertices"]), 12)
        self.assert_same_findings(result, self.json("detect", "g.h5", "--time", "time"))

    def test_stage_that_overruns_the_limit_is_requeued(self) -> None:
        stalled = self.folder / self.write("stalled", "#!/bin/sh\nexec sleep 100\n")
        stalled.chmod(0o755)
        (self.folder / "pairs.json.checkpoint").mkdir()
        piece = self.folder / self.write("pairs.json.checkpoint/model.ckpt", "")
        os.utime(piece, (time.time() + 3600,) * 2)
        variables = f"--export=ALL,RESIDUA={stalled},SLURM_JOB_END_TIME={int(time.time()) + 11}"
        job = self.submit("eigs", "g.h5", "pairs.json", options=(variables,))
        wait_for("the job", (self.folder / f"slurm-{job}.out").exists, 0.1)
        wait_for("the requeue", lambda: "requeueing" in self.log(job), 0.1)
        self.await_state(job, "PENDING")

    def test_job_that_fails_or_makes_no_headway_is_not_requeued(self) -> None:
        self.write("g.txt", "1 2\n2 3\n")
        failing = self.submit("detect", "absent.txt", "a.json")
        stuck = self.submit("detect", "g.txt", "b.json", "--time-limit", 1e-6,
                            options=("--export=ALL,RESIDUA_MOST_REQUEUES=0",))
        for job, code, message in [(failing, 2, "absent.txt"), (stuck, 75, "submit it again")]:
            self.await_state(job, "FAILED")
            self.assertIn(f"ExitCode={code}:0", self.slurm.run("scontrol", "show", "job", job))
            self.assertIn(message, self.log(job))

    def test_studies(self) -> None:
        small = ["--scale", 9, "--repeats", 2]
        amortization = self.submit("amortization", "a.json", *small)
        scaling = self.submit("scaling", "s.json", *small)
        methods = self.result(amortization, "a.json")["methods"]
        self.assertEqual({row["parts"] for row in methods if row["basis"] == "measured"}, {2})
        self.assertEqual(self.result(scaling, "s.json")["run"]["ranks"], 2)


if __name__ == "__main__":
    unittest.main()

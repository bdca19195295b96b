"""Full disks and flipped bytes. $RESIDUA_FLIPS says how many bytes of each stored file are tried."""

import os
import random
import subprocess
import unittest
from typing import Iterator

from interruption import InterruptionTest
from program import MPIEXEC, PROGRAM, TIME_LIMIT_SECONDS

FLIPS = int(os.environ.get("RESIDUA_FLIPS", 3))


class FlippedBytes(InterruptionTest):
    def damage(self, name: str, flips: int) -> Iterator[int]:
        """Yields each place while the byte there is changed."""
        whole = (self.folder / name).read_bytes()
        dice = random.Random(name)
        for place in dice.sample(range(len(whole)), min(flips, len(whole))):
            damaged = bytearray(whole)
            damaged[place] ^= dice.randrange(1, 256)
            self.write(name, damaged)
            yield place
        self.write(name, whole)

    def check_flips(self, name: str, *command: object, ranks: int = 0, flips: int = FLIPS) -> None:
        # A shard whose signature is damaged is reported as missing from its folder.
        named = "shards/" if name.startswith("shards/") else name
        for place in self.damage(name, flips):
            with self.subTest(name, place=place):
                self.assertIn(named, self.refusal(*command, "-o", "result.json", ranks=ranks))

    def test_in_the_graph_or_a_checkpoint(self) -> None:
        self.run_program("generate", "sbm", "--scale", 7, "-o", "g.h5")
        command = ["eigs", "g.h5", "-k", 2, "--category", "category", "--partition", "fast-hypergraph",
                   "--checkpoint", "saved"]
        self.run_program(*command, ranks=2)
        for name in ["g.h5", "saved/run.ckpt", "saved/model.ckpt", "saved/solve.ckpt"]:
            self.check_flips(name, *command)
        self.check_flips("saved/partition.ckpt", *command, ranks=2, flips=FLIPS // 10 + 1)

    def test_in_finished_steps(self) -> None:
        self.run_program("generate", "er", "--scale", 6, "--snapshots", 2, "-o", "g.h5")
        command = ["eigs", "g.h5", "--time", "time", "-k", 2, "--checkpoint", "saved"]
        self.run_program(*command)
        self.check_flips("saved/steps.ckpt", *command)

    def test_in_a_shard_or_a_calibration(self) -> None:
        self.run_program("generate", "er", "--scale", 6, "--shards", 2, "-o", "shards")
        statistic = ["detect", "shards", "--statistic", "norm"]
        self.run_program(*statistic, "--null-samples", 19, "--save-calibration", "c.h5")
        self.check_flips(f"shards/{max(os.listdir(self.folder / 'shards'))}", "eigs", "shards")
        self.check_flips("c.h5", *statistic, "--calibration", "c.h5")

    def test_in_a_partition_of_which_only_some_is_read(self) -> None:
        self.run_program("generate", "er", "--scale", 6, "-o", "g.h5")
        self.run_program("partition", "g.h5", "--parts", 2, "-o", "p.h5")
        command = ["eigs", "g.h5", "-k", 2, "--partition", "p.h5", "--format", "csv"]
        clean = self.run_program(*command, ranks=2).stdout
        for place in self.damage("p.h5", FLIPS // 5 + 1):
            process = self.start(*command, ranks=2)
            output, log = process.communicate(timeout=TIME_LIMIT_SECONDS)
            self.assertIn((process.returncode, output, "residua: p.h5" in log),
                          [(0, clean, False), (2, "", True)], f"byte {place}: {log}")


class FullDisk(InterruptionTest):
    COMMAND = ["eigs", "g.h5", "--tol", "1e-7", "--checkpoint", "disk/saved", "-o", "disk/result.h5"]

    def setUp(self) -> None:
        super().setUp()
        (self.folder / "disk").mkdir()
        self.run_program("generate", "er", "--scale", 12, "-o", "g.h5")

    def check_failure_and_resume(self, done: "subprocess.CompletedProcess[str]", message: str) -> None:
        self.assertIn(message, self.only_message(done))
        self.assertEqual(list(self.folder.rglob(".*.part")), [])
        self.assertFalse((self.folder / "disk/result.h5").exists())
        result = self.json(*self.COMMAND)
        self.assertIn("the fitted model", result["run"]["resumed"])
        self.assert_same_findings(result, self.json(*self.COMMAND[:4]))

    def fill(self, kibibytes: int, name: str) -> None:
        """Runs on a small file system of its own, and copies what that held at the end."""
        unshare = ["unshare", "--map-root-user", "--mount", "sh", "-c"]
        mount = f"mount -t tmpfs -o size={kibibytes}k tmpfs disk"
        trial = subprocess.run([*unshare, mount], cwd=self.folder, capture_output=True, check=False)
        if trial.returncode != 0:
            self.skipTest("this system lets no user mount a file system")
        script = f'{mount}; "$@"; code=$?; cp -a disk kept; exit $code'
        done = self.launch([*unshare, script, "sh", MPIEXEC, "-n", "2", PROGRAM, *self.COMMAND], 1)
        (self.folder / "kept").replace(self.folder / "disk")
        self.check_failure_and_resume(done, f"{name}: writing failed: No space left on device")

    def test_during_a_checkpoint(self) -> None:
        self.fill(256, "solve.ckpt")

    def test_during_the_result(self) -> None:
        self.fill(600, "result.h5")

    def test_limit_on_the_size_of_files(self) -> None:
        done = self.launch(["bash", "-c", 'ulimit -f 200; exec "$@"', "bash", PROGRAM, *self.COMMAND], 1)
        self.check_failure_and_resume(done, "solve.ckpt: writing failed: File too large")


if __name__ == "__main__":
    unittest.main()

"""SIGKILL on a random rank at a random moment. $RESIDUA_TRIALS says how often, and $RESIDUA_SEED seeds it."""

import collections
import contextlib
import json
import os
import pathlib
import random
import shutil
import signal
import time
import unittest
from typing import Any, NamedTuple

import h5py
import numpy

from interruption import InterruptionTest, ranks_in, wait_for

TRIALS = int(os.environ.get("RESIDUA_TRIALS", 4))
SEED = int(os.environ.get("RESIDUA_SEED", 1))
SERIES = "sbm --scale 10 --snapshots 6 --persistence 0.8 --plant 12:0.9 --profile 0,0,0,1,0,0"
CASES = [
    ("er --scale 12", "eigs --tol 1e-7"),
    ("sbm --scale 13 --plant 15:0.9", "detect --category category --partition fast-hypergraph"),
    (SERIES, "detect --time time --partition fast-hypergraph"),
    (SERIES, "eigs --time time --window 2 -k 4 --tol 1e-7"),
    ("rmat --scale 9 --plant 15:0.9", "detect --statistic norm --null-samples 19"),
]
# Saving so often puts many of the kills inside a write.
FLAGS = ["--checkpoint", "saved", "--checkpoint-every", 0.002, "-o", "result.h5"]


class Case(NamedTuple):
    command: list[str]
    unbroken: Any
    output: bytes
    seconds: float


def verify_checksums(path: pathlib.Path) -> None:
    """Recomputes each array's checksum, as docs/formats.md defines it."""
    def verify(name: str, node: Any) -> None:
        if not isinstance(node, h5py.Dataset):
            return
        values = numpy.asarray(node[()], node.dtype)
        size = 1 if values.dtype.kind == "S" else values.itemsize
        bits = numpy.frombuffer(values.tobytes(), f"u{size}").astype(numpy.uint64)
        factors = 2 * numpy.arange(len(bits), dtype=numpy.uint64) + numpy.uint64(1)
        if ((bits ^ bits >> numpy.uint64(32)) * factors).sum() != node.attrs["checksum"]:
            raise AssertionError(f"{path}: /{name} is damaged")

    with h5py.File(path) as stored:
        stored.visititems(verify)


class Kills(InterruptionTest):
    def result(self) -> Any:
        verify_checksums(self.folder / "result.h5")
        with h5py.File(self.folder / "result.h5") as stored:
            return json.loads(stored["result"][()])

    def prepare(self, index: int) -> Case:
        graph, analysis = CASES[index]
        self.run_program("generate", *graph.split(), "-o", f"{index}.h5")
        command = [*analysis.split(), f"{index}.h5"]
        self.run_program(*command, "-o", "result.h5")
        unbroken, output = self.result(), (self.folder / "result.h5").read_bytes()
        seconds = self.json(*command, *FLAGS, ranks=2)["seconds"]["total"]
        shutil.rmtree(self.folder / "saved")
        return Case(command, unbroken, output, seconds)

    def kill(self, case: Case, dice: random.Random) -> bool:
        """Whether the job was still running."""
        process = self.start(*case.command, *FLAGS, ranks=dice.choice([0, 2, 3]))
        wait_for("the start", (self.folder / "saved").exists)
        ranks = ranks_in(self.folder)
        time.sleep(dice.uniform(0, case.seconds))
        with contextlib.suppress(ProcessLookupError, IndexError):
            os.kill(dice.choice([pid for pid in ranks if pid in ranks_in(self.folder)]), signal.SIGKILL)
        log = process.communicate(timeout=60)[1]
        wait_for("the other ranks to end", lambda: not ranks_in(self.folder))
        self.assertIn(process.returncode, [0, -signal.SIGKILL, 128 + signal.SIGKILL], log)
        return process.returncode != 0

    def test_rerun_is_right_and_nothing_earlier_is_damaged(self) -> None:
        dice = random.Random(SEED)
        cases = [self.prepare(index) for index in range(min(TRIALS, len(CASES)))]
        tally: collections.Counter[str] = collections.Counter()
        while tally["kills"] < TRIALS:
            case = cases[tally["kills"] % len(cases)]
            (self.folder / "result.h5").write_bytes(case.output)
            if self.kill(case, dice):
                tally["kills"] += 1
                tally["inside a write"] += any(self.folder.rglob(".*.part"))
                self.assert_same_findings(self.result(), case.unbroken)
                for piece in self.folder.glob("saved/*.ckpt"):
                    verify_checksums(piece)
                (self.folder / "result.h5").unlink()
                self.run_program(*case.command, *FLAGS, ranks=dice.choice([0, 2, 3]))
                self.assert_same_findings(self.result(), case.unbroken)
                self.assertEqual(list(self.folder.rglob(".*.part")), [])
                tally["resumed saved work"] += bool(self.result()["run"]["resumed"])
            shutil.rmtree(self.folder / "saved")
        print(dict(tally))


if __name__ == "__main__":
    unittest.main()

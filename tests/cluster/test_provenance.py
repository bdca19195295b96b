"""What a result says of the run that made it."""

import json
import os
import pty
import random
import subprocess
import unittest

import h5py

from interruption import LONG_PATH
from program import PROGRAM, ProgramTest

ROWS = [f"v{vertex},v{(vertex * 7 + 1) % 400},{vertex % 5 + 1},{vertex % 3}" for vertex in range(400)]


class Provenance(ProgramTest):
    def fingerprint(self, rows: list[str], *flags: str, command: str = "info", ranks: int = 0) -> str:
        self.write("g.csv", "\n".join(["source,target,w,t", *rows]))
        return str(self.json(command, "g.csv", *flags, ranks=ranks)["run"]["input_fingerprint"])

    def test_fingerprint_ignores_ranks_row_order_and_format(self) -> None:
        expected = self.fingerprint(ROWS, "--weight", "w")
        self.assertRegex(expected, r"\A[0-9a-f]{16}\Z")
        shuffled = random.Random(1).sample(ROWS, 400)
        self.assertEqual(self.fingerprint(shuffled, "--weight", "w", ranks=3), expected)
        self.run_program("import", "g.csv", "--weight", "w", "-o", "g.h5")
        self.assertEqual(self.json("eigs", "g.h5", "--weight", "weight")["run"]["input_fingerprint"],
                         expected)
        self.assertEqual(self.fingerprint(ROWS, "--time", "t", command="eigs", ranks=2),
                         self.fingerprint(ROWS, "--time", "t"))

    def test_fingerprint_is_the_same_from_stored_blocks(self) -> None:
        for flags in map(str.split, ["", "--directed"]):
            self.fingerprint(ROWS)
            self.run_program("partition", "g.csv", *flags, "--parts", 2, "-o", "p.h5")
            alone, in_blocks = (self.json("eigs", "p.h5", "-k", 1, *flags, ranks=ranks) for ranks in [0, 2])
            self.assertTrue(in_blocks["partition"]["stored_blocks"])
            self.assertEqual(alone["run"]["input_fingerprint"], in_blocks["run"]["input_fingerprint"])

    def test_fingerprint_follows_every_column_in_use(self) -> None:
        flags = ["--weight", "w", "--time", "t", "--directed", "--attributes", "a.csv"]
        seen = set()
        for row, cell in [("a,b,1,0", "x"), ("b,a,1,0", "x"), ("a,c,1,0", "x"), ("a,b,2,0", "x"),
                          ("a,b,1,1", "x"), ("a,b,1,0", "y")]:
            self.write("a.csv", f"id,kind\nv1,{cell}\n")
            seen.add(self.fingerprint([*ROWS, row], *flags, command="eigs"))
        self.assertEqual(len(seen), 6)

    def test_result_file_holds_the_record_with_each_phase(self) -> None:
        self.run_program("generate", "rmat", "--scale", 12, "-o", "g.h5")
        self.run_program("detect", "g.h5", "--seed", 7, "-o", "r.h5", ranks=3)
        with h5py.File(self.folder / "r.h5") as stored:
            result = json.loads(stored["result"][()])
        run = result["run"]
        self.assertEqual((run["command"], run["ranks"], run["seed"], run["resumed"]), ("detect", 3, 7, []))
        self.assertEqual(list(run["phases"]), list(result["seconds"]))
        for name, phase in run["phases"].items():
            self.assertEqual(phase["seconds"]["greatest"], result["seconds"][name])
            self.assertLessEqual(phase["memory_bytes"]["greatest"], result["peak_memory_bytes"])
            for spread in phase.values():
                self.assertTrue(0 <= spread["least"] <= spread["mean"] <= spread["greatest"], name)
        self.assertGreater(run["phases"]["load"]["memory_bytes"]["least"], 1 << 20)
        self.assertEqual(run["phases"]["total"]["memory_bytes"]["greatest"], result["peak_memory_bytes"])

    def test_log_of_a_batch_job_is_plain_even_on_a_terminal(self) -> None:
        self.write("path.txt", LONG_PATH)
        reader, terminal = pty.openpty()
        self.addCleanup(os.close, reader)
        self.addCleanup(os.close, terminal)
        command = [PROGRAM, *"eigs path.txt --tol 1e-12 -k 40 --checkpoint saved --time-limit 2".split()]
        subprocess.run(command, cwd=self.folder, stdout=subprocess.DEVNULL, stderr=terminal,
                       env={**os.environ, "ENVIRONMENT": "BATCH"}, check=False)
        log = os.read(reader, 1 << 16)
        self.assertIn(b"residua: stopped", log)
        self.assertNotIn(b"\033", log)


if __name__ == "__main__":
    unittest.main()

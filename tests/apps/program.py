"""Runs the built program as a user does, alone or under the MPI launcher."""

import csv
import io
import json
import os
import pathlib
import subprocess
import tempfile
import unittest
from typing import Any, Optional, Union

ROOT = pathlib.Path(__file__).resolve().parents[2]
PROGRAM = os.environ.get("RESIDUA", str(ROOT / "build/bin/residua"))
MPIEXEC = os.environ.get("MPIEXEC", "mpirun")
DATA = pathlib.Path(os.environ["RESIDUA_DATA"]) if os.environ.get("RESIDUA_DATA") else None
TIME_LIMIT_SECONDS = 120 * int(os.environ.get("PATIENCE", 1))

# Without the wait, the launcher idles for a second or two after every job that fails.
LAUNCHER_ENVIRONMENT = {"OMPI_MCA_odls_base_sigkill_timeout": "0"}


class ProgramTest(unittest.TestCase):
    """Each test works in a folder of its own. `ranks=0` runs the program without the launcher."""

    def setUp(self) -> None:
        folder = tempfile.TemporaryDirectory()
        self.addCleanup(folder.cleanup)
        self.folder = pathlib.Path(folder.name)

    def write(self, name: str, content: Union[str, bytes]) -> str:
        (self.folder / name).write_bytes(content.encode() if isinstance(content, str) else content)
        return name

    def read(self, name: str) -> str:
        return (self.folder / name).read_text("utf-8")

    def launch(self, command: list[str], code: int, stdin: Optional[str] = None
               ) -> "subprocess.CompletedProcess[str]":
        done = subprocess.run(["timeout", str(TIME_LIMIT_SECONDS), *command], cwd=self.folder,
                              input=stdin or "", capture_output=True, encoding="utf-8",
                              env={**os.environ, **LAUNCHER_ENVIRONMENT}, check=False)
        self.assertEqual(done.returncode, code, f"{command}\n{done.stderr}")
        return done

    def run_program(self, *arguments: object, ranks: int = 0, code: int = 0, stdin: Optional[str] = None
                    ) -> "subprocess.CompletedProcess[str]":
        launcher = [MPIEXEC, "-n", str(ranks)] if ranks else []
        return self.launch([*launcher, PROGRAM, *map(str, arguments)], code, stdin)

    def json(self, *arguments: object, ranks: int = 0, code: int = 0) -> Any:
        return json.loads(self.run_program(*arguments, "--format", "json", ranks=ranks, code=code).stdout)

    def csv(self, *arguments: object, ranks: int = 0) -> list[dict[str, str]]:
        text = self.run_program(*arguments, "--format", "csv", ranks=ranks).stdout
        return list(csv.DictReader(io.StringIO(text)))

    def refusal(self, *arguments: object, ranks: int = 0, code: int = 2) -> str:
        """The one message of a run that must fail, print no result and leave no file behind."""
        before = sorted(self.folder.rglob("*"))
        done = self.run_program(*arguments, ranks=ranks, code=code)
        self.assertEqual(sorted(self.folder.rglob("*")), before)
        return self.only_message(done)

    def only_message(self, done: "subprocess.CompletedProcess[str]") -> str:
        messages = [line for line in done.stderr.splitlines() if line.startswith("residua: ")]
        self.assertEqual(len(messages), 1, done.stderr)
        self.assertEqual(done.stdout, "")
        return messages[0]

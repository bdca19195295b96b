"""Catches the ranks of a running job at a chosen point, and compares its result with an unbroken one."""

import contextlib
import os
import pathlib
import signal
import subprocess
import time
from typing import Any, Callable, Iterator, TypeVar

import numpy

from program import LAUNCHER_ENVIRONMENT, MPIEXEC, PROGRAM, TIME_LIMIT_SECONDS, ProgramTest

T = TypeVar("T")

# A path's eigenvalues lie so close together that solving for them takes minutes.
LONG_PATH = "".join(f"{vertex} {vertex + 1}\n" for vertex in range(50_000))


def wait_for(what: str, probe: Callable[[], T], pause: float = 0.003) -> T:
    """The first true value of `probe`."""
    end = time.monotonic() + TIME_LIMIT_SECONDS
    while not (value := probe()):
        if time.monotonic() > end:
            raise TimeoutError(f"waited in vain for {what}")
        time.sleep(pause)
    return value


def ranks_in(folder: pathlib.Path) -> list[int]:
    """The ids of the program's processes that work in a test's own folder."""
    wanted = (str(folder.resolve()), os.path.realpath(PROGRAM))
    found = []
    for name in filter(str.isdigit, os.listdir("/proc")):
        with contextlib.suppress(OSError):
            if (os.readlink(f"/proc/{name}/cwd"), os.readlink(f"/proc/{name}/exe")) == wanted:
                found.append(int(name))
    return found


def is_pending(pid: int, number: int) -> bool:
    mask = pathlib.Path(f"/proc/{pid}/status").read_text().split("ShdPnd:")[1].split()[0]
    return bool(int(mask, 16) >> (number - 1) & 1)


class InterruptionTest(ProgramTest):
    def start(self, *arguments: object, ranks: int = 0) -> "subprocess.Popen[str]":
        launcher = [MPIEXEC, "-n", str(ranks)] if ranks else []
        process = subprocess.Popen([*launcher, PROGRAM, *map(str, arguments)], cwd=self.folder, text=True,
                                   stdin=subprocess.DEVNULL, stdout=subprocess.PIPE, stderr=subprocess.PIPE,
                                   env={**os.environ, **LAUNCHER_ENVIRONMENT})
        self.addCleanup(process.kill)
        return process

    @contextlib.contextmanager
    def held_at(self, piece: str) -> Iterator[list[int]]:
        """Holds the ranks still from the moment that a file appears, so that the job cannot end too soon."""
        path = self.folder / piece
        wait_for(str(path.parent), path.parent.exists)
        ranks = ranks_in(self.folder)
        wait_for(piece, path.exists)
        for pid in ranks:
            os.kill(pid, signal.SIGSTOP)
        try:
            yield ranks
        finally:
            for pid in ranks:
                with contextlib.suppress(ProcessLookupError):
                    os.kill(pid, signal.SIGCONT)

    def assert_same_findings(self, result: Any, unbroken: Any) -> None:
        """Eigenvalues agree far within the solver's tolerance, and sets exactly."""
        for found, expected in zip([result, *result.get("steps", [])], [unbroken, *unbroken.get("steps", [])],
                                   strict=True):
            numpy.testing.assert_allclose(found.get("eigenvalues", []), expected.get("eigenvalues", []), 1e-6)
            numpy.testing.assert_allclose(found.get("p_value", 1), expected.get("p_value", 1), 1e-4)
            self.assertEqual([each["vertices"] for each in found.get("sets", [])],
                             [each["vertices"] for each in expected.get("sets", [])])
        self.assertEqual(result["run"]["input_fingerprint"], unbroken["run"]["input_fingerprint"])

"""Memory by rank count, on a small graph. tests/acceptance/memory_targets.py has the full size."""

import pathlib
import tempfile
import unittest

from measurement import generate, jobs_on, measure, run, with_hub

SCALE = 18


class Memory(unittest.TestCase):
    graph: pathlib.Path

    @classmethod
    def setUpClass(cls) -> None:
        folder = tempfile.TemporaryDirectory()
        cls.addClassCleanup(folder.cleanup)
        cls.graph = generate(pathlib.Path(folder.name) / "graph.h5", SCALE)

    def test_it_shrinks_with_more_ranks_beside_a_hub(self) -> None:
        jobs = jobs_on(with_hub(self.graph, SCALE))
        for name in ("import", "partition", "detect"):
            with self.subTest(name):
                few, many = measure(*jobs[name], ranks=2), measure(*jobs[name], ranks=8)
                self.assertLess(many.allocated, 0.6 * few.allocated)
                self.assertLess(many.largest_allocation, 0.75 * few.largest_allocation)

    def test_plan_foresees_it(self) -> None:
        for job in ("detect", "eigs"):
            for ranks in (1, 4):
                with self.subTest(job=job, ranks=ranks):
                    planned = run("plan", self.graph, "--for", job, "--ranks", ranks)["memory_bytes_per_rank"]
                    peak = run(job, self.graph, ranks=ranks)["peak_memory_bytes"]
                    self.assertAlmostEqual(planned / peak, 1, delta=0.2)


if __name__ == "__main__":
    unittest.main()

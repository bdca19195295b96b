"""Memory by rank count, on a graph small enough to test. tests/acceptance/memory_targets.py has the full size."""

import pathlib
import tempfile
import unittest

from measurement import generate, jobs_on, measure, with_hub

SCALE = 18


class Memory(unittest.TestCase):
    @classmethod
    def setUpClass(cls) -> None:
        folder = tempfile.TemporaryDirectory()
        cls.addClassCleanup(folder.cleanup)
        cls.graph = generate(pathlib.Path(folder.name) / "graph.h5", SCALE)

    def test_it_shrinks_with_more_ranks_beside_a_hub(self) -> None:
        for name, job in jobs_on(with_hub(self.graph, SCALE)).items():
            with self.subTest(name):
                few, many = measure(*job, ranks=2), measure(*job, ranks=8)
                self.assertLess(many.allocated, 0.6 * few.allocated)
                self.assertLess(many.largest_allocation, 0.75 * few.largest_allocation)


if __name__ == "__main__":
    unittest.main()

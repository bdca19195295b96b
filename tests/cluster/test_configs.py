"""Every shipped configuration runs, scaled down by flags. Those of the studies run in the studies' tests."""

import unittest

from program import ROOT, ProgramTest

RUNS = {
    "detect.toml": ["detect g.h5"],
    "eigs.toml": ["eigs g.h5"],
    "four-billion.toml": ["generate --scale 11 -o shards", "detect shards", "eigs shards"],
    "generate.toml": ["generate --scale 11 -o other.h5"],
    "time-series.toml": ["detect g.h5"],
}


class Configs(ProgramTest):
    def test_each_is_run_by_a_test(self) -> None:
        tests = "".join(path.read_text("utf-8") for path in (ROOT / "tests").rglob("test_*.py"))
        for path in (ROOT / "configs").glob("*.toml"):
            self.assertTrue(path.name in tests, f"no test runs {path.name}")

    def test_each_runs(self) -> None:
        self.run_program("generate", "rmat", "--scale", 9, "--snapshots", 2, "--plant", "12:1", "-o", "g.h5")
        for name, commands in RUNS.items():
            for command in commands:
                with self.subTest(name, command=command):
                    result = self.json(*command.split(), "--config", ROOT / "configs" / name)
                    self.assertTrue(result.get("detected", True) and result.get("converged", True))


if __name__ == "__main__":
    unittest.main()

"""detect, eigs and info on rows with times."""

import datetime
import itertools
import random
import unittest
from typing import Any, Sequence

import numpy as np

from program import ProgramTest

Row = tuple[Any, ...]
GROUP = [f"g{member}" for member in range(10)]
BURST = [f"v{member}" for member in range(20, 32)]


def among(members: list[str], time: object, density: float = 1.0, weight: int = 1) -> list[Row]:
    draw = random.Random(f"{members}{time}")
    return [(a, b, time, weight) for a, b in itertools.combinations(members, 2) if draw.random() < density]


def background(times: list[Any], vertices: int = 300, edges: int = 600) -> list[Row]:
    draw = random.Random(1)
    return [(f"v{draw.randrange(vertices)}", f"v{draw.randrange(vertices)}", time, draw.randint(1, 3))
            for time in times for _ in range(edges)]


def story() -> list[Row]:
    """A group that talks at every time, a burst at time 4, and nothing at time 2."""
    times = [0, 1, 3, 4, 5, 6, 7]
    return background(times) + [row for time in times for row in among(GROUP, time, 0.8)] + among(BURST, 4)


def found(result: Any) -> list[list[tuple[int, list[str]]]]:
    return [[(each["id"], sorted(each["vertices"])) for each in step["sets"]] for step in result["steps"]]


class TimeTest(ProgramTest):
    def table(self, rows: Sequence[Row], name: str = "rows.csv") -> list[str]:
        lines = ["source,target,time,weight", *(",".join(map(str, row)) for row in rows)]
        return [self.write(name, "\n".join(lines) + "\n"), "--time", "time"]


class Detect(TimeTest):
    def test_a_burst_is_news_and_a_standing_group_is_not(self) -> None:
        for ranks in (0, 3):
            result = self.json("detect", *self.table(story()), ranks=ranks)
            self.assertEqual(found(result), [[(1, GROUP)], [], [], [], [(2, BURST)], [], [], []])
            self.assertEqual([step["time"] for step in result["steps"] if step["detected"]], [0, 4])
            self.assertEqual(result["steps"][2]["edges"], 0)
            self.assertTrue(result["detected"])

    def test_a_set_keeps_its_id_while_the_window_holds_it(self) -> None:
        result = self.json("detect", *self.table(story()), "--window", 3, "--filter", "ramp", ranks=2)
        self.assertEqual(found(result), [[(1, GROUP)]] * 3 + [[]] + [[(2, BURST)]] * 3 + [[]])
        bursts = [step["sets"][0] for step in result["steps"][4:7]]
        self.assertEqual([(each["first_seen"], each["fading"]) for each in bursts],
                         [(4, False), (4, True), (4, True)])

    def test_without_history_every_step_stands_alone(self) -> None:
        result = self.json("detect", *self.table(story()), "--history", 0)
        self.assertEqual([(1, GROUP) in sets for sets in found(result)], [time != 2 for time in range(8)])

    def test_a_standing_group_is_news_when_its_weights_surge(self) -> None:
        rows = background([0, 1, 2, 3])
        rows += [row for time in range(4) for row in among(GROUP, time, weight=30 if time == 2 else 2)]
        result = self.json("detect", *self.table(rows), "--weight", "weight", ranks=2)
        self.assertEqual(found(result), [[(1, GROUP)], [], [(1, GROUP)], []])

    def test_a_directed_burst_names_its_sources_and_targets(self) -> None:
        rows = background([0, 1, 2]) + [(a, b, 2, 1) for a in BURST[:6] for b in BURST[6:]]
        for kind in ("--directed", "--bipartite"):
            (first,) = self.json("detect", *self.table(rows), kind, ranks=2)["steps"][2]["sets"]
            self.assertEqual((sorted(first["sources"]), sorted(first["targets"])), (BURST[:6], BURST[6:]))

    def test_a_burst_that_is_half_of_a_quiet_step_is_found(self) -> None:
        rows = background([0, 1, 2], 80, 120) + background([3], 80, 50) + among(BURST, 3, 0.85)
        self.assertEqual(found(self.json("detect", *self.table(rows), ranks=2)), [[], [], [], [(1, BURST)]])

    def test_one_tie_that_lasts_makes_a_member(self) -> None:
        times = list(range(6))
        rows = background(times, 3000, 3000) + among(BURST, 5) + [("v20", "v99", time, 1) for time in times]
        result = self.json("detect", *self.table(rows), "--window", 6, ranks=3)
        self.assertEqual(found(result)[5], [(1, [*BURST, "v99"])])

    def test_categories_and_known_groups_hold_at_every_step(self) -> None:
        self.write("kinds.csv", "vertex,kind\n" + "".join(f"{name},team\n" for name in GROUP))
        self.write("known.txt", ",".join(BURST) + "\n")
        table = [*self.table(story()), "--history", 0]
        result = self.json("detect", *table, "--attributes", "kinds.csv", "--category", "kind", ranks=2)
        self.assertEqual(found(result), [[]] * 4 + [[(1, BURST)]] + [[]] * 3)
        result = self.json("detect", *table, "--exclude", "known.txt", "--export-rows", "behind.csv")
        self.assertEqual(found(result)[4], [(1, GROUP)])
        exported = self.read("behind.csv").splitlines()[1:]
        self.assertEqual(len(exported), sum(row[0] in GROUP for row in story()))

    def test_csv_has_a_row_for_each_member(self) -> None:
        rows = self.csv("detect", *self.table(story()))
        self.assertEqual(sorted((row["time"], row["vertex"]) for row in rows),
                         [("0", name) for name in GROUP] + [("4", name) for name in BURST])


class Eigs(TimeTest):
    def test_each_step_matches_the_dense_filtered_residual(self) -> None:
        rows = background([0, 1], 200, 500) + background([3, 4], 150, 700) + background([5], 260, 300)
        layers = np.zeros((8, 260, 260))
        for source, target, time, weight in rows:
            if source != target:
                layers[time + 2, int(source[1:]), int(target[1:])] += weight
        layers += layers.transpose(0, 2, 1)
        for taps, ranks in (([1, 2, 3], 0), ([-1, -1, 2], 3), ([0, 0, -1], 2)):
            result = self.json("eigs", *self.table(rows), "--weight", "weight", "-k", 4, "--tol", 1e-7,
                               "--filter=" + ",".join(map(str, taps)), ranks=ranks)
            for time, step in enumerate(result["steps"]):
                window = layers[time:time + 3]
                degrees = window.sum((0, 1))
                model = np.outer(degrees, degrees) / degrees.sum() ** 2
                residual = sum(tap * (layer - layer.sum() * model) for tap, layer in zip(taps, window))
                expected = np.linalg.eigvalsh(residual / np.linalg.norm(taps))[::-1][:4]
                np.testing.assert_allclose(step["eigenvalues"], expected, rtol=1e-6, atol=1e-9)


class Snapshots(TimeTest):
    def test_dates_are_cut_at_midnight_and_spelled_back(self) -> None:
        start = datetime.datetime(2024, 2, 27, 9, 30)
        moments = [start + datetime.timedelta(hours=20 * tick) for tick in range(5)]
        table = self.table(background(moments, 9, 9))
        times = [step["time"] for step in self.json("eigs", *table, "--step", "2d")["steps"]]
        self.assertEqual(times, ["2024-02-27 00:00:00", "2024-02-29 00:00:00"])
        weekly = self.json("eigs", *table, "--step", "1w", "--origin", "2024-03-07")
        times = [step["time"] for step in weekly["steps"]]
        self.assertEqual(times, ["2024-02-22 00:00:00", "2024-02-29 00:00:00"])
        self.assertEqual(self.json("info", *table, "--step", "1mo")["snapshots"], 2)

    def test_the_default_step_is_stated(self) -> None:
        table = self.table(background([10, 20, 50], 9, 9))
        self.assertIn("5 snapshots of 10 from 10 (--step", self.run_program("detect", *table).stderr)
        self.assertEqual(self.json("info", *table, ranks=2)["snapshots"], 5)

    def test_steps_with_units_serve_milliseconds_and_years(self) -> None:
        milliseconds = self.table(background([1_700_000_000_000, 1_700_200_000_000], 9, 9))
        self.assertEqual(self.json("info", *milliseconds, "--step", "1d")["snapshots"], 3)
        years = self.table(background([2001, 2002, 2008], 9, 9))
        self.assertEqual(self.json("info", *years, "--step", "2y")["snapshots"], 4)

    def test_refusals_name_the_remedy(self) -> None:
        table = self.table(background([1_700_000_000_000, 1_800_000_000_000], 9, 9))
        self.assertIn("widen --step", self.refusal("detect", *table, "--step", 1e-300, ranks=2))
        self.assertIn("milliseconds", self.refusal("info", *table, "--step", "1mo"))
        months = self.table(background([202310, 202403], 9, 9), "months.csv")
        self.assertIn("2024-01", self.refusal("detect", *months, "--step", "1mo"))
        self.assertIn("min, h, d, w, mo", self.refusal("eigs", *table, "--step", "1m"))
        self.assertIn("2 taps", self.refusal("eigs", *table, "--filter", "1,2", "--window", 3))
        self.assertIn("--time", self.refusal("detect", table[0], "--window", 3))
        self.assertIn("no snapshot has an edge", self.refusal("detect", *self.table([("a", "a", 1, 1)])))


class State(TimeTest):
    def test_rows_added_in_parts_give_the_result_of_one_run(self) -> None:
        rows = story() + [("late", name, 4.5, 1) for name in BURST]
        flags = ["--step", 1, "--window", 2, "--state", "run.h5"]
        whole = self.json("detect", *self.table(rows), *flags[:-2])
        parts = [(0, 1, 2), (3, 4, 0), (4.5, 4.5, 3), (0, 5, 1), (6, 7, 2)]
        for first, last, ranks in parts:
            part = self.table([row for row in rows if first <= row[2] <= last])
            result = self.json("detect", *part, *flags, ranks=ranks)
        self.assertEqual(found(result), found(whole))
        self.assertEqual([step["edges"] for step in result["steps"]],
                         [step["edges"] for step in whole["steps"]])
        self.assertEqual(result["products"], sum(step["products"] for step in result["steps"][6:]))
        again = self.json("detect", *self.table(rows), *flags)
        self.assertEqual((again["steps"], again["products"]), (result["steps"], 0))

    def test_a_continued_run_keeps_what_it_knew_of_the_spectrum(self) -> None:
        edges = background([0], 2000, 5000)
        rows = [(a, b, time, 1) for time in range(3) for a, b, _, _ in edges[200 * time:200 * time + 4000]]
        whole = self.json("eigs", *self.table(rows))["steps"]
        self.json("eigs", *self.table([row for row in rows if row[2] < 2]), "--state", "run.h5")
        continued = self.json("eigs", *self.table(rows), "--state", "run.h5")["steps"]
        self.assertEqual(continued[2]["products"], whole[2]["products"])
        np.testing.assert_allclose(continued[2]["eigenvalues"], whole[2]["eigenvalues"], rtol=1e-9)

    def test_other_rows_other_settings_and_damage_are_refused(self) -> None:
        table = self.table(story())
        self.json("eigs", *table, "--state", "run.h5")
        saved = (self.folder / "run.h5").read_bytes()
        self.assertIn('"-k 10"', self.refusal("eigs", *table, "--state", "run.h5", "-k", 3))
        self.assertIn('"eigs"', self.refusal("detect", *table, "--state", "run.h5", ranks=2))
        self.assertIn("--step 1", self.refusal("eigs", *table, "--state", "run.h5", "--step", 2))
        for time, cause in ((3, "step at 3"), (-1, "older")):
            late = self.table([("a", "b", time, 1)], "late.csv")
            self.assertIn(cause, self.refusal("eigs", *late, "--state", "run.h5", ranks=2))
        self.assertEqual((self.folder / "run.h5").read_bytes(), saved)
        for wrong in (self.write("cut.h5", saved[:len(saved) // 2]), "late.csv"):
            self.assertIn(wrong, self.refusal("eigs", *table, "--state", wrong))


if __name__ == "__main__":
    unittest.main()

"""`study amortization` and `study scaling`, from the shipped configurations on small graphs."""

import unittest

from program import ROOT, ProgramTest


def configured(study: str, name: str) -> tuple[object, ...]:
    return ("study", study, "--config", ROOT / "configs" / name, "--scale", 9, "--repeats", 2)


class Amortization(ProgramTest):
    def test_measures_on_the_ranks_and_models_the_rest(self) -> None:
        result = self.json(*configured("amortization", "amortization.toml"), "--latency", 1e-5, ranks=2)
        model = result["model"]
        self.assertEqual((model["latency_source"], model["bandwidth_source"]), ("given", "assumed"))
        self.assertEqual([(row["basis"], row["parts"]) for row in result["methods"]],
                         [("measured", 2)] * 4 + [("modelled", 64)] * 4)
        for row in result["methods"][:4]:
            self.assertLessEqual(row["product_seconds_low"], row["product_seconds"])
        baseline, *others = result["methods"][4:]
        for row in others:
            seconds = (row["imbalance"] * 2 * result["edges"] / 64 * model["seconds_per_nonzero"]
                       + row["max_volume"] * 4 / 1e9 + row["max_messages"] * 1e-5 / 8)
            self.assertAlmostEqual(row["product_seconds"] / seconds, 1)
            gain = baseline["product_seconds"] - seconds
            self.assertEqual(row["verdict"], "pays" if gain > 0 else "never pays")
            if gain > 0:
                extra = row["setup_seconds"] - baseline["setup_seconds"]
                self.assertAlmostEqual(row["break_even_products"], max(extra, 0) / gain, delta=1.01)

    def test_the_growing_graph(self) -> None:
        rows = self.csv(*configured("amortization", "growing-graph.toml"), "--parts", 4)
        saved = {(float(row["fraction"]), row["upkeep"]): float(row["volume_saved"])
                 for row in rows if row["experiment"] == "growth"}
        self.assertEqual(len(saved), 19)
        self.assertLess(saved[0.3, "none"], min(saved[0.3, "repair"], saved[1, "none"]))

    def test_many_parts(self) -> None:
        result = self.json(*configured("amortization", "many-parts.toml"))
        self.assertEqual([row["parts"] for row in result["methods"]], [1, 64, 64, 1024, 1024, 16384, 16384])


class Scaling(ProgramTest):
    def test_runs_on_several_rank_counts_and_gathers_results(self) -> None:
        command = configured("scaling", "scaling.toml")
        points = self.json(*command, "-o", "first.json", ranks=2)["points"]
        measured = [(point["kind"], point["ranks"], point["edges"]) for point in points[:4]]
        self.assertEqual(measured, [("strong", 1, 2048), ("strong", 2, 2048),
                                    ("weak", 1, 2048), ("weak", 2, 4096)])
        self.assertEqual({point["basis"] for point in points[4:]}, {"modelled"})
        self.json(*command, "--ranks", 3, "--kinds", "strong", "-o", "second.h5", ranks=3)
        gathered = self.json("study", "scaling", "--gather", "second.h5", "--gather", "first.json")
        strong = gathered["points"][:3]
        self.assertEqual([point["ranks"] for point in strong], [1, 2, 3])
        self.assertAlmostEqual(strong[2]["efficiency"],
                               strong[0]["seconds_per_product"] / strong[2]["seconds_per_product"] / 3)

    def test_refusals(self) -> None:
        self.assertIn("--ranks", self.refusal("study", "scaling", "--ranks", 4, ranks=2))
        empty = self.write("empty.json", "{}")
        self.assertIn("not a result", self.refusal("study", "scaling", "--gather", empty))


if __name__ == "__main__":
    unittest.main()

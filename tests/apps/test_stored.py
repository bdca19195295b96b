"""Opens graphs that the library of release 0.1.0 stored. They are in stored/, and are never written again."""

import unittest

import h5py

from program import ROOT, ProgramTest

STORED = ROOT / "tests/apps/stored/0.1.0"


class ReleasedFilesTest(ProgramTest):
    def test_shards_with_names_weights_times_and_attributes(self) -> None:
        flags = (STORED / "shards", "--weight", "amount", "--time", "date")
        self.run_program("import", *flags, "-o", "rows.csv", ranks=3)
        self.assertCountEqual(self.read("rows.csv").split()[1:],
                              ["ann,7,1.5,45292", "7,Zoë,2,45300", "Zoë,ann,4,45306"])
        self.assertEqual(self.json("import", *flags, "-o", "again.h5")["vertices"], 4)
        with h5py.File(self.folder / "again.h5") as file:
            columns = file["vertices/attributes"]
            rows = zip(columns["team"][:].tolist(), map(str, columns["age"][:].tolist()))
            self.assertCountEqual(rows, [(b"red", "31.0"), (b"blue", "nan"), (b"red", "40.0")])

    def test_dates_keep_their_spelling(self) -> None:
        note = self.run_program("info", STORED / "dates.h5", "--time", "time", "--step", "1d").stderr
        self.assertIn("3 snapshots of 1d from 31/01/2024", note)

    def test_a_rectangular_matrix_stays_bipartite(self) -> None:
        self.assertIn("5 vertices, 2 edges (bipartite", self.run_program("info", STORED / "matrix.h5").stderr)


if __name__ == "__main__":
    unittest.main()

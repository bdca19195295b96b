"""Exchanges files with other tools: compressors, h5py, and Python's CSV reader."""

import bz2
import csv
import gzip
import io
import lzma
import tarfile
import unittest
import zipfile
from typing import Any

import h5py
import numpy

from program import ProgramTest

ROWS = sorted((str(row), f"v{row * row % 97}") for row in range(300))
TEXT = "".join(f"{source} {target}\n" for source, target in ROWS).encode()


def zstd_frame(data: bytes) -> bytes:
    """One block that is stored as it is, since Python has no zstd."""
    return b"\x28\xb5\x2f\xfd\x00\x58" + (len(data) << 3 | 1).to_bytes(3, "little") + data


def zipped(*names: str) -> bytes:
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w", zipfile.ZIP_DEFLATED) as archive:
        for name in names:
            archive.writestr(name, b"Not a graph" if name.startswith("readme") else TEXT)
    return packed.getvalue()


def tarred(name: str) -> bytes:
    packed = io.BytesIO()
    with tarfile.open(fileobj=packed, mode="w:bz2") as archive:
        member = tarfile.TarInfo(name)
        member.size = len(TEXT)
        archive.addfile(member, io.BytesIO(TEXT))
    return packed.getvalue()


class OtherToolsTest(ProgramTest):
    def rows(self, *arguments: object, ranks: int = 0) -> list[tuple[str, ...]]:
        self.run_program("import", *arguments, "-o", "rows.csv", ranks=ranks)
        return sorted(tuple(row) for row in list(csv.reader(io.StringIO(self.read("rows.csv"))))[1:])

    def h5(self, name: str, datasets: dict[str, Any], **options: Any) -> str:
        with h5py.File(self.folder / name, "w") as file:
            for path, values in datasets.items():
                file.create_dataset(path, data=values, **options)
        return name

    def test_every_compression_is_read_and_refused_when_cut_short(self) -> None:
        packed = {"g.gz": gzip.compress(TEXT[:100]) + gzip.compress(TEXT[100:]), "g.bz2": bz2.compress(TEXT),
                  "g.xz": lzma.compress(TEXT), "g.zst": zstd_frame(TEXT),
                  "g.zip": zipped("readme.html", "g.edges"), "g.tar.bz2": tarred("g/out.g")}
        names = [self.write(name, data) for name, data in packed.items()]
        self.assertEqual(self.rows(*names, ranks=2), sorted(ROWS * len(names)))
        for name, data in packed.items():
            with self.subTest(name):
                self.assertIn("cut short", self.refusal("info", self.write(name, data[:len(data) // 2])))

    def test_a_wrong_gzip_checksum_and_an_archive_of_two_graphs_are_refused(self) -> None:
        changed = gzip.compress(TEXT, compresslevel=0).replace(b"v81", b"v18", 1)
        self.assertIn("damaged", self.refusal("info", self.write("g.gz", changed)))
        self.assertIn("holds both", self.refusal("info", self.write("g.zip", zipped("a.txt", "b.txt"))))

    def test_a_spreadsheets_row_of_totals_is_left_out_and_a_stray_name_pointed_out(self) -> None:
        table = self.write("a.csv", "id;age\r\nann;31\r\nBo;5\r\nTotal;36\r\n")
        note = self.run_program("info", self.write("g.txt", "ann bo\n"), "--attributes", table).stderr
        self.assertIn("3 vertices", note)
        self.assertIn("1 row of totals skipped", note)
        self.assertIn('1 vertex without attributes; 1 attribute row without edges, such as "Bo"', note)

    def test_a_spreadsheets_dates_take_steps_and_origins_in_days(self) -> None:
        self.write("g.csv", "from,to,Date\na,b,45292\nb,c,45300.5\nc,a,45306\n")
        self.run_program("import", "g.csv", "--time", "date", "-o", "g.h5")
        for graph, flags in [("g.csv", "--step 7"), ("g.csv", "--step 1w --origin 2024-01-08"),
                             ("g.h5", "--step 7 --origin 45299")]:
            note = self.run_program("info", graph, "--time", "date", *flags.split()).stderr
            self.assertIn("3 snapshots of 1w from 2024-01-01", note)
        self.assertIn("--serial-dates yes", self.refusal(
            "info", self.write("bare.csv", "a,b,45292\nb,c,45300\n"), "--time", 3, "--step", "1w"))

    def test_h5py_files_of_any_integer_type(self) -> None:
        (self.folder / "parts").mkdir()
        expected = []
        for index, (kind, source) in enumerate({"i1": -7, ">i4": 70000, "u8": 2**63, "i8": 2**62}.items()):
            ends = numpy.array([[source, 1, 2], [3, source, 5]], dtype=kind)
            self.h5(f"parts/{index}.h5", {"edges/source": ends[0], "edges/target": ends[1]},
                    chunks=(2,), compression="gzip")
            expected += [(str(source), "3"), ("1", str(source)), ("2", "5")]
        self.assertEqual(self.rows("parts", ranks=2), sorted(expected))

    def test_h5py_strings_attributes_and_other_names(self) -> None:
        name = self.h5("g.h5", {"a": ["Zoë", "7"], "b/c": [7, 8], "edges/n": [2, 3], "vertices/id": [8, 9],
                                "vertices/attributes/team": ["x", "yz"],
                                "vertices/attributes/ok": [True, False],
                                "vertices/attributes/f": [[1.5, 2], [3, 4]]})
        flags = ["--source", "a", "--target", "/b/c", "--weight", "n"]
        self.assertEqual(self.rows(name, *flags), [("7", "8", "3"), ("Zoë", "7", "2")])
        self.run_program("import", name, *flags, "-o", "copy.h5")
        with h5py.File(self.folder / "copy.h5") as file:
            self.assertEqual(file["vertices/id"][:].tolist(), [8, 9])
            self.assertEqual({key: values[:].tolist() for key, values in file["vertices/attributes"].items()},
                             {"team": [b"x", b"yz"], "ok": [1, 0], "f0": [1.5, 3], "f1": [2, 4]})

    def test_h5py_files_that_are_no_graph(self) -> None:
        for cause, target, compression in [("entries", [1], None), ("real numbers", [1.5, 2], None),
                                           ("LZF", [1, 2], "lzf")]:
            name = self.h5("g.h5", {"edges/source": [0, 1], "edges/target": target}, compression=compression)
            self.assertIn(cause, self.refusal("info", name))
        self.assertIn("--source", self.refusal("info", self.h5("g.h5", {"src": [0]})))

    def test_h5py_reads_the_documented_layout(self) -> None:
        self.run_program("import", self.write("g.txt", TEXT), "-o", "g.h5", ranks=3)
        with h5py.File(self.folder / "g.h5", "r+") as file:
            text, ends = file["names/name/text"][:].tobytes(), file["names/name/end"][:].tolist()
            names = {int(id): text[a:b].decode() for id, a, b in zip(file["names/id"], [0] + ends, ends)}
            columns = [file["edges"][end][:].tolist() for end in ("source", "target")]
            spelled = [[names.get(id, str(id)) for id in column] for column in columns]
            self.assertEqual(sorted(zip(*spelled)), ROWS)
            checksum = sum((id ^ id >> 32) * (2 * index + 1) for index, id in enumerate(columns[1])) % 2**64
            self.assertEqual(int(file["edges/target"].attrs["checksum"]), checksum)
            file.attrs["residua_format"] = 2
        self.assertIn("version 2", self.refusal("info", "g.h5"))


if __name__ == "__main__":
    unittest.main()

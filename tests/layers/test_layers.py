"""Every include points to the file's own layer, or to one that it may use."""

import pathlib
import re
import unittest

ROOT = pathlib.Path(__file__).resolve().parents[2]

# A layer may use those in earlier rows, but not the others in its own.
ROWS = [
    ["lib/core"],
    ["lib/graph"],
    ["lib/io"],
    ["partition"],
    ["lib/linalg"],
    ["lib/model"],
    ["lib/subgraphs", "lib/links"],
    ["lib/learning", "lib/nodes"],
    ["lib/pipeline"],
    ["lib/study"],
    ["lib/report"],
    ["apps"],
]
ROW_OF = {pathlib.Path(folder).name: row for row, folders in enumerate(ROWS) for folder in folders}

# Analyses take and return data, and touch no files.
ANALYSES = {"subgraphs", "links", "learning", "nodes"}


def may_include(layer: str, other: str) -> bool:
    if other == "io" and layer in ANALYSES:
        return False
    return other == layer or (other in ROW_OF and ROW_OF[other] < ROW_OF[layer])


class Layers(unittest.TestCase):
    def test_every_library_folder_is_a_layer(self) -> None:
        self.assertLessEqual({path.name for path in (ROOT / "lib").iterdir() if path.is_dir()}, set(ROW_OF))

    def test_includes_point_one_way(self) -> None:
        includes = [
            (pathlib.Path(folder).name, header, path)
            for folders in ROWS for folder in folders for path in (ROOT / folder).rglob("*.[ch]pp")
            for header in re.findall(r'^\s*#\s*include\s+"([^"]+)"', path.read_text("utf-8"), re.MULTILINE)
        ]
        self.assertTrue(includes)
        self.assertEqual([f"{path.relative_to(ROOT)} includes {header}" for layer, header, path in includes
                          if not may_include(layer, header.split("/")[0])], [])


if __name__ == "__main__":
    unittest.main()

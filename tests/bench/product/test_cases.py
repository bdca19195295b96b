"""The benchmark has a case for every command, and the first of each runs by both interfaces."""

import pathlib
import sys
import unittest

from cases import all_cases
from program import PROGRAM, ProgramTest


class Cases(ProgramTest):
    def test_every_command_is_timed(self) -> None:
        names = {case.command: case.name for case in reversed(all_cases(PROGRAM))}.values()
        table = self.launch([sys.executable, "-B", str(pathlib.Path(__file__).with_name("run.py")), "inputs",
                             "--build", str(pathlib.Path(PROGRAM).parents[1]), "--sizes", "large",
                             "--scale", "8", "--only", f"^({'|'.join(names)})$"], 0).stdout
        for name in names:
            self.assertRegex(table, rf"\| {name} \|[ |]+[\d.e-]+ \| [\d.e-]+ \|")


if __name__ == "__main__":
    unittest.main()

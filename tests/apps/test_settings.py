"""Flags, configuration files, help and the reference page."""

import re
import shlex
import unittest

from program import ROOT, ProgramTest


class Settings(ProgramTest):
    def test_reference_page_is_current(self) -> None:
        self.assertEqual((ROOT / "docs/settings.md").read_text("utf-8"),
                         self.run_program("--settings").stdout,
                         "rewrite it with: cmake --build build --target settings_page")

    def test_version_is_printed_once(self) -> None:
        self.assertRegex(self.run_program("--version", ranks=2).stdout, r"\Aresidua \d+\.\d+\.\d+\n\Z")

    def test_every_command_has_an_example_whose_settings_it_takes(self) -> None:
        commands = re.findall(r"^  (\S+(?: \S+)?)  ", self.run_program("--help").stdout, re.MULTILINE)
        self.assertLessEqual({"detect", "eigs", "info", "import", "generate"}, set(commands))
        for command in commands:
            with self.subTest(command):
                text = self.run_program(*command.split(), "--help").stdout
                (example,) = re.findall(r"^Example: residua (.*)", text, re.MULTILINE)
                self.assertTrue(example.startswith(command))
                # The file is read after all flags have been accepted, and before any work.
                self.assertIn("absent.toml", self.refusal(*shlex.split(example), "--config", "absent.toml"))

    def test_flags_override_tables_which_override_the_top_level(self) -> None:
        self.write("run.toml", 'scale = 4\nformat = "csv"\n[generate]\nfamily = "er"\nscale = 6\ndegree = 2\n'
                               'output = "g.csv"\nplant = ["4:1", "5:1"]\n[eigs]\nmax_products = 5\n')
        result = self.json("generate", "--config", "run.toml", "--plant", "3:1", ranks=2)
        self.assertEqual(result["vertices"], 64)
        self.assertEqual([planted["size"] for planted in result["planted"]], [3])
        self.assertEqual(result["run"]["settings"]["degree"], "2")

    def test_bad_configuration_files_give_the_line(self) -> None:
        for content, message in [
            ("k = 3\nscalng = 'none'\n", 'c.toml:2: eigs has no setting "scalng"; did you mean "scaling"?'),
            ("[detect]\ntpo = 3\n", 'c.toml:2: detect has no setting "tpo"; did you mean "top"?'),
            ("[eig]\nk = 3\n", 'did you mean "eigs"?'),
            ("k = 0\n", 'c.toml:1: k: "0" is not a whole number from 1 to'),
            ("k = [1, 2]\n", "c.toml:1: k: takes one value"),
            ("\nk = = 1\n", "c.toml:2: "),
        ]:
            with self.subTest(content):
                self.write("c.toml", content)
                self.assertIn(message, self.refusal("eigs", "g.txt", "--config", "c.toml"))

    def test_bad_usage_says_what_to_do(self) -> None:
        for arguments, message in [
            ("", "give a command"),
            ("detetc g.txt", 'did you mean "detect"?'),
            ("eigs", "eigs needs GRAPH"),
            ("import g.txt", "import needs --output"),
            ("eigs g.txt --tolerance 1e-3", 'did you mean "--tol"?'),
            ("eigs g.txt -k", "-k"),
            ("eigs g.txt -k -1", '-k: "-1" is not a whole number'),
            ("eigs g.txt --tol nan", '--tol: "nan" is not a number'),
            ("info g.txt --format xml", "one of text, json, csv"),
            ("info g.txt --directed --bipartite", "not both"),
            ("study links g.txt --method jaccard:beta=0.5", "beta needs --method katz"),
            ("study scaling /dev/stdin", "pipe"),
            ("generate rmat -o g.h5 --abc .5,.5", "three numbers"),
            ("generate rmat -o g.h5 --abc .5,.5,.5", "sum is at most 1"),
            ("generate rmat -o g.h5 --plant 12", "SIZE:DENSITY"),
            ("generate rmat -o g.h5 --plant 12:85", "at most 1"),
            ("generate er -o g.h5 --scale 3 --degree 8", "impossible"),
        ]:
            with self.subTest(arguments):
                self.assertIn(message, self.refusal(*arguments.split()))
        self.assertIn("--tol", self.refusal("eigs", "g.txt", "--tol", "2", ranks=3))


if __name__ == "__main__":
    unittest.main()

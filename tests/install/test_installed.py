"""An installation in a scratch folder, moved before use so that nothing can rely on its first place."""

import os
import pathlib
import re
import subprocess
import tempfile
import unittest

from pages import steps_of
from program import MPIEXEC, PROGRAM, ROOT, ProgramTest

BUILD = pathlib.Path(PROGRAM).parents[1]


class Installed(ProgramTest):
    prefix: pathlib.Path

    @classmethod
    def setUpClass(cls) -> None:
        folder = tempfile.TemporaryDirectory()
        cls.addClassCleanup(folder.cleanup)
        first = pathlib.Path(folder.name, "first")
        subprocess.run(["cmake", "--install", BUILD, "--prefix", first], check=True, capture_output=True)
        cls.prefix = first.rename(first.resolve().with_name("moved here"))

    def shell(self, command: str) -> str:
        return self.launch(["env", f"PATH={self.prefix}/bin:{os.environ['PATH']}", f"prefix={self.prefix}",
                            "RESIDUA=", "bash", "-ec", command], 0).stdout

    def test_program_runs_alone_and_under_the_launcher(self) -> None:
        self.shell("residua generate rmat --plant 12:1 -o g.h5")
        for launcher in ("", f"{MPIEXEC} -n 2"):
            self.assertIn('"detected": true', self.shell(f"{launcher} residua detect g.h5 --format json"))

    def test_scripts_name_the_installation(self) -> None:
        script = self.shell("residua plan --vertices 100 --edges 400 --sbatch")
        self.assertIn(f"{self.prefix}/share/residua", script)
        self.assertNotIn(str(ROOT), script)
        self.assertEqual(self.shell('source "$prefix/share/residua/jobs/site.sh"; echo "$RESIDUA"'),
                         f"{self.prefix}/bin/residua\n")

    def test_man_page_has_every_flag_and_no_bad_markup(self) -> None:
        done = self.launch(["groff", "-ww", "-man", "-Tascii", "-P-cbou",
                            str(self.prefix / "share/man/man1/residua.1")], 0)
        self.assertEqual(done.stderr, "")
        flags = set(re.findall(r"^\| `(--[\w-]+)", self.shell("residua --settings"), re.MULTILINE))
        self.assertIn("--top", flags)
        self.assertLessEqual(flags, set(re.findall(r"--[\w-]+", done.stdout)))

    def test_bash_completes_commands_flags_and_choices(self) -> None:
        for typed, offered in [("de", "detect"), ("links an", "anomalous"), ("detect g.h5 --expo",
                               "--export-graphml --export-rows"), ("eigs g.h5 --format ''", "csv json text"),
                               ("generate ch", "chung-lu"), ("detect ''", ""), ("detect -o ''", ""),
                               ("no such", "")]:
            with self.subTest(typed):
                self.assertEqual(offered + "\n", self.shell(f"""
                    source "$prefix/share/bash-completion/completions/residua"
                    COMP_WORDS=(residua {typed}) COMP_CWORD=$((${{#COMP_WORDS[@]}} - 1))
                    _residua residua "${{COMP_WORDS[-1]}}"; echo "${{COMPREPLY[@]}}" """))

    def test_help_needs_no_mpi(self) -> None:
        self.assertIn("Example:", self.shell("OMPI_MCA_pml=absent residua detect --help"))

    def test_headers_need_only_the_standard_library_and_mpi(self) -> None:
        included = {name for path in (self.prefix / "include").rglob("*.hpp")
                    for name in re.findall(r"#include <(.*[./].*)>", path.read_text("utf-8"))}
        self.assertEqual(included, {"mpi.h"})

    def test_example_builds_and_leaves_the_other_ranks_alone(self) -> None:
        # A header of the user's own must not be taken for the library's of that name.
        (self.folder / "own/core").mkdir(parents=True)
        self.write("own/core/error.hpp", "#error this is not residua's\n")
        self.shell('cmake -S "$prefix/share/doc/residua/docs/example" -B example '
                   '-DCMAKE_PREFIX_PATH="$prefix" -DCMAKE_CXX_FLAGS="-I$PWD/own"; cmake --build example')
        for ranks in (1, 4):
            self.assertRegex(self.shell(f"{MPIEXEC} -n {ranks} example/find_sets"),
                             r"\Ap = \S+e-\d+: " + " ".join(map(str, range(100, 110))) + r"\n\Z")

    def test_code_in_the_manual_runs(self) -> None:
        code = "".join(step.text for step in steps_of(ROOT / "docs/library.md") if step.language == "cpp")
        include, body = code.split("\n", 1)
        self.write("shown.cpp", f"#include <iostream>\n{include}\nint main() {{ MPI_Init(nullptr, nullptr); "
                                f"MPI_Comm ranks = MPI_COMM_WORLD; {{{body}}} MPI_Finalize(); }}")
        (library,) = self.prefix.rglob("libresidua.so")
        printed = self.shell(f"""residua generate er --plant 12:1 -o edges.csv
            mpicxx -std=c++17 -I "$prefix/include" shown.cpp '{library}' -Wl,-rpath,'{library.parent}'
            {MPIEXEC} -n 1 ./a.out""")
        self.assertIn('"detected": false', printed)
        self.assertIn("One set stands out", self.read("sets.html"))


if __name__ == "__main__":
    unittest.main()

"""Every command in the manual runs as it is written, but for its size, and prints what the manual quotes."""

import gzip
import os
import pathlib
import re
import shlex
import shutil
import sys
import unittest

from manual_files import write_files
from pages import PAGES, Step, steps_of
from program import DATA, MPIEXEC, PROGRAM, ROOT, ProgramTest

# Commands that take minutes, root or Slurm, with the test that reads them from the manual and runs them.
ELSEWHERE = {
    r"source |srun |sbatch |\"\$RESIDUA\"": "tests/cluster/test_slurm.py",
    r"jobs/(?!figure)|sudo |micromamba |cmake (-S|--install|--build (example|fetched))|.*/find_sets":
        "tests/acceptance/installation.py",
}
# These start a test or a measurement, so here it is enough that what they name exists.
CHECKS = (r"(RESIDUA_DATA=\S+ )?(python3? )?(tests/|build/tests/|\.ci/)|"
          r"cmake (-B|--build) |ninja |time mpirun")

# Later flags override earlier ones.
SMALLER = {"study roc --": "--trials 4 --null-samples 4 --scale 8",
           "study scaling --config": "--scale 8 --repeats 1",
           "study scaling --scale": "--scale 8 --repeats 1", "figure-1.sh": "--trials 4",
           "study amortization": "--repeats 2 --fractions 0.5", "--null-samples 199": "--null-samples 19"}
MOST_RANKS = 3
PREPARATION = """residua import edges.csv -o graph.h5; residua detect edges.csv -o result.h5
cp result.h5 first.h5; residua eigs edges.csv -o second.json"""


class Manual(ProgramTest):
    def shell(self, command: str) -> str:
        path = shlex.quote(f"{pathlib.Path(PROGRAM).parent}:{pathlib.Path(MPIEXEC).parent}")
        return self.launch(["bash", "-e", "-o", "pipefail", "-c", f"PATH={path}:$PATH\n{command}"], 0).stdout

    def prepare(self, text: str) -> None:
        write_files(self.folder)
        for name, target in {"jobs": ROOT / "jobs", "configs": ROOT / "configs",
                             "build": pathlib.Path(PROGRAM).parents[1]}.items():
            (self.folder / name).symlink_to(target)
        if re.search(r"graph\.h5|result\.h5", text):
            self.shell(PREPARATION)
        if "bitcoinalpha" in text:
            if DATA is None:
                self.skipTest("RESIDUA_DATA is not set")
            rows = (DATA / "bitcoin_alpha/edges.csv").read_bytes().split(b"\n", 1)[1]
            (self.folder / "soc-sign-bitcoinalpha.csv.gz").write_bytes(gzip.compress(rows))

    def check_names(self, command: str) -> None:
        for script in re.findall(r"(?<![\w/])(?:tests|\.ci)/[\w./-]+", command):
            self.assertTrue((ROOT / script).exists(), command)
        lists = "".join(path.read_text() for top in ("apps", "tests")
                        for path in (ROOT / top).rglob("CMakeLists.txt"))
        for target in re.findall(r"(?:--target|-C build) (\w+)", command):
            self.assertRegex(lists, rf"\b{target}\b")

    def take(self, step: Step, printed: str) -> str:
        """Returns what the latest command printed."""
        if step.language == "text":
            self.assertIn(step.text, printed)
        elif step.language == "python":
            self.launch([sys.executable, "-c", "import h5py\n" + step.text], 0)
        elif step.language == "toml":
            self.run_program("info", "edges.csv", "--config", self.write("shown.toml", step.text))
        elif step.language != "shell" or any(re.match(pattern, step.text) for pattern in ELSEWHERE):
            pass
        elif re.match(CHECKS, step.text):
            self.check_names(step.text)
        else:
            command = re.sub(r"(?<=mpirun -n )\d+", lambda n: str(min(int(n[0]), MOST_RANKS)), step.text)
            smaller = [flags for key, flags in SMALLER.items() if key in command]
            printed = self.shell(" ".join([command, *smaller]))
            if "-o 16.json" in command:
                shutil.copy(self.folder / "16.json", self.folder / "256.json")
        return printed

    def test_commands_run_in_the_order_of_their_page(self) -> None:
        for page in (page for page in PAGES if os.environ.get("RESIDUA_PAGE", page.name) == page.name):
            with self.subTest(page.name):
                self.setUp()
                self.prepare(page.read_text("utf-8"))
                printed = ""
                for step in steps_of(page):
                    printed = self.take(step, printed)

    def test_other_tests_take_their_commands_from_the_manual(self) -> None:
        for test in ELSEWHERE.values():
            self.assertIn("commands_of(", (ROOT / test).read_text("utf-8"))

    def test_links_lead_to_a_file_and_a_heading(self) -> None:
        for page in PAGES:
            for name, anchor in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", page.read_text("utf-8")):
                with self.subTest(f"{page.name}: {name}#{anchor}"):
                    target = page.parent / name if name else page
                    self.assertTrue(target.exists())
                    if anchor:
                        headings = re.findall(r"^#+ (.*)", target.read_text("utf-8").lower(), re.MULTILINE)
                        self.assertIn(anchor, [re.sub(r"[^\w -]", "", line).replace(" ", "-")
                                               for line in headings])

    def test_readme_lists_every_page(self) -> None:
        readme = (ROOT / "README.md").read_text("utf-8")
        self.assertEqual([page.name for page in PAGES[1:] if f"(docs/{page.name})" not in readme], [])


if __name__ == "__main__":
    unittest.main()

#!/usr/bin/python3
"""Follows the manual as an ordinary user of a bare Debian 12, on the committed state of this checkout.

It needs root, debootstrap and unshare. The stages build on one another in FOLDER, and may run singly.
"""

import argparse
import os
import pathlib
import shutil
import subprocess
import sys
import time

sys.path.insert(0, str(pathlib.Path(__file__).resolve().parents[1] / "install"))
from pages import ROOT, commands_of  # noqa: E402

OWN_GRAPH = """(echo From,To,Subject
  for i in $(seq 600); do echo "user$((RANDOM % 300)),user$((RANDOM % 300)),hello"; done
  printf '%s,plot\\n' {Ann,Bo,Cy,Di,Ed,Flo},{Ann,Bo,Cy,Di,Ed,Flo}) > edges.csv"""


def run(*command: object) -> None:
    subprocess.run(list(map(str, command)), check=True)


class System:
    def __init__(self, folder: pathlib.Path, name: str) -> None:
        self.root = folder / name
        if not self.root.exists():
            run("cp", "--archive", folder / "bare", self.root)

    def shell(self, command: str, folder: str = "~", user: str = "visitor") -> None:
        """The mounts are private to the command, and end with it."""
        print(f"{self.root.name} {folder}$ {command}", flush=True)
        start = time.monotonic()
        enter = ('mount -t proc proc "$0/proc" && mount --rbind /sys "$0/sys" && '
                 'mount --rbind /dev "$0/dev" && exec chroot "$0" "$@"')
        run("unshare", "--mount", "sh", "-c", enter, self.root, "su", "--login", user, "-c",
            f"set -e; cd {folder}; {command}")
        print(f"took {time.monotonic() - start:.0f} s", flush=True)

    def follow(self, page: str, wanted: str = "", unwanted: str = "tests/") -> None:
        for command in commands_of(page):
            if wanted in command and not command.startswith(unwanted):
                self.shell(command, "residua")

    def check_installation(self, prefix: str) -> None:
        self.shell(OWN_GRAPH)
        for launcher in ("", "mpirun -n 2"):
            self.shell(f"{launcher} {prefix}/bin/residua detect edges.csv | grep Ann")

    def check_example(self, prefix: str) -> None:
        self.shell(f"rm -rf example; cmake -S {prefix}/share/doc/residua/docs/example -B example "
                   f"-DCMAKE_PREFIX_PATH={prefix}; cmake --build example; "
                   f"ldd example/find_sets | grep libresidua; mpirun -n 2 example/find_sets | grep '100 101'")


def bare(folder: pathlib.Path, mirror: str) -> None:
    run("debootstrap", "--variant=minbase", "--include=sudo,git", "bookworm", folder / "bare",
        *filter(None, [mirror]))
    System(folder, "bare").shell("useradd --create-home --shell /bin/bash visitor; "
                                 "echo 'visitor ALL=(ALL) NOPASSWD: ALL' > /etc/sudoers.d/visitor",
                                 user="root")


def quickstart(folder: pathlib.Path) -> None:
    builder = System(folder, "builder")
    run("git", "clone", "--quiet", "--bare", "--no-local", ROOT, builder.root / "home/visitor/origin.git")
    builder.shell('sudo chown -R visitor origin.git; git clone "file://$PWD/origin.git" residua')
    builder.shell(OWN_GRAPH, "residua")
    builder.follow("README.md")


def install(folder: pathlib.Path) -> None:
    builder = System(folder, "builder")
    builder.follow("docs/installing.md")
    (made,) = (builder.root / "home/visitor/residua/build").glob("residua_*.deb")
    shutil.copy(made, folder / "residua.deb")
    builder.shell("sudo apt-get remove --yes residua; rm -rf build", "residua")
    builder.follow("docs/library.md", "example", unwanted="cmake -S docs/example -B fetched")
    builder.shell("mv residua elsewhere")
    builder.check_installation("$HOME/.local")
    builder.check_example("$HOME/.local")
    builder.shell("mv elsewhere residua")


def package(folder: pathlib.Path) -> None:
    """On a system that has never had a compiler or the build's packages."""
    user = System(folder, "user")
    shutil.copy(folder / "residua.deb", user.root / "tmp")
    install = "sudo DEBIAN_FRONTEND=noninteractive apt-get install --yes --no-install-recommends"
    user.shell(f"sudo apt-get update; {install} /tmp/residua.deb")
    user.check_installation("/usr")
    user.shell(f"{install} cmake make g++ $(dpkg-deb --field /tmp/residua.deb Recommends)")
    user.check_example("/usr")


def fetch(folder: pathlib.Path) -> None:
    System(folder, "builder").follow("docs/library.md", "fetched")


def site(folder: pathlib.Path) -> None:
    """On this system, which stands for a cluster: it needs micromamba, and the build's packages."""
    run("git", "clone", "--quiet", ROOT, folder / "site/residua")
    for command in commands_of("docs/building.md"):
        if not command.startswith("tests/"):
            subprocess.run(["bash", "-ec", command], cwd=folder / "site/residua", check=True,
                           env={**os.environ, "HOME": str(folder / "site")})


def main() -> None:
    stages = {stage.__name__: stage for stage in (quickstart, install, package, fetch, site)}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=pathlib.Path)
    parser.add_argument("--stages", nargs="*", choices=list(stages), default=list(stages))
    parser.add_argument("--mirror", default="", help="of Debian; by default debootstrap's")
    options = parser.parse_args()
    folder = options.folder.resolve()
    if not (folder / "bare").exists():
        bare(folder, options.mirror)
    for name in options.stages:
        stages[name](folder)
        print(f"The stage {name} has passed.")


if __name__ == "__main__":
    main()

"""The commands that the manual shows, and the output that it quotes."""

import pathlib
import re
from typing import NamedTuple

ROOT = pathlib.Path(__file__).resolve().parents[2]
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]


class Step(NamedTuple):
    # "shell" for one command, or else that of a fenced block; "text" quotes the last command's output.
    language: str
    text: str


def steps_of(page: pathlib.Path) -> list[Step]:
    """Indented blocks are commands. Anything else, such as a formula or a message, is in a fenced block."""
    steps = []
    pattern = r"^```(\w*)\n((?s:.*?))^```$|(?<=\n\n)((?: {4,}\S.*\n)+)"
    for language, fenced, indented in re.findall(pattern, page.read_text("utf-8"), re.MULTILINE):
        if fenced:
            steps.append(Step(language, fenced))
        for line in re.sub(r"\\\n *", "", indented).splitlines():
            steps.append(Step("shell", re.sub(r" {2,}#.*", "", line).strip()))
    return steps


def commands_of(page: str) -> list[str]:
    return [step.text for step in steps_of(ROOT / page) if step.language == "shell"]

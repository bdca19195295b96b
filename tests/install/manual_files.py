"""Small versions of the files that the manual takes its reader to have."""

import pathlib
import random
from typing import Iterable

NAMES = ["Alice", "Bob", *(f"person{number}" for number in range(198))]
FIRST_MONDAY = 1704067200
WEEK = 7 * 86400


def table(header: str, rows: Iterable[Iterable[object]]) -> str:
    return header + "\n" + "".join(",".join(map(str, row)) + "\n" for row in rows)


def write_files(folder: pathlib.Path) -> None:
    draw = random.Random(1)
    papers = [(paper, draw.sample(NAMES[start:start + 40], 3), draw.randrange(2016, 2025))
              for paper in range(400) for start in [draw.randrange(5) * 40]]
    papers.append((400, NAMES[:10], 2021))
    edges = [(first, second, year, paper) for paper, authors, year in papers
             for place, first in enumerate(authors) for second in authors[:place]]
    messages = [(*draw.sample(NAMES, 2), FIRST_MONDAY + step * WEEK // 20) for step in range(41 * 20)]
    people = [(name, "north" if place < 100 else "south", draw.randrange(20, 70),
               draw.choice(["staff", "lead"])) for place, name in enumerate(NAMES)]
    files = {
        "people.csv": table("id,office,age,role", people),
        "pairs.csv": table("source,target", [draw.sample(NAMES, 2) for _ in range(5)]),
        "messages.csv": table("source,target,sent", messages[:200]),
        "week-01-to-40.csv": table("source,target,sent", messages[:800]),
        "week-41.csv": table("source,target,sent", messages[800:]),
    }
    for name in "edges later first second january february monday tuesday".split():
        files[f"{name}.csv"] = table("source,target,year,paper", edges)
    for name, content in files.items():
        (folder / name).write_text(content)

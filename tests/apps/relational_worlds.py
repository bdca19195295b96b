"""Made-up databases and graphs with known rules, for the relational models' tests and targets."""

import itertools
import math
import pathlib
import random
from typing import Any, Iterable

Pair = tuple[str, str]

CITATION_TABLES = ["--table", "authors.csv", "--table", "venues.csv", "--table", "words.csv"]
SHARED_AUTHOR = "authors of the source among the authors of the target"
HAS_LEARNING = 'words of the target that are "learning"'


def write_table(path: pathlib.Path, header: str, rows: Iterable[Iterable[Any]]) -> None:
    path.write_text("\n".join([header, *(",".join(map(str, row)) for row in rows)]) + "\n")


def write_citations(folder: pathlib.Path, seed: int, planted: bool, size: int = 500) -> set[Pair]:
    """Documents cite at random. If `planted`, they prefer those that share an author or say "learning".

    Returns the pairs that share an author.
    """
    draw = random.Random(seed)
    documents = [f"d{number}" for number in range(size)]
    vocabulary = ["learning", *(f"w{number}" for number in range(59))]
    authors = {each: set(draw.sample(range(size // 2), 2)) for each in documents}
    words = {each: draw.sample(vocabulary, 8) for each in documents}
    write_table(folder / "authors.csv", "document,author",
                ((each, f"a{author}") for each in documents for author in sorted(authors[each])))
    write_table(folder / "venues.csv", "document,venue",
                ((each, f"v{draw.randrange(10)}") for each in documents))
    write_table(folder / "words.csv", "document,word,count",
                ((each, word, draw.randint(1, 5)) for each in documents for word in words[each]))
    pairs = [(a, b) for a in documents for b in documents if a != b]
    shared = {(a, b) for a, b in pairs if authors[a] & authors[b]}

    def chance(pair: Pair) -> float:
        rule = 3 * (pair in shared) + 1.5 * ("learning" in words[pair[1]]) if planted else 0.5
        return 1 / (1 + size / 3 * math.exp(-rule))

    write_table(folder / "cites.csv", "source,target",
                (pair for pair in pairs if draw.random() < chance(pair)))
    return shared


def finds_rule(features: list[str]) -> bool:
    """Whether both parts of the planted rule are among the features, as they stand."""
    found = {feature.removeprefix("number of ").removeprefix("whether there are ") for feature in features}
    return {SHARED_AUTHOR, HAS_LEARNING} <= found


def circles(seed: int, size: int = 400) -> tuple[list[Pair], dict[str, int]]:
    """A transitive graph: circles of 8 to 16 friends, 85% of whose pairs link, and a few links by chance."""
    draw = random.Random(seed)
    members = (number for number in itertools.count() for _ in range(draw.randint(8, 16)))
    circle = {f"p{person}": number for person, number in zip(range(size), members)}
    return [(a, b) for a, b in itertools.combinations(circle, 2)
            if draw.random() < (0.85 if circle[a] == circle[b] else 0.001)], circle


def write_circles(folder: pathlib.Path, seed: int) -> list[bool]:
    """A graph to learn from, a quarter of another's links, and its other pairs. Returns which link."""
    write_table(folder / "learn.csv", "source,target", circles(2 * seed)[0])
    links, circle = circles(2 * seed + 1)
    revealed = set(random.Random(seed).sample(links, len(links) // 4))
    write_table(folder / "revealed.csv", "source,target", sorted(revealed))
    seen = {end for link in revealed for end in link}
    pairs = [pair for pair in itertools.combinations(circle, 2)
             if pair not in revealed and seen.issuperset(pair)]
    write_table(folder / "pairs.csv", "source,target", pairs)
    linked = set(links)
    return [pair in linked for pair in pairs]


def average_precision(scores: list[float], truth: list[bool]) -> float:
    """Pairs that tie count as one step."""
    total = seen = hits = 0.0
    for _, tied in itertools.groupby(sorted(zip(scores, truth), reverse=True), key=lambda each: each[0]):
        outcomes = [linked for _, linked in tied]
        seen += len(outcomes)
        hits += sum(outcomes)
        total += sum(outcomes) * hits / seen
    return total / hits


def log_loss(scores: list[float], truth: list[bool]) -> float:
    return -sum(math.log(score if linked else 1 - score) for score, linked in zip(scores, truth))

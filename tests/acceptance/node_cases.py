"""Attributed graphs of many kinds, none with labelled anomalies, and anomalies to inject into them."""

import collections
import csv
import gzip
import os
import pathlib
import re
from typing import Any, Callable, NamedTuple

import numpy as np
import scipy.sparse
import scipy.sparse.linalg

DATA = pathlib.Path(os.environ.get("RESIDUA_DATA", ".")).resolve()
Array = Any
Random = np.random.Generator


class Case(NamedTuple):
    edges: Array  # Pairs of rows of `features`.
    features: Array
    categories: int = 0  # How many of the first columns hold codes.


def rows_of(path: str) -> list[list[str]]:
    opener: Any = gzip.open if path.endswith(".gz") else open
    with opener(DATA / path, "rt", encoding="utf-8") as file:
        return list(csv.reader(file))[1:] if ".csv" in path else [line.split() for line in file]


def numbered(pairs: Any) -> tuple[Array, Array]:
    """The names that occur, and the pairs as places among them."""
    names, places = np.unique(np.array(pairs), return_inverse=True)
    return names, places.reshape(-1, 2)


def adjacency(edges: Array, size: int) -> Array:
    edges = edges[edges[:, 0] != edges[:, 1]]
    matrix = scipy.sparse.csr_matrix((np.ones(len(edges)), edges.T), (size, size))
    return ((matrix + matrix.T) > 0).astype(float)


def smooth_columns(edges: Array, width: int, random: Random) -> Array:
    """Noise spread along the edges, as z-scores."""
    matrix = adjacency(edges, edges.max() + 1)
    degrees = matrix @ np.ones((matrix.shape[0], 1))
    values = random.normal(size=(len(degrees), width))
    for _ in range(6):
        values = (values + matrix @ values) / (1 + degrees)
    return (values - values.mean(0)) / values.std(0)


def word_counts(texts: list[str], words: int) -> Array:
    bags = [collections.Counter(re.findall("[a-z]{4,}", text.lower())) for text in texts]
    common = collections.Counter(word for bag in bags for word in bag).most_common(words)
    return np.array([[bag.get(word, 0) for word, _ in common] for bag in bags], float)


def authors(random: Random) -> Case:
    """Co-authors up to 2006, and whether their titles have each of 800 words."""
    titles = {paper: title for paper, _, title in rows_of("dblp_vis/papers.csv.gz")}
    texts: dict[str, str] = collections.defaultdict(str)
    for paper, author, year in rows_of("dblp_vis/paper_author.csv.gz"):
        texts[author] += " " + titles[paper] if int(year) <= 2006 else ""
    names, edges = numbered([row[:2] for row in rows_of("dblp_vis/edges.csv.gz") if int(row[2]) <= 2006])
    return Case(edges, np.sign(word_counts([texts[name] for name in names], 800)))


def papers(random: Random) -> Case:
    """Papers up to 2012, each joined to its authors' previous ones, with the tf-idf of 500 title words."""
    titles = {paper: title for paper, _, title in rows_of("dblp_vis/papers.csv.gz")}
    latest: dict[str, str] = {}
    pairs = []
    for paper, author, year in sorted(rows_of("dblp_vis/paper_author.csv.gz"), key=lambda row: row[2]):
        if author in latest and int(year) <= 2012:
            pairs.append((latest[author], paper))
        latest[author] = paper
    names, edges = numbered(pairs)
    counts = word_counts([titles[name] for name in names], 500)
    weights = counts * np.log(len(counts) / np.sign(counts).sum(0))
    return Case(edges, weights / np.maximum(np.linalg.norm(weights, axis=1, keepdims=True), 1e-9))


def readers(random: Random) -> Case:
    """Readers and articles, joined by a tenth of their links and embedded in 64 dimensions by the rest."""
    names, links = numbered(rows_of("citeulike_bipartite/edges.tsv.gz"))
    shown = random.random(len(links)) < 0.1
    _, vectors = scipy.sparse.linalg.eigsh(adjacency(links[~shown], len(names)), 64, which="LA", tol=1e-2,
                                           v0=np.ones(len(names)))
    kept, edges = numbered(links[shown & (links[:, 0] % 3 == 0)])
    return Case(edges, vectors[kept])


def traders(random: Random) -> Case:
    """Who rated whom, with counts, means and times of the ratings; missing where there are none."""
    table = np.array(rows_of("bitcoin_alpha/edges.csv"), float)
    names, edges = numbered(table[:, :2])
    columns = []
    for end in edges.T:
        counts = np.bincount(end, minlength=len(names))
        columns += [counts, np.bincount(end, table[:, 2] < 0, len(names)),
                    np.bincount(end, table[:, 2] > 4, len(names))]
        columns += [np.bincount(end, values, len(names)) / np.where(counts > 0, counts, np.nan)
                    for values in table.T[2:]]
    return Case(edges, np.column_stack(columns))


def students(random: Random) -> Case:
    """Who wrote to whom, with the messages of each in 12 periods and 8 parts of the day."""
    table = np.array(rows_of("CollegeMsg/edges.csv.gz"), int)
    names, edges = numbered(table[:, :2])
    counts = np.zeros((len(names), 20))
    for end in edges.T:
        np.add.at(counts, (end, np.arange(len(table)) * 12 // len(table)), 1)
        np.add.at(counts, (end, 12 + table[:, 2] // 10800 % 8), 1)
    return Case(edges, counts)


def staff(random: Random) -> Case:
    """E-mail, with each person's department, three numbers that follow it and three that do not."""
    department = np.array(rows_of("email-Eu-core/labels.csv"), int)[:, 1]
    numbers = random.normal(size=(len(department), 6))
    numbers[:, :3] += 1.5 * random.normal(size=(department.max() + 1, 3))[department]
    return Case(np.array(rows_of("email-Eu-core/edges.tsv"), int), np.column_stack([department, numbers]), 1)


def records(edges: Array, random: Random) -> Case:
    """28 correlated amounts, counts, ratios and ratings, of which a third follow the edges."""
    size = edges.max() + 1
    causes = np.column_stack([smooth_columns(edges, 3, random), random.normal(size=(size, 6))])
    values = causes[:, np.arange(28) % 9] + 0.5 * random.normal(size=(size, 28))
    return Case(edges, np.column_stack([np.exp(1.5 * values[:, :7]), random.poisson(np.exp(values[:, 7:14])),
                                        1 / (1 + np.exp(-2 * values[:, 14:21])),
                                        np.clip(np.round(4 + values[:, 21:]), 1, 5)]))


def physicists(random: Random) -> Case:
    return records(numbered(rows_of("ca-GrQc/edges.tsv"))[1], random)


def blogs(random: Random) -> Case:
    """Links between blogs, with 300 words that are common and depend a little on the blog's leaning."""
    names, edges = numbered(rows_of("polblogs/edges.tsv"))
    leaning = np.array([int(row[1]) for row in rows_of("polblogs/labels.csv")])[names.astype(int)]
    rates = np.exp(random.normal(-1.5, 1, 300) + 0.3 * random.normal(size=(2, 300))[leaning])
    return Case(edges, np.sign(random.poisson(rates * random.lognormal(0, 0.7, (len(names), 1)))) * 1.0)


def communities(size: int, groups: int, degree: int, random: Random) -> Array:
    """Nine edges in ten stay within a group, which is a vertex's number modulo `groups`."""
    source = np.repeat(np.arange(size), degree // 2)
    target = random.integers(size, size=len(source))
    inner = (target - target % groups + source % groups) % size
    return np.column_stack([source, np.where(random.random(len(source)) < 0.9, inner, target)])


def tiny(random: Random) -> Case:
    return records(communities(120, 8, 6, random), random)


def clusters(random: Random) -> Case:
    centres = random.normal(size=(10, 32)) * 0.7
    edges = communities(2000, 10, 10, random)
    return Case(edges, centres[np.arange(2000) % 10] + random.normal(size=(2000, 32)))


def unrelated(random: Random) -> Case:
    """Correlated features that have nothing to do with the edges."""
    values = random.normal(size=(1000, 16)) @ random.normal(size=(16, 64)) + random.normal(size=(1000, 64))
    return Case(communities(1000, 2, 6, random), values)


CASES: dict[str, Callable[[Random], Case]] = {
    make.__name__: make for make in (authors, papers, readers, traders, students, staff, physicists, blogs,
                                     tiny, clusters, unrelated)}

KINDS = ["far", "swap", "part", "extreme", "spike", "shuffle", "ring", "clique", "spam"]


def inject(case: Case, random: Random) -> tuple[Case, Array]:
    """Makes about 0.7% of the vertices anomalies of each kind, and gives each vertex's kind or "".

    far: the features of the farthest of 50 vertices. swap: those of any vertex. part: half of them.
    extreme: a tenth of them near their greatest value or beyond. spike: one of them well beyond it.
    shuffle: each from another vertex. ring: half-joined groups with the same extreme features.
    clique: joined groups. spam: 20 random edges.
    """
    size, width = case.features.shape
    count = max(1, round(0.007 * size))
    group = 6 if size < 500 else 12
    clean = np.nan_to_num(case.features)
    features, edges, kinds = case.features.copy(), [case.edges], np.full(size, "", object)
    waiting = iter(random.permutation(size))
    for kind in KINDS:
        members = group if kind in ("ring", "clique") else 1
        for _ in range(max(1, round(count / members))):
            chosen = np.array([next(waiting) for _ in range(members)])
            kinds[chosen] = kind
            first, others, columns = chosen[0], random.integers(size, size=50), random.permutation(width)
            if kind == "far":
                distances = np.linalg.norm(clean[others] - clean[first], axis=1)
                features[first] = case.features[others[distances.argmax()]]
            elif kind in ("swap", "part"):
                columns = columns[:width if kind == "swap" else width // 2]
                features[first, columns] = case.features[others[0], columns]
            elif kind == "shuffle":
                features[first] = case.features[random.integers(size, size=width), np.arange(width)]
            elif kind == "spike":
                column = random.integers(case.categories, width)
                values = clean[:, column]
                excess = 2 * values.std() if len(np.unique(values)) > 2 else 0
                features[first, column] = values.max() + excess
            elif kind == "spam":
                edges.append(np.column_stack([np.full(20, first), others[:20]]))
            else:
                shifted = 0 if kind == "clique" else max(1, min(width // 10, 15))
                for column in columns[columns >= case.categories][:shifted]:
                    values = np.unique(clean[:, column])
                    high = np.quantile(values, random.uniform(0.95, 1, members), method="higher")
                    features[chosen, column] = high + (clean[:, column].std() if len(values) > 10 else 0)
                pairs = chosen[np.column_stack(np.triu_indices(members, 1))]
                edges.append(pairs[random.random(len(pairs)) < (1 if kind == "clique" else 0.5)])
    return Case(np.vstack(edges), features, case.categories), kinds

"""What is timed. The methods are those that the program offers, so a new one joins by itself."""

import subprocess
from typing import NamedTuple


class Case(NamedTuple):
    command: str
    method: str  # With the command, it tells library.cpp what to call.
    arguments: str  # Fields in braces come from the input's facts.

    @property
    def name(self) -> str:
        return f"{self.command} {self.method}".strip()


# These solve on the whole graph for each vertex, so they score sixteen pairs and the others every link.
GLOBAL_SCORES = ("-time", "pagerank", "simrank", "-current")
VARIANTS = {"weighted": "--weight weight", "directed": "--directed", "time": "--time time"}
MODELS = {"block": "--category category", "glm": "--category category --covariates x0,x1,x2,x3"}


def offered(program: str, *words: str) -> list[str]:
    return subprocess.run([program, "--complete", *words, ""], check=True, capture_output=True,
                          encoding="utf-8").stdout.split()


def all_cases(program: str) -> list[Case]:
    def choices(command: str, flag: str) -> list[str]:
        return offered(program, *command.split(), flag)

    def each(command: str, flag: str, arguments: str) -> list[Case]:
        return [Case(command, name, f"{arguments} {flag} {name}") for name in choices(command, flag)]

    def link_score(name: str) -> Case:
        few = name.endswith(GLOBAL_SCORES)
        more = " --pairs pairs.csv" * few + " --time time" * (name == "recency")
        return Case("links score", name + " pairs" * few, f"graph.h5 --method {name}{more}")

    cases = [
        Case("detect", "", "graph.h5"),
        *(Case("detect", name, f"graph.h5 {flags}") for name, flags in VARIANTS.items()),
        *(Case("detect", name, f"graph.h5 --model {name} {MODELS.get(name, '')}")
          for name in choices("detect", "--model") if name not in ("auto", "degree")),
        *(case for case in each("detect", "--statistic", "graph.h5 --null-samples 19")
          if case.method != "evidence"),
        Case("eigs", "", "graph.h5"),
        *(Case("eigs", name, f"graph.h5 {flags}") for name, flags in VARIANTS.items()),
        Case("links anomalous", "", "graph.h5"),
        Case("links predict", "", "graph.h5"),
        Case("links predict", "per-vertex", "graph.h5 --per-vertex --top 5"),
        *map(link_score, choices("links score", "--method")),
        *each("links learn", "--classifier", "graph.h5 -o out.model"),
        Case("links learn", "table", "graph.h5 -o out.model --table words.csv --vertex-columns vertex"),
        Case("links learn", "markov", "graph.h5 -o out.model --markov triad --candidates 4"),
        *each("links complete", "--method", "edges.csv --group paper --member {vertex}"),
        *each("nodes", "--detector", "graph.h5 --top 20"),
        *(case for case in each("nodes", "--reproduce", "graph.h5 --top 20") if case.method != "none"),
        Case("info", "", "edges.csv"),
        Case("import", "", "edges.csv -o out.h5"),
        *(Case("generate", name, name + " --scale {scale} --degree {degree} -o out.h5")
          for name in offered(program, "generate")),
        *each("corrupt", "--mechanism", "graph.h5 -o out.h5"),
        *each("fuse", "--method", "graph.h5 seen.h5 -o out.h5"),
        *each("partition", "--method", "graph.h5 --parts 16"),
        Case("plan", "", "graph.h5"),
        Case("report", "", "result.h5 -o out.html"),
        Case("study nodes", "",
             "--scale {scale} --detector ocsvm --seeds 1 --separations none --crossings none"),
        Case("study roc", "", "graph.h5 --plant 12:0.85 --trials 4"),
        Case("study amortization", "", "graph.h5 --methods fast-hypergraph --parts 16 --fractions 0.5"),
        Case("study scaling", "", "graph.h5 --kinds strong --repeats 1"),
        Case("study links", "", "graph.h5 --max-pairs 100000"),
    ]
    commands = [f"{first} {second}".strip() for first in offered(program) if not first.startswith("-")
                for second in (offered(program, first) if first in ("links", "study") else [""])]
    missing = set(commands) - {case.command for case in cases}
    if missing:
        raise SystemExit(f"cases.py has no case for: {', '.join(sorted(missing))}")
    return cases

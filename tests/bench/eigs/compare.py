"""Times `residua eigs` beside its peers, on the same graphs at the same tolerance, as a Markdown table."""

import argparse
import itertools
import os
import pathlib
import statistics
import sys
import tempfile
from typing import Optional

from graphs import FAMILIES, Graph, real_graphs
from solvers import PEERS, SERIAL_PEERS, Problem, Result, run_peer, run_residua

# Solvers judge their residuals by estimates, and in their own precision.
RESIDUAL_ALLOWANCE = 1.05


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__, epilog="The defaults take about a day on 2 cores.")
    parser.add_argument("--quick", action="store_true", help="2^16 vertices, degree 8, k = 10, one rank")
    parser.add_argument("--families", nargs="*", default=list(FAMILIES), choices=FAMILIES)
    parser.add_argument("--scales", nargs="*", type=int, default=[16, 18, 20, 23])
    parser.add_argument("--degrees", nargs="*", type=int, default=[8, 32])
    parser.add_argument("--real", nargs="*", default=real_graphs(), help="graphs in $RESIDUA_DATA")
    parser.add_argument("-k", nargs="+", type=int, default=[1, 10, 32])
    parser.add_argument("--tol", nargs="+", type=float, default=[1e-4, 1e-10])
    parser.add_argument("--ranks", nargs="+", type=int, default=[1, 2])
    parser.add_argument("--peers", nargs="*", default=list(PEERS), choices=PEERS)
    parser.add_argument("--tries", type=int, default=3, choices=[1, 2, 3],
                        help="SLEPc's basis sizes and residua's runs, of which the best counts")
    parser.add_argument("--patience", type=float, default=3,
                        help="stop a peer at this multiple of the fastest peer's time, plus its reading")
    parser.add_argument("--scaled", action="store_true", help="the operator of `detect` (SLEPc only)")
    parser.add_argument("--seed", type=int, default=2027)
    if parser.parse_args().quick:
        parser.set_defaults(scales=[16], degrees=[8], k=[10], tol=[1e-4], ranks=[1])
    if parser.parse_args().scaled:
        parser.set_defaults(peers=["slepc"])
    return parser.parse_args()


def is_right(result: Result, problem: Problem, best_last_value: float) -> bool:
    """A solver that missed an eigenvalue has a smaller last one than another solver."""
    return (result.residual <= RESIDUAL_ALLOWANCE * problem.tolerance
            and best_last_value - result.last_value <= 2 * problem.tolerance * abs(best_last_value))


def compare(name: str, graph: Graph, problem: Problem, options: argparse.Namespace,
            serial: dict[str, Optional[Result]]) -> Optional[float]:
    """Prints a row, and returns the fastest peer's time over ours. `serial` keeps the results on one rank."""
    ours = run_residua(graph, problem, options.tries)
    peers: dict[str, Optional[Result]] = {}
    for peer in options.peers:
        if peer in SERIAL_PEERS and problem.ranks > 1:
            peers[peer] = serial.get(peer)
            continue
        times = [result.seconds for result in peers.values() if result]
        limit = options.patience * min(times) + 2 + graph.half.nnz / 1e7 if times else None
        serial[peer] = peers[peer] = run_peer(peer, graph, problem, limit)
    finished = [result for result in peers.values() if result]
    best_last_value = max(result.last_value for result in [ours, *finished])

    def cell(result: Optional[Result]) -> str:
        if result is None:
            return "stopped"
        return f"{result.seconds:.3g}" + ("" if is_right(result, problem, best_last_value) else " (wrong)")

    if not is_right(ours, problem, best_last_value):
        sys.exit(f"{name}: residua is wrong: {ours}, against {finished}")
    ratio = min(result.seconds for result in finished) / ours.seconds if finished else None
    notes = "; ".join(result.note for result in [ours, *finished] if result.note)
    cells = [name, problem.count, f"{problem.tolerance:g}", problem.ranks, cell(ours),
             *map(cell, peers.values()), f"{ratio:.2f}" if ratio else "", notes]
    print("|", " | ".join(map(str, cells)), "|", flush=True)
    return ratio


def main() -> None:
    options = parse_arguments()
    os.environ["BASIS_SIZES"] = str(options.tries)
    sizes = itertools.product(options.scales, options.degrees)
    names = [f"{family}:{scale}:{degree}" for scale, degree in sizes for family in options.families]
    header = ["graph", "k", "tol", "ranks", "residua", *options.peers, "ratio", "notes"]
    print("|", " | ".join(header), "|\n" + "|---" * len(header) + "|")
    ratios: dict[Problem, list[float]] = {}
    for name in [*options.real, *names]:
        with tempfile.TemporaryDirectory() as folder:
            graph = Graph(name, pathlib.Path(folder), options.seed)
            for count, tolerance in itertools.product(options.k, options.tol):
                serial: dict[str, Optional[Result]] = {}
                for ranks in sorted(options.ranks):
                    problem = Problem(count, tolerance, ranks, options.scaled)
                    ratio = compare(name, graph, problem, options, serial)
                    ratios.setdefault(problem, []).extend([ratio] if ratio else [])
    for problem, values in ratios.items():
        if values:
            print(f"\nk = {problem.count}, tol {problem.tolerance:g}, {problem.ranks} rank(s): "
                  f"geometric mean {statistics.geometric_mean(values):.2f}, least {min(values):.2f}", end="")
    print()


if __name__ == "__main__":
    main()

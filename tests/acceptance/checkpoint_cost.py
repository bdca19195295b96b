"""Measures what checkpoints cost a run that is never interrupted: checkpoint_cost.py [SCALE]."""

import pathlib
import sys
import tempfile

sys.path.insert(0, str(pathlib.Path(__file__).resolve().parents[1] / "sizing"))
from measurement import generate, run  # noqa: E402

JOBS = (["detect"], ["eigs"], ["eigs", "--checkpoint-every", "1s"])


def main() -> None:
    with tempfile.TemporaryDirectory() as name:
        folder = pathlib.Path(name)
        graph = generate(folder / "graph.h5", int(sys.argv[1]) if len(sys.argv) > 1 else 20)
        for index, job in enumerate(JOBS):
            saved = folder / str(index)
            seconds = run(*job, graph, "--checkpoint", saved)["seconds"]
            size = sum(piece.stat().st_size for piece in saved.iterdir())
            print(f"{' '.join(job)}: {seconds['checkpoint']:.2f} of {seconds['total']:.1f} s,",
                  f"{size / 1e6:.0f} MB", flush=True)


if __name__ == "__main__":
    main()

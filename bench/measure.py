"""What the benchmarks share: the program, the data, a clock, and the peer's interpreter."""

import argparse
import os
import shutil
import statistics
import subprocess
import tempfile
import time
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path

ROOT = Path(__file__).resolve().parents[1]
PROGRAM = Path(os.environ.get("BIBWEAVE", ROOT / "build/bibweave")).resolve()
DATA = Path(os.environ.get("BIBWEAVE_TEST_DATA", ROOT.parent / "shared/data")).resolve()


def require_success(
    command: Sequence[str | Path], result: subprocess.CompletedProcess[bytes]
) -> None:
    if result.returncode:
        message = result.stderr[-4000:].decode(errors="replace")
        raise SystemExit(f"{' '.join(map(str, command))}: status {result.returncode}\n{message}")


def seconds(command: Sequence[str | Path]) -> float:
    """The wall time of a command that must succeed. Its warnings are not shown."""
    start = time.perf_counter()
    result = subprocess.run(command, stdout=subprocess.DEVNULL, stderr=subprocess.PIPE)
    elapsed = time.perf_counter() - start
    require_success(command, result)
    return elapsed


@dataclass(frozen=True)
class Cost:
    wall: float
    cpu: float
    megabytes: float


def cost(command: Sequence[str | Path], output: Path, runs: int = 1) -> Cost:
    """The fastest of some runs of a command that must succeed, with its stdout left in `output`.

    GNU time takes the peak memory, because a child of Python starts out with Python's own.
    """
    costs = []
    for _ in range(runs):
        with tempfile.NamedTemporaryFile("r") as usage, output.open("wb") as stdout:
            timed = ["time", "--format=%U %S %M", f"--output={usage.name}", *map(str, command)]
            start = time.perf_counter()
            result = subprocess.run(timed, stdout=stdout, stderr=subprocess.PIPE)
            wall = time.perf_counter() - start
            require_success(command, result)
            user, system, kibibytes = map(float, usage.read().split())
        costs.append(Cost(wall, user + system, kibibytes * 1024 / 1e6))
    return min(costs, key=lambda one: one.wall)


def in_turns(jobs: Sequence[Callable[[], Cost]], rounds: int) -> list[list[Cost]]:
    """Each job's costs. They take turns, so that a machine whose speed drifts treats all alike."""
    return [list(costs) for costs in zip(*([job() for job in jobs] for _ in range(rounds)))]


def middle(costs: Sequence[Cost]) -> Cost:
    return sorted(costs, key=lambda one: one.wall)[len(costs) // 2]


def times_as_fast(ours: Sequence[Cost], theirs: Sequence[Cost]) -> float:
    """The median of the rounds' ratios."""
    return statistics.median(b.wall / a.wall for a, b in zip(ours, theirs))


def disk_bytes(folder: Path) -> int:
    return sum(path.stat().st_size for path in folder.rglob("*") if path.is_file())


def add_peer_option(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--peer-python",
        type=Path,
        default=os.environ.get("BIBWEAVE_PEER_PYTHON"),
        help="a Python with pyoxigraph (or BIBWEAVE_PEER_PYTHON); by default micromamba makes one",
    )


def peer_python(options: argparse.Namespace) -> Path:
    if options.peer_python:
        return Path(options.peer_python)
    prefix = ROOT / "build-peer"
    if not (prefix / "bin/python").exists():
        if not shutil.which("micromamba"):
            raise SystemExit("install micromamba, or name a Python with pyoxigraph in --peer-python")
        create = ["micromamba", "create", "--yes", "--quiet", "--prefix", str(prefix)]
        subprocess.run([*create, "--override-channels", "-c", "conda-forge", "pyoxigraph"], check=True)
    return prefix / "bin/python"

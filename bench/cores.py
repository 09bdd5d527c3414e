#!/usr/bin/env python3
"""Measures what a second core gives `convert`, and from the serial share what 16 would give.

The serial share is the CPU time of the first thread, when 15 others take the work that can be
shared, as a part of the CPU time with `--jobs 1`. No number of cores does the job faster than that
thread does its part.
"""

import argparse
import filecmp
import os
import statistics
import subprocess
import tempfile
from functools import partial
from pathlib import Path

from crossref_copies import write_copies
from measure import DATA, PROGRAM, cost, in_turns, times_as_fast
from store import read_entries

TARGET = 1.7
MANY = 16


def first_thread_seconds(command: list[str | Path], output: Path) -> float:
    with output.open("wb") as stdout:
        process = subprocess.Popen(command, stdout=stdout, stderr=subprocess.DEVNULL)
    os.waitid(os.P_PID, process.pid, os.WEXITED | os.WNOWAIT)
    nanoseconds = int(Path(f"/proc/{process.pid}/schedstat").read_text().split()[0])
    if process.wait():
        raise SystemExit(f"{' '.join(map(str, command))}: status {process.returncode}")
    return nanoseconds / 1e9


def measure(job: str, source: Path, syntax: str, runs: int, target: float) -> bool:
    def command(jobs: int) -> list[str | Path]:
        return [PROGRAM, "convert", source, "-t", syntax, "--jobs", str(jobs)]

    outputs = {jobs: source.with_name(f"out-{jobs}") for jobs in (1, 2, MANY)}
    one, two = in_turns([partial(cost, command(jobs), outputs[jobs]) for jobs in (1, 2)], runs)
    ratio = times_as_fast(two, one)
    share = statistics.median(
        first_thread_seconds(command(MANY), outputs[MANY])
        / first_thread_seconds(command(1), outputs[1])
        for _ in range(runs)
    )
    same = all(filecmp.cmp(outputs[1], outputs[jobs], shallow=False) for jobs in (2, MANY))
    print(
        f"- {job}: two cores are {ratio:.2f}x as fast as one"
        f"{f' (target {target}x)' if target else ''}{'' if ratio >= target else '  **MISSED**'}; "
        f"the serial share is {share:.2f}, so {MANY} cores would give "
        f"{1 / (share + (1 - share) / MANY):.1f}x to {1 / share:.1f}x; "
        f"the bytes of 1, 2 and {MANY} threads {'are the same' if same else '**DIFFER**'}",
        flush=True,
    )
    return same and ratio >= target


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--entries", type=int, default=20_000)
    parser.add_argument("--runs", type=int, default=9, help="rounds, whose median counts")
    options = parser.parse_args()
    if len(os.sched_getaffinity(0)) < 2:
        raise SystemExit("this needs two cores")
    with tempfile.TemporaryDirectory() as scratch:
        bib, lines, listing = (Path(scratch, name) for name in ("a.bib", "a.jsonl", "a.json"))
        entries = read_entries(DATA / "dblp-bibtex/corpus.bib.gz")
        bib.write_bytes(b"".join(entries[: options.entries]))
        write_copies(DATA / "crossref", 4, lines, listing)
        met = [
            measure("BibTeX to Turtle", bib, "turtle", options.runs, TARGET),
            measure("BibTeX to CSL-JSON", bib, "csl", options.runs, 0),
            measure("Crossref to N-Triples", lines, "ntriples", options.runs, TARGET),
        ]
    if not all(met):
        raise SystemExit("\na check failed")


if __name__ == "__main__":
    main()

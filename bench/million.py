#!/usr/bin/env python3
"""Loads a made-up corpus of a million works, and runs the built-in queries on it.

It reports time, memory and disk, and scales them to all of dblp. BIBWEAVE names the program.
"""

import argparse
import os
import subprocess
import tempfile
import time
from pathlib import Path

from made_up import doi_of, write_corpus
from measure import PROGRAM, disk_bytes

DBLP_WORKS = 8_000_000


def run(*arguments: str | Path) -> tuple[str, float, float]:
    """The output, the seconds and the peak memory in GB of a command that must succeed."""
    with tempfile.TemporaryFile("w+") as output, tempfile.TemporaryFile("w+") as messages:
        start = time.perf_counter()
        process = subprocess.Popen([PROGRAM, *arguments], stdout=output, stderr=messages)
        _, status, usage = os.wait4(process.pid, 0)
        elapsed = time.perf_counter() - start
        process.returncode = os.waitstatus_to_exitcode(status)
        output.seek(0)
        messages.seek(0)
        if process.returncode:
            raise SystemExit(f"{arguments[0]}: status {process.returncode}\n{messages.read()[-2000:]}")
        return output.read(), elapsed, usage.ru_maxrss * 1024 / 1e9


def run_queries(store: Path) -> None:
    top = run("query", "--store", store, "-n", "top-authors", "-t", "csv")[0].splitlines()[1]
    values = {"author": top.split(",")[0], "work": doi_of(1), "text": "dakol"}
    for line in run("query", "--list")[0].splitlines():
        name, *rest = line.split()
        parameter = rest[1].split("=")[0] if rest[0] == "-p" else None
        options = ["-p", f"{parameter}={values[parameter]}"] if parameter else []
        answer, elapsed, _ = run("query", "--store", store, "-n", name, *options)
        rows = answer.count("\n") - 1
        if not rows:
            raise SystemExit(f"{name} found nothing")
        print(f"  {name:16} {elapsed:7.3f} s {rows:9,} rows", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--works", type=int, default=1_000_000)
    works = parser.parse_args().works
    with tempfile.TemporaryDirectory() as scratch:
        inputs, store = Path(scratch, "inputs"), Path(scratch, "store")
        inputs.mkdir()
        write_corpus(inputs, works)
        _, elapsed, memory = run("load", inputs, "--store", store)
        info = run("info", "--store", store)[0].split("\n\n")[0]
        counts = dict(line.split(": ") for line in info.splitlines())
        print(", ".join(f"{int(counts[k]):,} {k}" for k in ("records", "works", "people", "triples")))
        disk = disk_bytes(store) / 1e9
        print(f"load: {elapsed:.0f} s, {memory:.1f} GB of memory, {disk:.1f} GB of disk", flush=True)
        run_queries(store)
    scale = DBLP_WORKS / int(counts["works"])
    print(
        f"in proportion, {DBLP_WORKS:,} works: {elapsed * scale / 60:.0f} min, "
        f"{memory * scale:.0f} GB of memory, {disk * scale:.0f} GB of disk"
    )


if __name__ == "__main__":
    main()

#!/usr/bin/python3
"""A minute of mixed load from 32 connections, on files and on a store that is loaded meanwhile.

It fails on an error, on a sanitizer's report, and on growth in memory. For data races, name a
program that was built with -DBIBWEAVE_SANITIZE_THREADS=ON in BIBWEAVE.
"""

import argparse
import gzip
import statistics
import sys
import tempfile
import threading
from pathlib import Path

from measure import DATA, PROGRAM, seconds
from serving import Server, load

ALLOWED_GROWTH = 1.15


def first_entries(count: int) -> bytes:
    text = gzip.decompress((DATA / "dblp-bibtex/corpus.bib.gz").read_bytes())
    return b"\n@".join(text.split(b"\n@", count)[:count]) + b"\n"


def measure(name: str, server: Server, duration: float, store: Path | None) -> bool:
    """Compares the heap's median size in the second and the last quarter: the first warms up."""
    sizes: list[int] = []
    done = threading.Event()

    def watch() -> None:
        while not done.wait(0.25):
            sizes.append(server.status("RssAnon"))
            if store and len(sizes) % 12 == 0:
                added = store.with_name("added.bib")
                added.write_text(f"@misc{{added, title={{Version {len(sizes)}}}, author={{A. Dded}}}}")
                seconds([PROGRAM, "load", added, "--store", store])

    watcher = threading.Thread(target=watch)
    watcher.start()
    try:
        count, errors = load(server, duration)
    finally:
        done.set()
        watcher.join()
        server.stop()
    quarter = max(len(sizes) // 4, 1)
    early, late = statistics.median(sizes[quarter : 2 * quarter]), statistics.median(sizes[-quarter:])
    print(f"{name}: {count} requests, {errors.total()} errors;", end=" ")
    print(f"heap {early / 1024:.0f} MB in the second quarter, {late / 1024:.0f} MB in the last")
    for error, times in errors.most_common(10):
        print(f"  {times} x {error}")
    is_sanitized = b"san_init" in PROGRAM.read_bytes()  # then the heap is mostly the sanitizer's
    return not errors and (is_sanitized or late <= early * ALLOWED_GROWTH)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seconds", type=float, default=60)
    parser.add_argument("--entries", type=int, default=500, help="of the BibTeX corpus")
    parser.add_argument("--only", choices=["files", "store"])
    options = parser.parse_args()
    ok = True
    with tempfile.TemporaryDirectory() as scratch:
        source, store = Path(scratch, "corpus.bib"), Path(scratch, "store")
        source.write_bytes(first_entries(options.entries))
        if options.only != "store":
            ok = measure("files", Server(PROGRAM, source), options.seconds, None)
        if options.only != "files":
            seconds([PROGRAM, "load", source, "--store", store])
            ok = measure("store", Server(PROGRAM, "--store", store), options.seconds, store) and ok
    sys.exit(not ok)


if __name__ == "__main__":
    main()

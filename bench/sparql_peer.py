"""Oxigraph's side of sparql.py: sparql_peer.py GRAPH TIMEOUT RUNS CLOCK, with jobs on stdin.

A job is a query, a format and a path. The answer goes to the path, and the best time to the same
with `.time` added. Nothing else stops a query, so SIGALRM ends the process at the timeout.
(A fork for each query would charge Oxigraph for copying the pages that it touches.)
"""

import importlib
import json
import signal
import sys
import time
from pathlib import Path

LONG_ENOUGH = 0.5  # seconds, after which a query is not repeated


def main() -> None:
    oxigraph = importlib.import_module("pyoxigraph")
    timeout, runs = int(sys.argv[2]), int(sys.argv[3])
    clock = time.process_time if sys.argv[4] == "cpu" else time.perf_counter
    store = oxigraph.Store()
    store.bulk_load(path=sys.argv[1], format=oxigraph.RdfFormat.N_TRIPLES)
    for text, form, path in json.load(sys.stdin):
        formats = oxigraph.RdfFormat if form == "nt" else oxigraph.QueryResultsFormat
        times: list[float] = []
        while len(times) < runs and sum(times) < LONG_ENOUGH:
            signal.alarm(timeout)
            start = clock()
            answer = store.query(text).serialize(format=formats.from_extension(form))
            times.append(clock() - start)
        signal.alarm(0)
        Path(path).write_bytes(answer)
        Path(path + ".time").write_text(str(min(times)))


if __name__ == "__main__":
    main()

#!/usr/bin/env python3
"""Compares SPARQL on a store with Oxigraph in memory, and checks that the answers agree.

Both write every result in the same format. Our time is that of a whole process, less that of one
with an empty query. The status is 1 if an answer differs.
"""

import argparse
import hashlib
import json
import re
import resource
import signal
import statistics
import subprocess
import tempfile
import time
from dataclasses import dataclass
from pathlib import Path
from xml.etree import ElementTree

from measure import DATA, PROGRAM, ROOT, add_peer_option, peer_python, seconds
from store import load, read_entries

RESOLUTION = 1e-4  # seconds; a difference of two processes tells nothing finer, so less counts as this
NOTICEABLE = 0.010
PREFIXES = {
    "dblp": "https://dblp.org/rdf/schema#",
    "rdfs": "http://www.w3.org/2000/01/rdf-schema#",
    "xsd": "http://www.w3.org/2001/XMLSchema#",
}


@dataclass(frozen=True)
class Query:
    suite: str
    name: str
    text: str
    form: str = "tsv"
    arguments: tuple[str, ...] = ()  # of ours, in place of the text

    def command(self, store: Path) -> list[str | Path]:
        query = self.arguments or ("-e", self.text)
        return [PROGRAM, "query", "--store", store, "--quiet", "-t", self.form, *query]

    def answer(self, store: Path) -> str:
        return subprocess.check_output(self.command(store), stderr=subprocess.DEVNULL).decode()

    def peer_file(self, folder: Path, suffix: str = "") -> Path:
        return folder / (hashlib.sha256((self.form + self.text).encode()).hexdigest()[:16] + suffix)


def with_prefixes(text: str) -> str:
    return "".join(f"PREFIX {p}: <{iri}> " for p, iri in PREFIXES.items() if f"{p}:" in text) + text


def select(store: Path, text: str) -> list[str]:
    return Query("", "", with_prefixes(text)).answer(store).splitlines()[1:]


def has_match(query: Query, store: Path) -> bool:
    return any(row not in ("", "0") for row in query.answer(store).splitlines()[1:])


def sparqloscope(store: Path) -> list[Query]:
    """Those that find something, or whose predicates are all in the graph."""
    known = set(select(store, "SELECT DISTINCT ?p { ?s ?p ?o }"))
    queries = []
    for line in (DATA / "queries/sparqloscope-dblp.tsv").read_text().splitlines():
        title, text = line.split("\t")
        spaces = dict(re.findall(r"PREFIX (\w+): <(.*?)>", text))
        used = {f"<{spaces[p]}{n}>" for p, n in re.findall(r"(\w+):(\w+)", text) if p != "xsd"}
        query = Query("Sparqloscope", title.split()[0], text)
        if used <= known or has_match(query, store):
            queries.append(query)
    return queries


def own_queries(store: Path) -> list[Query]:
    person, name, work = select(
        store,
        "SELECT ?a ?n (MIN(?w) AS ?work) { ?w dblp:authoredBy ?a . ?a dblp:primaryCreatorName ?n }"
        " GROUP BY ?a ?n ORDER BY DESC(COUNT(*)) ?a LIMIT 1",
    )[0].split("\t")
    queries = []
    for path in sorted((ROOT / "queries").glob("*.rq")):
        text, arguments = path.read_text(), ["-n", path.stem]
        for variable in re.findall(r"(?m)^# -p (\w+)=", text):
            term = {"author": name, "work": work, "text": '"graph"'}[variable]
            text = term.join(re.split(rf"\?{variable}\b", text))
            arguments += ["-p", f"{variable}={term}"]
        query = Query("built-in", path.stem, text, arguments=tuple(arguments))
        if has_match(query, store):
            queries.append(query)
    for line in (ROOT / "bench/sparql_everyday.txt").read_text().splitlines():
        if not line.startswith("#"):
            title, form, text = line.split(" ", 2)
            text = text.replace("$PERSON", person).replace("$NAME", name).replace("$WORK", work)
            queries.append(Query("everyday", title, with_prefixes(text), form))
    return queries


def comparable(query: Query, answer: str) -> list[str]:
    """The rows, without what SPARQL leaves open."""
    if query.form == "json":
        return sorted(json.dumps(r, sort_keys=True) for r in json.loads(answer)["results"]["bindings"])
    if query.form == "xml":
        return sorted(
            str(sorted((b.attrib["name"], b[0].tag, str(b[0].attrib), b[0].text) for b in row))
            for row in ElementTree.fromstring(answer).iterfind(".//{*}result")
        )
    answer = re.sub(r'"([-\d.]+)"\^\^<[^>]*#(?:decimal|integer)>', r"\1", answer)
    answer = re.sub(r"(?m)^(\d+\.\d{12})\d+$", r"\1", answer)
    rows = re.sub(r"_:[\w-]+", "_:", answer).split("\n")
    if query.suite == "Sparqloscope" and "LIMIT" in query.text:
        # Ties and samples are free; the counts are in the second column.
        return [row.split("\t")[1] if row and "ORDER BY" in query.text else "" for row in rows]
    return sorted(rows)


def children_seconds() -> float:
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return usage.ru_utime + usage.ru_stime


def time_ours(query: Query, store: Path, options: argparse.Namespace) -> float:
    """The two processes take turns, so that both meet the same state of the machine."""
    clock = children_seconds if options.clock == "cpu" else time.perf_counter

    def once(which: Query) -> float:
        start = clock()
        seconds(which.command(store))
        return clock() - start

    pairs = [(once(query), once(Query("", "", "ASK {}"))) for _ in range(options.runs)]
    return min(own for own, _ in pairs) - min(empty for _, empty in pairs)


def run_peer(queries: list[Query], folder: Path, options: argparse.Namespace) -> None:
    def waiting() -> list[Query]:
        return [query for query in queries if not query.peer_file(folder, ".time").exists()]

    while waiting():
        jobs = [(query.text, query.form, str(query.peer_file(folder))) for query in waiting()]
        peer = [peer_python(options), ROOT / "bench/sparql_peer.py", folder / "graph.nt"]
        settings = [str(options.timeout), str(options.runs), options.clock]
        status = subprocess.run([*peer, *settings], input=json.dumps(jobs).encode()).returncode
        if status == -signal.SIGALRM:
            waiting()[0].peer_file(folder, ".time").write_text(str(options.timeout))
        elif status:
            raise SystemExit(f"Oxigraph ended with status {status} before {waiting()[0].name}")


def summarize(title: str, times: dict[Query, tuple[float, float]]) -> None:
    ratios = {query: peer / ours for query, (ours, peer) in times.items()}
    mean = statistics.geometric_mean(ratios.values())
    line = f"{title}: {len(ratios)} queries, geometric mean {mean:.1f}x"
    slow = [query for query, (_, peer) in times.items() if peer > NOTICEABLE]
    if slow:
        worst = min(slow, key=ratios.__getitem__)
        line += f"; worst where Oxigraph takes over 10 ms: {ratios[worst]:.1f}x ({worst.name})"
    print(line)


def compare(folder: Path, options: argparse.Namespace) -> bool:
    store, source = folder / "store", folder / "corpus.bib"
    if not (folder / "graph.nt").exists():
        source.write_bytes(b"".join(read_entries(options.corpus)[: options.entries or None]))
        load(source, store)
        seconds([PROGRAM, "convert", source, "-o", folder / "graph.nt", "--quiet"])
    queries = [q for q in sparqloscope(store) + own_queries(store) if re.search(options.only, q.name)]
    run_peer(queries, folder, options)
    times, agree = {}, True
    print(f"{'query':55}{'ours, ms':>10}{'Oxigraph':>10}{'ratio':>9}")
    for query in queries:
        path, note = query.peer_file(folder), ""
        if not path.exists():
            note = "  at least: Oxigraph ran out of time"
        elif comparable(query, query.answer(store)) != comparable(query, path.read_bytes().decode()):
            note, agree = "  THE ANSWERS DIFFER", False
        ours = max(time_ours(query, store, options), RESOLUTION)
        peer = max(float(path.with_suffix(".time").read_text()), RESOLUTION)
        times[query] = ours, peer
        print(f"{query.name:55}{ours * 1e3:10.1f}{peer * 1e3:10.1f}{peer / ours:8.1f}x{note}", flush=True)
    for suite in dict.fromkeys(query.suite for query in queries):
        summarize(suite, {query: pair for query, pair in times.items() if query.suite == suite})
    if times:
        summarize("all", times)
    return agree


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpus", nargs="?", type=Path, default=DATA / "dblp-bibtex/corpus.bib.gz")
    parser.add_argument("--entries", type=int, default=40_000, help="how many to take; 0 for all")
    parser.add_argument("--runs", type=int, default=11, help="the best of this many counts")
    parser.add_argument("--timeout", type=int, default=20, help="seconds for a query of Oxigraph's")
    parser.add_argument("--clock", choices=["wall", "cpu"], default="wall")
    parser.add_argument("--only", default="", metavar="REGEX", help="the names of the queries to run")
    parser.add_argument("--keep", type=Path, help="a folder that keeps the store and Oxigraph's results")
    add_peer_option(parser)
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        folder = (options.keep or Path(scratch)) / f"{options.corpus.name}-{options.entries}-{options.clock}"
        folder.mkdir(parents=True, exist_ok=True)
        if not compare(folder, options):
            raise SystemExit("some answers differ")


if __name__ == "__main__":
    main()

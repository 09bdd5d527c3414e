#!/usr/bin/env python3
"""Runs `bibweave convert` beside its peers, and fails if an answer differs or a target is missed.

BIBWEAVE names the program, and BIBWEAVE_TEST_DATA the folder of the data. Every program writes
its output to a file under TMPDIR.
"""

import argparse
import filecmp
import shutil
import tempfile
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from pathlib import Path

from agreement import Verdict, check_bibtex, check_crossref, check_triples
from crossref_copies import write_copies
from measure import DATA, PROGRAM, Cost, cost, in_turns, middle, times_as_fast
from store import read_entries

PEERS: dict[str, list[str]] = {
    "bibtex": ["bib2xml", "serdi"],
    "crossref": ["jq"],
    "raw": ["rapper", "serdi"],
    "scale": [],
}
# Of the peak memory, when the input grows eight times.
CONSTANT_MEMORY = 1.2


@dataclass
class Bench:
    options: argparse.Namespace
    folder: Path
    entries: list[bytes]
    failures: int = 0

    def bib(self, count: int) -> Path:
        path = self.folder / f"{count}.bib"
        path.write_bytes(b"".join(self.entries[: count or None]))
        return path

    def convert(self, source: Path, output: str, *options: str) -> Callable[[], Cost]:
        return self.peer(output, PROGRAM, "convert", source, *options)

    def peer(self, output: str, *command: str | Path) -> Callable[[], Cost]:
        return lambda: cost(command, self.folder / output)

    def rounds(self, *jobs: Callable[[], Cost]) -> list[list[Cost]]:
        return in_turns(jobs, self.options.runs)

    def judge(self, line: str, holds: bool, otherwise: str = "MISSED") -> None:
        self.failures += not holds
        print(f"- {line}{'' if holds else f'  **{otherwise}**'}", flush=True)

    def agree(self, verdicts: Iterable[Verdict]) -> None:
        for line, holds in verdicts:
            self.judge(line, holds, "DIFFERS")

    def compare(
        self, job: str, our_costs: list[Cost], name: str, their_costs: list[Cost], target: float = 0
    ) -> None:
        ratio = times_as_fast(our_costs, their_costs)
        ours, theirs = middle(our_costs), middle(their_costs)
        self.judge(
            f"{job}: {ratio:.2f}x as fast as {name}{f' (target {target}x)' if target else ''}, "
            f"{theirs.cpu / max(ours.cpu, 0.01):.2f}x by CPU time, "
            f"in {ours.megabytes / theirs.megabytes:.2f}x its memory\n"
            f"  (bibweave {describe(ours)}; {name} {describe(theirs)})",
            ratio >= target,
        )


def describe(spent: Cost) -> str:
    return f"{spent.wall:.2f} s, {spent.cpu:.2f} s of CPU, {spent.megabytes:.0f} MB"


def heading(title: str, source: Path) -> None:
    print(f"\n### {title}, {source.stat().st_size / 1e6:.0f} MB\n", flush=True)


def bibtex(bench: Bench) -> None:
    source = bench.bib(bench.options.entries)
    heading(f"BibTeX: {len(bench.entries[: bench.options.entries or None]):,} entries", source)
    theirs, turtle, csl = bench.rounds(
        bench.peer("mods.xml", "bib2xml", source),
        bench.convert(source, "bib.ttl", "-t", "turtle"),
        bench.convert(source, "csl.json", "-t", "csl"),
    )
    bench.compare("to Turtle", turtle, "bib2xml", theirs, 14)
    bench.compare("to CSL-JSON", csl, "bib2xml", theirs, 30)
    bench.convert(source, "all.json", "-t", "csl", "--no-merge")()
    names = ("mods.xml", "all.json", "csl.json", "bib.ttl")
    bench.agree(check_bibtex(*(bench.folder / name for name in names)))


def crossref(bench: Bench) -> None:
    lines, listing = bench.folder / "works.jsonl", bench.folder / "works.json"
    write_copies(DATA / "crossref", bench.options.copies, lines, listing)
    heading("Crossref to N-Triples", lines)
    for job, source, output in (("JSON Lines", lines, "lines.nt"), ("one list", listing, "list.nt")):
        theirs, ours = bench.rounds(
            bench.peer("jq.json", "jq", "-c", ".", source),
            bench.convert(source, output, "-t", "ntriples"),
        )
        bench.compare(job, ours, "jq", theirs, 1.3)
    bench.agree(check_crossref(lines, ".", bench.folder / "lines.nt"))
    same = filecmp.cmp(bench.folder / "lines.nt", bench.folder / "list.nt", shallow=False)
    bench.agree([("the list gives the same bytes as the lines", same)])


def raw(bench: Bench) -> None:
    source, eighth = bench.folder / "graph.nt", bench.folder / "eighth.nt"
    count = bench.options.entries or len(bench.entries)
    for path, entries in ((source, count), (eighth, max(count // 8, 1))):
        bench.convert(bench.bib(entries), path.name, "-t", "ntriples")()
    heading("N-Triples to Turtle with --raw", source)
    syntaxes = ("-q", "-i", "ntriples", "-o", "turtle")
    ours, rapper, serdi = bench.rounds(
        bench.convert(source, "raw.ttl", "--raw", "-t", "turtle"),
        *(bench.peer(f"{name}.ttl", name, *syntaxes, source) for name in ("rapper", "serdi")),
    )
    bench.compare("to Turtle", ours, "rapper", rapper, 3)
    bench.compare("to Turtle", ours, "serdi", serdi)
    small = bench.convert(eighth, "eighth.ttl", "--raw", "-t", "turtle")()
    growth = middle(ours).megabytes / small.megabytes
    bench.judge(
        f"eight times the input takes {growth:.2f}x the memory (target {CONSTANT_MEMORY}x)",
        growth <= CONSTANT_MEMORY,
    )
    # serdi 0.30 cannot read back its own Turtle of the corpus, so its output is not compared.
    bench.agree(check_triples(bench.folder / "raw.ttl", {"rapper": bench.folder / "rapper.ttl"}))


def scale(bench: Bench) -> None:
    whole = bench.bib(0)
    heading(f"The whole corpus to Turtle: {len(bench.entries):,} entries", whole)
    # Every eighth entry, since the corpus is sorted and its entries differ in length.
    eighth = bench.folder / "eighth.bib"
    eighth.write_bytes(b"".join(bench.entries[::8]))
    costs = bench.rounds(
        bench.convert(eighth, "eighth.ttl", "-t", "turtle"),
        bench.convert(whole, "whole.ttl", "-t", "turtle"),
    )
    growth = times_as_fast(*costs)
    small, large = map(middle, costs)
    bench.judge(
        f"eight times the input takes {growth:.1f}x as long (target 10x), "
        f"{large.cpu / max(small.cpu, 0.01):.1f}x by CPU time\n  (an eighth {describe(small)})",
        growth <= 10,
    )
    bench.judge(f"merged: {describe(large)} (target 1,000 MB)", large.megabytes <= 1000)
    stream = bench.convert(whole, "whole.ttl", "-t", "turtle", "--stream")()
    bench.judge(f"with --stream: {describe(stream)} (target 64 MB)", stream.megabytes <= 64)


def main() -> None:
    parts = {part.__name__: part for part in (bibtex, crossref, raw, scale)}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--corpus", type=Path, default=DATA / "dblp-bibtex/corpus.bib.gz")
    parser.add_argument("--only", choices=parts, action="append", help="may be given again")
    parser.add_argument("--entries", type=int, default=20_000, help="beside the peers; 0 for all")
    parser.add_argument("--copies", type=int, default=4, help="of the Crossref works, up to 26")
    parser.add_argument("--runs", type=int, default=5, help="rounds, whose median counts")
    options = parser.parse_args()
    if options.entries < 0 or options.runs < 1 or not 1 <= options.copies <= 26:
        parser.error("a number is out of range")
    chosen = options.only or list(parts)
    needed = {"time", *(peer for name in chosen for peer in PEERS[name])}
    if missing := sorted(name for name in needed if not shutil.which(name)):
        raise SystemExit(f"not installed: {', '.join(missing)}; bench/run installs them")
    entries = read_entries(options.corpus)
    failures = 0
    for name in chosen:
        with tempfile.TemporaryDirectory() as scratch:
            bench = Bench(options, Path(scratch), entries)
            parts[name](bench)
            failures += bench.failures
    if failures:
        raise SystemExit(f"\n{failures} of the checks failed")


if __name__ == "__main__":
    main()

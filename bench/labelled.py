#!/usr/bin/env python3
"""Scores merging on the labelled sets of the data's identity folder.

Each NAME.truth.tsv labels the records of NAME.ris.gz or NAME.json.gz, and its second column's
header names the task. BIBWEAVE names the program, and BIBWEAVE_TEST_DATA the folder of the data.
"""

import argparse
import csv
import io
import os
import subprocess
from collections import Counter
from collections.abc import Callable, Hashable, Iterable
from dataclasses import dataclass
from math import comb
from pathlib import Path

ROOT = Path(__file__).resolve().parents[1]
PROGRAM = Path(os.environ.get("BIBWEAVE", ROOT / "build/bibweave")).resolve()
DATA = Path(os.environ.get("BIBWEAVE_TEST_DATA", ROOT.parent / "shared/data")).resolve()

Figures = dict[str, float]
Label = tuple[str, ...]


@dataclass
class LabelledSet:
    records: Path
    rows: list[Label]

    def run(self, command: str, *options: str) -> str:
        words = [str(PROGRAM), command, str(self.records), "--quiet", *options]
        result = subprocess.run(words, capture_output=True, encoding="utf-8")
        if result.returncode not in (0, 3):
            raise RuntimeError(f"bibweave: status {result.returncode}\n{result.stderr[-4000:]}")
        return result.stdout

    def nodes(self, variables: str, pattern: str) -> Callable[[Label], str]:
        """From the values of `variables` to ?node. What the graph lacks is a node of its own."""
        answer = self.run("query", "-t", "csv", "-e", f"SELECT ?node {variables} {{ {pattern} }}")
        found = {tuple(row[1:]): row[0] for row in csv.reader(io.StringIO(answer))}
        return lambda label: found.get(label, repr(label))

    def works(self) -> Callable[[Label], str]:
        return self.nodes("?key", "?node bw:citationKey ?key")


def rates(right: int, claimed: int, true: int) -> Figures:
    return {"precision": right / claimed, "recall": right / true, "F1": 2 * right / (claimed + true)}


def pairs_within(groups: Iterable[Hashable]) -> int:
    return sum(comb(size, 2) for size in Counter(groups).values())


def compare(items: list[tuple[str, str]]) -> Figures:
    """Each item has its node and its true group."""
    nodes, groups = zip(*items)
    pieces = len(set(items))
    return {
        "false joins": pieces - len(set(nodes)),
        "splits": pieces - len(set(groups)),
        **rates(pairs_within(items), pairs_within(nodes), pairs_within(groups)),
    }


def score_copies(labelled: LabelledSet) -> Figures:
    work = labelled.works()
    figures = compare([(work(row[:1]), row[1]) for row in labelled.rows])
    copies = len(labelled.rows) - len({row[1] for row in labelled.rows})
    return {"duplicates": copies, "lost": figures["false joins"], "missed": figures["splits"]}


def score_flags(labelled: LabelledSet) -> Figures:
    """The labels say only which records have a copy."""
    work = labelled.works()
    sizes = Counter(work(row[:1]) for row in labelled.rows)
    merged = {row[0] for row in labelled.rows if sizes[work(row[:1])] > 1}
    flagged = {key for key, flag in labelled.rows if flag == "1"}
    return {"duplicates": len(flagged), "lost": len(merged - flagged), "missed": len(flagged - merged)}


def score_pairs(labelled: LabelledSet) -> Figures:
    """Also the share of the true pairs left apart for which `check` prints a rule."""
    work = labelled.works()
    pairs = [(frozenset((work((a,)), work((b,)))), same == "1") for a, b, same in labelled.rows]
    merged = [same for works, same in pairs if len(works) == 1]
    missed = [works for works, same in pairs if same and len(works) == 2]
    lines = labelled.run("check").splitlines()
    suggested = {frozenset(work((word,)) for word in line.split()[1:3]) for line in lines}
    share = sum(works in suggested for works in missed) / len(missed)
    return {**rates(sum(merged), len(merged), sum(merged) + len(missed)), "suggested": share}


def score_people(labelled: LabelledSet) -> Figures:
    person = labelled.nodes("?key ?place", """?work bw:citationKey ?key; dblp:hasSignature [
        a dblp:AuthorSignature; dblp:signatureOrdinal ?place; dblp:signatureCreator ?node ]""")
    return compare([(person(row[:2]), row[2]) for row in labelled.rows])


def score_venues(labelled: LabelledSet) -> Figures:
    venue = labelled.nodes("?key", "?work bw:citationKey ?key; dblp:publishedInStream ?node")
    return compare([(venue(row[:1]), row[1]) for row in labelled.rows])


def score_references(labelled: LabelledSet) -> Figures:
    """Each record has one reference. Those to works outside the set count."""
    cited = labelled.nodes("?doi", "?work schema:identifier ?doi; schema:citation ?node")
    return compare([(cited(row[:1]), row[1]) for row in labelled.rows if row[2] == "0"])


TASKS = {"cluster": score_copies, "has_duplicate": score_flags, "b": score_pairs,
         "place": score_people, "venue": score_venues, "cited": score_references}


def score(folder: Path, name: str) -> Figures:
    lines = (folder / f"{name}.truth.tsv").read_text("utf-8").splitlines()
    header, *rows = (tuple(line.split("\t")) for line in lines)
    (records,) = folder.glob(f"{name}.*.gz")
    return TASKS[header[1]](LabelledSet(records, rows))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--set", action="append", help="score only this one; repeatable")
    folder = DATA / "identity"
    names = sorted(path.name.partition(".")[0] for path in folder.glob("*.truth.tsv"))
    for name in parser.parse_args().set or names:
        figures = ", ".join(f"{what} {round(value, 3)}" for what, value in score(folder, name).items())
        print(f"{name:15} {figures}", flush=True)


if __name__ == "__main__":
    main()

#!/usr/bin/env python3
"""Scores the merging of works and of people against labelled public data.

BIBWEAVE names the program, and BIBWEAVE_TEST_DATA the folder of the data.
"""

import argparse
import html
import json
import os
import re
import subprocess
from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, field
from itertools import combinations
from pathlib import Path

ROOT = Path(__file__).resolve().parents[1]
PROGRAM = Path(os.environ.get("BIBWEAVE", ROOT / "build/bibweave")).resolve()
DATA = Path(os.environ.get("BIBWEAVE_TEST_DATA", ROOT.parent / "shared/data")).resolve()

TEX_ESCAPES = str.maketrans(
    {c: "\\" + c for c in "&%#$_"}
    | {"{": "(", "}": ")", "\\": " ", "~": r"\textasciitilde{}", "^": r"\textasciicircum{}"}
)
# The labelled pairs have a space on each side of an entity, even inside a word.
SPACED_ENTITY = re.compile(r" ?(&#?\w+;) ?")
# That hides where a word ends, so the usual given names that end in an accent are listed.
ACCENTED_END = re.compile(r"\b(andré|hervé|josé|rené(?!e\b)|zoé)(?=\w)")
NAME_SUFFIXES = {"jr", "sr", "ii", "iii", "iv"}

Statements = dict[str, list[tuple[str, str]]]


@dataclass
class Score:
    """Pairs that were rightly merged, wrongly merged and wrongly left apart."""

    right: int = 0
    false: list[str] = field(default_factory=list)
    missed: list[str] = field(default_factory=list)

    @property
    def precision(self) -> float:
        return self.right / max(1, self.right + len(self.false))

    @property
    def recall(self) -> float:
        return self.right / max(1, self.right + len(self.missed))

    @property
    def f1(self) -> float:
        return 2 * self.right / max(1, 2 * self.right + len(self.false) + len(self.missed))

    def add(self, same: bool, merged: bool, description: str) -> None:
        if same and merged:
            self.right += 1
        elif merged:
            self.false.append(description)
        elif same:
            self.missed.append(description)


def entry(key: str, title: str, authors: Iterable[str], venue: str, year: str) -> str:
    fields = {"title": title, "author": " and ".join(authors), "journal": venue, "year": year}
    body = "".join(f",\n  {k} = {{{v.translate(TEX_ESCAPES)}}}" for k, v in fields.items() if v)
    return f"@article{{{key}{body}\n}}\n"


def weave(entries: Iterable[str]) -> Statements:
    """The graph of the entries: subjects and objects, by the local name of their predicate."""
    command = [str(PROGRAM), "convert", "--quiet", "-f", "bibtex", "-t", "ntriples"]
    result = subprocess.run(command, input="".join(entries), capture_output=True, encoding="utf-8")
    if result.returncode != 0:
        raise RuntimeError(f"bibweave: status {result.returncode}\n{result.stderr[-4000:]}")
    statements: Statements = defaultdict(list)
    for line in filter(None, result.stdout.split("\n")):
        subject, predicate, rest = line.split(" ", 2)
        value = rest.split('"')[1] if rest.startswith('"') else rest.removesuffix(" .")
        statements[predicate[:-1].rpartition("#")[2]].append((subject, value))
    return statements


def decode(text: str) -> str:
    def character(match: re.Match[str]) -> str:
        found = html.unescape(match[1])
        if not found.isalpha():
            return match[0].replace(match[1], found)
        return f" {found}" if found.isupper() else found

    return ACCENTED_END.sub(r"\1 ", SPACED_ENTITY.sub(character, text)).strip()


def matching_entry(key: str, record: str) -> str:
    parts = re.split(r"COL (\w+) VAL", record)
    fields = {name: decode(value) for name, value in zip(parts[1::2], parts[2::2])}
    names = [name.strip() for name in fields["authors"].split(",") if name.strip()]
    authors: list[str] = []
    for name in names:
        if authors and name.strip(". ") in NAME_SUFFIXES:
            authors[-1] += f" {name}"
        else:
            authors.append(name)
    return entry(key, fields["title"], authors, fields["venue"], fields["year"])


def score_works(folder: Path) -> Score:
    """Weaves all records of the labelled pairs as one corpus, and judges those pairs."""
    keys: dict[tuple[str, str], str] = {}
    pairs: list[tuple[str, str, bool]] = []
    for path in sorted(folder.glob("*.tsv")):
        for line in path.read_text(encoding="utf-8").splitlines():
            left, right, label = line.split("\t")
            pairs.append((left, right, label == "1"))
            for side, record in ("left", left), ("right", right):
                keys.setdefault((side, record), f"{side}{len(keys)}")
    graph = weave(matching_entry(key, record) for (_, record), key in keys.items())
    works = {key: work for work, key in graph["citationKey"]}
    score = Score()
    for left, right, same in pairs:
        merged = works[keys["left", left]] == works[keys["right", right]]
        score.add(same, merged, re.sub(r"COL \w+ VAL", "|", f"\n    {left}\n    {right}"))
    return score


def initials(name: str) -> str:
    words = name.split()
    kept = 2 if words[-1].lower().strip(".") in NAME_SUFFIXES else 1
    return " ".join([f"{word[0]}." for word in words[:-kept]] + words[-kept:])


def anonymous_papers(paths: Iterable[Path]) -> tuple[list[str], dict[tuple[str, int], list[str]]]:
    """Entries without identifiers, and the pid and printed name at each key and byline place."""
    entries: list[str] = []
    truth: dict[tuple[str, int], list[str]] = {}
    for path in sorted(paths):
        for hit in json.loads(path.read_bytes())["result"]["hits"].get("hit", []):
            info = hit["info"]
            authors = info.get("authors", {}).get("author", [])
            authors = authors if isinstance(authors, list) else [authors]
            if not authors or info.get("type") == "Editorship":
                continue
            key = f"paper{len(entries)}"
            names = [re.sub(r" \d{4}$", "", html.unescape(author["text"])) for author in authors]
            if len(entries) % 2:
                names = [initials(name) for name in names]
            for place, (author, name) in enumerate(zip(authors, names), 1):
                truth[key, place] = [author["@pid"], name]
            venue = info["venue"] if isinstance(info["venue"], str) else info["venue"][0]
            entries.append(entry(key, html.unescape(info["title"]), names, venue, info["year"]))
    return entries, truth


def score_people(paths: Iterable[Path]) -> Score:
    """Judges every pair of byline places in dblp search replies against dblp's person ids."""
    entries, truth = anonymous_papers(paths)
    graph = weave(entries)
    works = {key: work for work, key in graph["citationKey"]}
    ordinals, creators = dict(graph["signatureOrdinal"]), dict(graph["signatureCreator"])
    people = {(work, int(ordinals[s])): creators[s] for work, s in graph["hasSignature"]}
    found = {(key, place): people[works[key], place] for key, place in truth}
    groups: dict[str, list[tuple[str, int]]] = defaultdict(list)
    for signature, (pid, _) in truth.items():
        groups[pid].append(signature)
        groups[found[signature]].append(signature)
    score = Score()
    for a, b in sorted({pair for group in groups.values() for pair in combinations(group, 2)}):
        description = " / ".join(f"{truth[s][1]} ({truth[s][0]}, {s[0]})" for s in (a, b))
        score.add(truth[a][0] == truth[b][0], found[a] == found[b], description)
    return score


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--errors", action="store_true", help="list the wrong pairs")
    options = parser.parse_args()
    scores = {
        "works, DBLP-ACM": score_works(DATA / "matching"),
        "people, SIGMOD and CIDR": score_people(DATA.glob("dblp-json/*.json")),
        "people, theory": score_people(DATA.glob("dblp-json/theory/*.json")),
    }
    for name, score in scores.items():
        print(
            f"{name:24} precision {score.precision:.4f}  recall {score.recall:.4f}  "
            f"F1 {score.f1:.4f}  ({len(score.false)} false, {len(score.missed)} missed)"
        )
        if options.errors:
            for kind, pairs in ("false", score.false), ("missed", score.missed):
                for pair in sorted(pairs):
                    print(f"  {kind}: {pair}")


if __name__ == "__main__":
    main()

"""Whether bibweave and a peer made the same of one input. Each check gives a line and a verdict."""

import html
import json
import re
import subprocess
import unicodedata
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path
from urllib.parse import unquote
from xml.etree import ElementTree

Verdict = tuple[str, bool]

MODS = "{http://www.loc.gov/mods/v3}"
DBLP = "https://dblp.org/rdf/schema#"
CSL_TAG = re.compile(r"</?(?:i|b|sc|sub|sup|span)(?: [^>]*)?>")
# bib2xml leaves some of TeX's commands in its text, where bibweave has the character.
LEAST_AGREEMENT = 0.98


def words(text: str) -> str:
    """The letters and digits without case and accents, in which the two programs should agree."""
    return "".join(c for c in unicodedata.normalize("NFKD", text).casefold() if c.isalnum())


def read_mods(path: Path) -> dict[str, tuple[str, str]]:
    """Each key's title and authors."""
    records = {}
    for _, record in ElementTree.iterparse(path):
        if record.tag != f"{MODS}mods":
            continue
        title = "".join(part.text or "" for part in record.iterfind(f"{MODS}titleInfo/*"))
        authors = "".join(
            part.text or ""
            for name in record.iterfind(f"{MODS}name")
            if name.findtext(f"{MODS}role/{MODS}roleTerm") == "author"
            for part in name.iterfind(f"{MODS}namePart")
        )
        records[record.attrib["ID"]] = (words(title), words(authors))
        record.clear()
    return records


def read_csl(path: Path) -> dict[str, tuple[str, str]]:
    parts = ("literal", "given", "dropping-particle", "non-dropping-particle", "family", "suffix")
    return {
        item["id"]: (
            words(CSL_TAG.sub("", item.get("title", ""))),
            words("".join(name.get(part, "") for name in item.get("author", []) for part in parts)),
        )
        for item in json.loads(path.read_bytes())
    }


def statements(path: Path, syntax: str) -> Iterator[list[str]]:
    """The three terms of each statement, as serdi reads and spells them."""
    command = ["serdi", "-i", syntax, "-o", "ntriples", str(path)]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as serdi:
        assert serdi.stdout
        yield from (line.removesuffix(" .\n").split(" ", 2) for line in serdi.stdout)
    if serdi.returncode:
        raise SystemExit(f"serdi cannot read {path}")


def check_bibtex(mods: Path, unmerged: Path, merged: Path, turtle: Path) -> Iterator[Verdict]:
    """`unmerged` and `merged` are CSL-JSON."""
    theirs, ours = read_mods(mods), read_csl(unmerged)
    yield f"records: {len(ours):,}, and bib2xml {len(theirs):,}", ours.keys() == theirs.keys()
    for index, what in enumerate(("titles", "author lists")):
        same = sum(key in ours and ours[key][index] == record[index] for key, record in theirs.items())
        yield f"{what}: {same:,} as bib2xml has them", same >= LEAST_AGREEMENT * len(theirs)
    works = read_csl(merged)
    kept = sum(ours.get(key, ("", ""))[0] == title for key, (title, _) in works.items())
    yield (
        f"after merging: {len(works):,} works in CSL-JSON, {kept:,} with their record's title",
        kept >= LEAST_AGREEMENT * len(ours),
    )
    typed = {s for s, _, o in statements(turtle, "turtle") if o == f"<{DBLP}Publication>"}
    yield f"works in Turtle: {len(typed):,}", len(typed) == len(works)


def fingerprint(path: Path, syntax: str) -> tuple[int, int]:
    """The number of distinct statements, and a hash of their set.

    Writers rename blank nodes, so each stands for the hash of what is said of it. That is exact
    where the blank nodes all differ in that, and none points to another.
    """
    hashes = set()
    said: defaultdict[str, set[int]] = defaultdict(set)
    with_blanks = set()
    for subject, predicate, value in statements(path, syntax):
        if subject.startswith("_:"):
            said[subject].add(hash((predicate, "_" if value.startswith("_:") else value)))
        if subject.startswith("_:") or value.startswith("_:"):
            with_blanks.add((subject, predicate, value))
        else:
            hashes.add(hash((subject, predicate, value)))
    names = {blank: hash(frozenset(facts)) for blank, facts in said.items()}
    renamed = (hash((names.get(s, s), p, names.get(o, o))) for s, p, o in with_blanks)
    return len(hashes) + len(with_blanks), sum(hashes) + sum(renamed)


def check_triples(ours: Path, peers: dict[str, Path]) -> Iterator[Verdict]:
    found = fingerprint(ours, "turtle")
    for name, path in peers.items():
        same = found[0] > 0 and found == fingerprint(path, "turtle")
        yield f"triples: {found[0]:,}, {'the same as' if same else 'not those of'} {name}'s", same


def doi_of(term: str) -> str | None:
    prefix = "<https://doi.org/"
    return unquote(term[len(prefix) : -1]).lower() if term.startswith(prefix) else None


def check_crossref(source: Path, works_filter: str, ntriples: Path) -> Iterator[Verdict]:
    """`works_filter` is the jq filter that gives the works of `source`."""
    query = f"{works_filter} | [.DOI, [.reference[]? | .DOI]]"
    lines = subprocess.run(["jq", "-c", query, source], stdout=subprocess.PIPE, check=True)
    theirs = {doi.lower(): cited for doi, cited in map(json.loads, lines.stdout.splitlines())}
    works = []
    cites: defaultdict[str | None, set[str]] = defaultdict(set)
    with ntriples.open(encoding="utf-8") as graph:
        for line in graph:
            subject, predicate, value = line.removesuffix(" .\n").split(" ", 2)
            if value == f"<{DBLP}Publication>":
                works.append(doi_of(subject))
            elif predicate == "<https://schema.org/citation>":
                cites[doi_of(subject)].add(doi_of(value) or value)
    same = len(works) == len(theirs) and set(works) == theirs.keys()
    yield f"works and their DOIs: {len(works):,}, and jq {len(theirs):,}", same
    # Publishers have deposited DOIs with XML's escapes, and with a space, which makes one none.
    pairs = {
        (work, html.unescape(doi).lower())
        for work, cited in theirs.items()
        for doi in cited
        if doi and " " not in doi
    }
    found = sum(doi in cites[work] for work, doi in pairs)
    yield f"references by DOI: {found:,}, and jq {len(pairs):,}", found == len(pairs)
    # A work may list another twice, and the graph says it once.
    ours, listed = sum(map(len, cites.values())), sum(map(len, theirs.values()))
    yield f"all references: {ours:,}, and jq {listed:,}", LEAST_AGREEMENT * listed <= ours <= listed

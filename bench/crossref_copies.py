"""A large Crossref file from a few real works: copies that differ enough not to be merged."""

import gzip
import json
import re
import string
from pathlib import Path
from typing import Any

Work = dict[str, Any]

TITLES = ("title", "subtitle", "short-title", "original-title")
CITED_TEXTS = ("article-title", "volume-title", "journal-title", "unstructured", "author")
MARKUP = re.compile(r"(<[^<>]*>|&#?\w+;)")
DOI = re.compile(r"\b(10\.\d{4,5})/")


def read_works(folder: Path) -> list[Work]:
    """The works of the API's answers under `folder` that have a DOI and a title, each once."""
    works: dict[str, Work] = {}
    for path in sorted(folder.rglob("*.json*")):
        data = path.read_bytes()
        message = json.loads(gzip.decompress(data) if path.suffix == ".gz" else data)["message"]
        for work in message.get("items", [message]):
            if "DOI" in work and work.get("title"):
                works.setdefault(work["DOI"].lower(), work)
    if not works:
        raise SystemExit(f"{folder} holds no Crossref works")
    return list(works.values())


def disguised(text: str, number: int) -> str:
    """Other words of the same length. The markup stays."""
    shift = number % 26
    letters = string.ascii_lowercase[shift:] + string.ascii_lowercase[:shift]
    table = str.maketrans(string.ascii_letters, letters + letters.upper())
    parts = MARKUP.split(text)
    return "".join(part if i % 2 else part.translate(table) for i, part in enumerate(parts))


def copy_of(work: Work, number: int) -> Work:
    """Every DOI gets another prefix, so that the works of one copy still cite each other."""
    copy: Work = json.loads(DOI.sub(rf"\g<1>{number:02}/", json.dumps(work)))
    for key in TITLES:
        if key in copy:
            copy[key] = [disguised(title, number) for title in copy[key]]
    for reference in copy.get("reference", []):
        for key in CITED_TEXTS:
            if key in reference:
                reference[key] = disguised(reference[key], number)
    if "funder" in work:
        copy["funder"] = work["funder"]
    return copy


def write_copies(folder: Path, copies: int, lines: Path, listing: Path) -> None:
    """Writes the same works as JSON Lines and as one answer of the API."""
    works = read_works(folder)
    texts = [
        json.dumps(copy_of(work, number), separators=(",", ":"))
        for number in range(copies)
        for work in works
    ]
    lines.write_text("\n".join(texts) + "\n")
    envelope = '{"status":"ok","message-type":"work-list","message":{"items":[%s]}}\n'
    listing.write_text(envelope % ",".join(texts))

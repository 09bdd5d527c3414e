"""Reads SPARQL results in the W3C formats, and compares them term by term.

A term is a tuple: ("uri", IRI), ("bnode", label) or ("literal", text, language, datatype).
A row is a dict from variables to terms. No library is used, since those rewrite literals.
"""

import csv
import io
import json
import re
from collections import Counter, namedtuple
from xml.etree import ElementTree

XSD = "http://www.w3.org/2001/XMLSchema#"
SRX = "{http://www.w3.org/2005/sparql-results#}"
XML_LANG = "{http://www.w3.org/XML/1998/namespace}lang"
TERM = re.compile(r'<([^>]*)>|_:(\S+)|"((?:[^"\\]|\\.)*)"(?:@([-\w]+)|\^\^<([^>]*)>)?')
ESCAPE = re.compile(r"\\(u[0-9A-Fa-f]{4}|U[0-9A-Fa-f]{8}|.)")
ESCAPED = {"t": "\t", "b": "\b", "n": "\n", "r": "\r", "f": "\f"}
BARE = {
    "integer": r"[-+]?\d+",
    "decimal": r"[-+]?\d*\.\d+",
    "double": r"[-+]?[\d.]+[eE][-+]?\d+",
    "boolean": "true|false",
}

Table = namedtuple("Table", "variables rows")


def literal(text, language=None, datatype=None):
    return "literal", text, (language or "").lower(), datatype or XSD + "string"


def unescape(text):
    return ESCAPE.sub(
        lambda m: chr(int(m[1][1:], 16)) if len(m[1]) > 1 else ESCAPED.get(m[1], m[1]), text
    )


def matched_term(match):
    iri, label, text, language, datatype = match.groups()
    if iri is not None:
        return "uri", unescape(iri)
    return ("bnode", label) if label else literal(unescape(text), language, datatype)


def from_ntriples(text):
    lines = (line for line in text.split("\n") if line)
    return Table(list("spo"), [dict(zip("spo", map(matched_term, TERM.finditer(x)))) for x in lines])


def from_json(text):
    def term(value):
        if value["type"] in ("uri", "bnode"):
            return value["type"], value["value"]
        return literal(value["value"], value.get("xml:lang"), value.get("datatype"))

    answer = json.loads(text)
    if "boolean" in answer:
        return answer["boolean"]
    rows = [{k: term(v) for k, v in row.items()} for row in answer["results"]["bindings"]]
    return Table(answer["head"]["vars"], rows)


def from_xml(text):
    def term(element):
        if element.tag == SRX + "literal":
            return literal(element.text or "", element.get(XML_LANG), element.get("datatype"))
        return element.tag[len(SRX) :], element.text

    root = ElementTree.fromstring(text)
    if root.find(SRX + "boolean") is not None:
        return root.findtext(SRX + "boolean").strip() == "true"
    rows = [{b.get("name"): term(b[0]) for b in row} for row in root.iter(SRX + "result")]
    return Table([variable.get("name") for variable in root.iter(SRX + "variable")], rows)


def from_cells(lines, term):
    head, *body = lines
    return Table(head, [{k: term(v) for k, v in zip(head, line) if v} for line in body])


def from_tsv(text):
    def term(cell):
        for name, form in BARE.items():
            if re.fullmatch(form, cell):
                # The suite's data has 1.0E6 where its TSV has 1.0e6.
                return literal(cell.upper() if name == "double" else cell, None, XSD + name)
        return matched_term(TERM.fullmatch(cell))

    head, *body = [line.split("\t") for line in text.split("\n")[:-1]]
    return from_cells([[name[1:] for name in head], *body], term)


def from_csv(text):
    return from_cells(
        csv.reader(io.StringIO(text, newline="")),
        lambda cell: ("bnode", cell) if cell.startswith("_:") else literal(cell),
    )


def shape(row):
    """A row without the labels of its blank nodes."""
    return tuple(sorted((k, v[:1] if v[0] == "bnode" else v) for k, v in row.items()))


def same_rows(first, second, ordered=False):
    """Whether one renaming of blank nodes makes the two the same multiset, or sequence."""
    if Counter(map(shape, first)) != Counter(map(shape, second)):
        return False
    if ordered and list(map(shape, first)) != list(map(shape, second)):
        return False

    def extend(pairs, rows, others):
        if not rows:
            return True
        for i, other in enumerate(others[:1] if ordered else others):
            if shape(other) != shape(rows[0]):
                continue
            more = pairs | {(v, other[k]) for k, v in rows[0].items() if v[0] == "bnode"}
            one_to_one = len(more) == len({a for a, _ in more}) == len({b for _, b in more})
            if one_to_one and extend(more, rows[1:], others[:i] + others[i + 1 :]):
                return True
        return False

    def with_blanks(rows):
        return [row for row in rows if any(term[0] == "bnode" for term in row.values())]

    return extend(set(), with_blanks(first), with_blanks(second))


def difference(expected, found):
    """A short account of how two lists of rows differ."""
    expected, found = Counter(map(shape, expected)), Counter(map(shape, found))
    if expected == found:
        return "the order or the blank nodes differ"

    def show(rows):
        row = next(iter(rows), ())
        cells = " ".join(f"{k}={'|'.join(filter(None, v[1:])) or '_:'}" for k, v in row)
        return f"{sum(rows.values())} [{cells.replace(XSD, '')}]"

    return f"lacks {show(expected - found)}, adds {show(found - expected)}"

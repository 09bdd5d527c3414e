"""The W3C's SPARQL 1.0 and 1.1 query tests.

Terms must be the same to the letter: "1.0" is not "1.00". Only a number that the query computes is
compared by datatype and value, because the suite itself writes those now as "2" and now as "2.0".
To see why tests fail, run this file, with parts of their names or without.
"""

import re
import shutil
import subprocess
import sys
import unittest
from collections import defaultdict, namedtuple
from concurrent.futures import ThreadPoolExecutor
from decimal import Decimal, InvalidOperation
from pathlib import Path
from urllib.parse import unquote, urlparse

import results
from support import TestCase, data, run

RDF = "http://www.w3.org/1999/02/22-rdf-syntax-ns#"
MF = "http://www.w3.org/2001/sw/DataAccess/tests/test-manifest#"
QT = "http://www.w3.org/2001/sw/DataAccess/tests/test-query#"
RS = "http://www.w3.org/2001/sw/DataAccess/tests/result-set#"
READERS = {
    ".srx": ("xml", results.from_xml),
    ".srj": ("json", results.from_json),
    ".tsv": ("tsv", results.from_tsv),
    ".csv": ("csv", results.from_csv),
}
NUMBERS = {results.XSD + name for name in ("decimal", "float", "double")}

# Each with its reason. One that starts to pass fails the run.
KNOWN_FAILURES = {
    "sparql10/i18n/normalization-2": "raptor's Turtle parser takes /./ and /../ out of absolute IRIs",
    "sparql11/cast/cast-decimal": "it expects the data's own terms rewritten, such as 0E1 as 0.0",
}

Case = namedtuple("Case", "name kind query data named result lax")


class Document:
    """An RDF file as rapper reads it."""

    def __init__(self, path):
        syntax = "rdfxml" if path.suffix == ".rdf" else "turtle"
        command = ["rapper", "-q", "-i", syntax, "-o", "ntriples", "-f", "noNet", path]
        self.table = results.from_ntriples(subprocess.check_output(command).decode())
        self.objects = defaultdict(list)
        for row in self.table.rows:
            self.objects[row["s"], row["p"][1]].append(row["o"])

    def all(self, subject, predicate):
        return self.objects[subject, predicate]

    def one(self, subject, predicate):
        return next(iter(self.all(subject, predicate)), None)

    def instance(self, kind):
        return next((row["s"] for row in self.table.rows if row["o"] == ("uri", kind)), None)

    def items(self, node):
        while node and node != ("uri", RDF + "nil"):
            yield self.one(node, RDF + "first")
            node = self.one(node, RDF + "rest")


def path_of(term):
    return term and Path(unquote(urlparse(term[1]).path))


def cases_of(path):
    manifest = Document(path)
    root = manifest.instance(MF + "Manifest")
    for included in manifest.items(manifest.one(root, MF + "include")):
        yield from cases_of(path_of(included))
    for test in manifest.items(manifest.one(root, MF + "entries")):
        action = manifest.one(test, MF + "action")
        yield Case(
            name=f"{path.parent.parent.name}/{path.parent.name}/{test[1].split('#')[-1]}",
            kind=manifest.one(test, RDF + "type")[1],
            query=path_of(manifest.one(action, QT + "query") or action),
            data=[path_of(term) for term in manifest.all(action, QT + "data")],
            named=[path_of(term) for term in manifest.all(action, QT + "graphData")],
            result=path_of(manifest.one(test, MF + "result")),
            lax=manifest.one(test, MF + "resultCardinality") == ("uri", MF + "LaxCardinality"),
        )


def result_set(document, root):
    def row(solution):
        return {
            document.one(binding, RS + "variable")[1]: document.one(binding, RS + "value")
            for binding in document.all(solution, RS + "binding")
        }

    def index(solution):
        return int((document.one(solution, RS + "index") or (None, 0))[1])

    if document.one(root, RS + "boolean"):
        return document.one(root, RS + "boolean")[1] == "true"
    variables = [name[1] for name in document.all(root, RS + "resultVariable")]
    solutions = sorted(document.all(root, RS + "solution"), key=index)
    return results.Table(variables, [row(solution) for solution in solutions])


def expectation(path):
    """The right answer, the format to ask for, and the reader of that format."""
    if path.suffix in READERS:
        name, read = READERS[path.suffix]
        return read(path.read_bytes().decode()), name, read
    document = Document(path)
    root = document.instance(RS + "ResultSet")
    if root:
        return result_set(document, root), "json", results.from_json
    return document.table, "ntriples", results.from_ntriples


def is_ordered(query):
    """Whether it is a SELECT with ORDER BY at the outermost level."""
    return bool(re.match(r"[^{]*\bSELECT\b.*\bORDER\s+BY\b[^}]*$", query, re.I | re.S))


def distinct(rows):
    return list({frozenset(row.items()): row for row in rows}.values())


def by_value(term):
    if term[0] != "literal" or term[3] not in NUMBERS:
        return term
    try:
        return results.literal(str(Decimal(term[1]).normalize()), None, term[3])
    except InvalidOperation:
        return term


def comparable(rows, query):
    computed = re.findall(r"\bAS\s+[?$](\w+)", query, re.I)
    return [{k: by_value(v) if k in computed else v for k, v in row.items()} for row in rows]


def mismatch(case, query, expected, found):
    if isinstance(expected, bool) or isinstance(found, bool):
        return None if expected == found else f"gives {found}"
    if sorted(expected.variables) != sorted(found.variables):
        return f"has the variables {found.variables}, not {expected.variables}"
    wanted, rows = comparable(expected.rows, query), comparable(found.rows, query)
    if case.lax and len(rows) <= len(wanted):
        wanted, rows = distinct(wanted), distinct(rows)
    ordered = is_ordered(query)
    return None if results.same_rows(wanted, rows, ordered) else results.difference(wanted, rows)


def evaluation_fault(case):
    query = case.query.read_text(encoding="utf-8")
    expected, name, read = expectation(case.result)
    # FROM fetches nothing, so the files that it names are given as named graphs.
    sources = re.findall(r"\bFROM\s+(?:NAMED\s+)?<([^>:]+)>", query, re.I)
    named = sorted({*case.named, *(case.query.parent / source for source in sources)})
    options = [word for path in named for word in ("--named", path)]
    output = run("query", "--raw", *case.data, *options, "-q", case.query, "-t", name, timeout=60)
    return mismatch(case, query, expected, read(output.stdout))


def syntax_fault(case):
    result = run("query", "-q", case.query, status=None, timeout=60)
    if "Positive" in case.kind:
        return result.stderr if result.returncode else None
    if result.returncode == 1 and re.search(r"\[query-(?!failed|unsupported)", result.stderr):
        return None
    return result.stderr or "is accepted"


def fault(case):
    try:
        return syntax_fault(case) if "Syntax" in case.kind else evaluation_fault(case)
    except AssertionError as error:
        return str(error).partition(": status ")[2]


def faults_of(cases):
    with ThreadPoolExecutor(4) as pool:
        return dict(zip((case.name for case in cases), pool.map(fault, cases)))


def suite(*manifests):
    return [case for name in manifests for case in cases_of(data("w3c/sparql") / name)]


QUERY_TESTS = "sparql10/manifest.ttl", "sparql11/manifest-sparql11-query.ttl"
FORMAT_TESTS = ("sparql11/manifest-sparql11-results.ttl",)


@unittest.skipUnless(shutil.which("rapper"), "rapper is not installed")
class Conformance(TestCase):
    def check(self, manifests, count):
        faults = faults_of(suite(*manifests))
        self.assertEqual(len(faults), count)
        surprises = [
            name if found else f"{name} (passes now)"
            for name, found in faults.items()
            if bool(found) != (name in KNOWN_FAILURES)
        ]
        self.assertEqual(len(surprises), 0, " ".join(surprises))

    def test_queries(self):
        self.check(QUERY_TESTS, 810)

    def test_result_formats(self):
        self.check(FORMAT_TESTS, 10)

    def test_known_failures_are_tests(self):
        names = {case.name for case in suite(*QUERY_TESTS, *FORMAT_TESTS)}
        self.assertLessEqual(set(KNOWN_FAILURES), names)


if __name__ == "__main__":
    words = sys.argv[1:] or [""]
    chosen = [c for c in suite(*QUERY_TESTS, *FORMAT_TESTS) if any(w in c.name for w in words)]
    failed = {name: found for name, found in faults_of(chosen).items() if found}
    for name, found in failed.items():
        print(f"{name}: {' '.join(found.replace(str(data('w3c/sparql')), '').split())[:300]}")
    print(f"{len(chosen) - len(failed)} of {len(chosen)} pass")

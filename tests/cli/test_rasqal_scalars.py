"""The functions that rasqal and Nettle evaluate, held against the W3C's results and Python's library."""

import hashlib
import json
import re
import urllib.parse

import rdflib
from support import TestCase, data, select

HASHES = ["MD5", "SHA1", "SHA256", "SHA384", "SHA512"]
W3C_TESTS = {
    "LANGMATCHES": ("sparql10/expr-builtin", r"q-langMatches-.*\.rq"),
    **{name: ("sparql11/functions", name.lower() + r"-.*\.rq") for name in HASHES},
}
TEXTS = ["", "a", "Gödel 食べ物 😀", "a\0b", "-._~!*'()/%+ ", "x" * 1000]
MF = rdflib.Namespace("http://www.w3.org/2001/sw/DataAccess/tests/test-manifest#")
QT = rdflib.Namespace("http://www.w3.org/2001/sw/DataAccess/tests/test-query#")
RS = rdflib.Namespace("http://www.w3.org/2001/sw/DataAccess/tests/result-set#")


def expected_rows(path):
    if path.suffix == ".srx":
        with path.open("rb") as file:
            rows = rdflib.query.Result.parse(file, format="xml").bindings
        return [{str(name): str(value) for name, value in row.items()} for row in rows]
    g = rdflib.Graph().parse(path)
    return [
        {str(g.value(b, RS.variable)): str(g.value(b, RS.value)) for b in g.objects(s, RS.binding)}
        for s in g.objects(None, RS.solution)
    ]


def in_order(rows):
    return sorted(sorted(row.items()) for row in rows)


def apply(function, texts):
    cells = " ".join(json.dumps(text, ensure_ascii=False) for text in texts)
    rows = select(f"SELECT ?t ({function}(?t) AS ?r) {{ VALUES ?t {{ {cells} }} }}")
    return {row["t"]: row.get("r") for row in rows}


class RasqalScalars(TestCase):
    def test_w3c_results(self):
        for function, (name, pattern) in W3C_TESTS.items():
            folder = data("w3c/sparql") / name
            manifest = rdflib.Graph().parse(folder / "manifest.ttl")
            count = 0
            for test, action in manifest.subject_objects(MF.action):
                query, source, result = (
                    str(manifest.value(node, link)).rsplit("/", 1)[-1]
                    for node, link in [(action, QT.query), (action, QT.data), (test, MF.result)]
                )
                if re.fullmatch(pattern, query):
                    count += 1
                    rows = select((folder / query).read_text(), "--raw", folder / source)
                    self.assertEqual(in_order(rows), in_order(expected_rows(folder / result)), query)
            self.assertGreater(count, 0, function)

    def test_hashes(self):
        for name in HASHES:
            expected = {text: hashlib.new(name, text.encode()).hexdigest() for text in TEXTS}
            self.assertEqual(apply(name, TEXTS), expected)

    def test_encode_for_uri(self):
        expected = {text: urllib.parse.quote(text, safe="") for text in TEXTS}
        self.assertEqual(apply("ENCODE_FOR_URI", TEXTS), expected)

    def test_texts_that_end_anywhere_in_a_word(self):
        texts = [text[:size] for text in ["abcdefghijklmnopqr", "aébcdéfghéiéjkélmé"] for size in range(19)]
        self.assertEqual(apply("STRLEN", texts), {text: str(len(text)) for text in texts})
        self.assertEqual(apply("UCASE", texts), {text: text.upper() for text in texts})

    def test_iris_of_plain_and_other_characters(self):
        texts = {f"urn:{'a' * size}{c}": c in "é~%" for size in (0, 30) for c in 'é~% <>"{}|^`\\\n'}
        self.assertEqual(apply("IRI", texts), {text: text if valid else None for text, valid in texts.items()})

    def test_language_ranges(self):
        tags = ["", "e", "en", "EN", "en-GB", "en-g", "eng", "de-Latn-DE", "de-DE"]
        cells = " ".join(map(json.dumps, tags))
        rows = select(
            f"SELECT * {{ VALUES ?t {{ {cells} }} VALUES ?r {{ {cells} '*' }}"
            " FILTER(LANGMATCHES(?t, ?r)) }"
        )
        tags.remove("")  # it is neither a tag nor a range
        expected = {(t, r) for t in tags for r in tags if f"{t}-".lower().startswith(f"{r}-".lower())}
        expected |= {(tag, "*") for tag in tags}
        self.assertEqual({(row["t"], row["r"]) for row in rows}, expected)

    def test_answers_stay_right_once_the_first_are_forgotten(self):
        # Short tags are remembered with their range, and long ones are not remembered.
        tags = [f"{'ab'[i % 2]}-{i}" + "-x" * (i % 20) for i in range(3000)]
        source = self.write("in.nt", "".join(f'<x:s> <x:p> "{tag}" .\n' for tag in tags))
        query = f"SELECT ?o {{ ?s ?p ?o FILTER(LANGMATCHES(?o, '{'c' * 5000}') || LANGMATCHES(?o, 'a')) }}"
        self.assertCountEqual([row["o"] for row in select(query, "--raw", source)], tags[::2])

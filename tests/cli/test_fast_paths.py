"""What is there only for speed changes nothing: plain lines and a second core."""

import json
import os
import random
import re
import subprocess

from support import PROGRAM, TestCase, run

SUBJECTS = ["<http://a.example/s>", "_:b1", "_:anon1", "_:1", "_:a.b", "<urn:x:é>", "<rel>", "<a:>"]
PREDICATES = ["<http://a.example/p>", "<http://www.w3.org/1999/02/22-rdf-syntax-ns#_0>", "_:p"]
OBJECTS = SUBJECTS + [
    '""',
    '"a \\"b\\" \\\\n \\n\\r\\t"',
    '"é 中 😀 \uffff \x7f"',
    '"é 中 😀"',
    '"\\u00e9"',
    '"x"@en',
    '"x"@EN-gb',
    '"1"^^<http://www.w3.org/2001/XMLSchema#integer>',
    '"x"^^<http://www.w3.org/2001/XMLSchema#string>',
    "<http://a.example/a/../b#c>",
]


def damaged_statements():
    chance = random.Random(1)
    for _ in range(6000):
        terms = [chance.choice(SUBJECTS[: chance.choice([2, 8])]), PREDICATES[0], chance.choice(OBJECTS)]
        if chance.random() < 0.1:
            terms[1] = chance.choice(PREDICATES)
        if chance.random() < 0.2:
            terms.append(chance.choice(SUBJECTS))
        text = chance.choice([" ", " ", "\t", ""]).join(terms)
        if chance.random() < 0.5:
            at = chance.randrange(len(text))
            text = text[:at] + chance.choice([*' <>"\\_:@^-.{a1é\t', ""]) + text[at + 1 :]
        yield text + chance.choice([" .", "."])


def work(number, **more):
    return {
        "DOI": f"10.1000/w{number}",
        "type": "journal-article",
        "member": "1",
        "title": [f"Work {number}"],
        "author": [{"given": "Ann", "family": f"Lee{number % 50}"}],
        "reference": [{"DOI": f"10.1000/w{number // 2}"}, {"unstructured": "Some words. " * 70}],
    } | more


def works():
    """Megabytes of records, as texts, among them broken, wrapped and large ones."""
    texts = [json.dumps(work(number)) for number in range(3000)]
    texts[700] = texts[700].replace('"member": "1"', '"member": nothing')
    texts[701] = texts[701].replace("Work 701", "Work \\ud83d 701")
    texts[702] = json.dumps(work(702, ISSN=["none"]))
    texts[900] = json.dumps({"status": "ok", "message": work(900)})
    texts[1800] = json.dumps(work(1800, unread=[{}] * 60_000))
    texts[2000] = json.dumps(work(2000, unread="x" * 600_000))
    return texts


def convert_quads(text):
    # raptor leaks the terms of a line that it refuses.
    env = {"LSAN_OPTIONS": "detect_leaks=0"}
    return run("convert", "--raw", "-f", "nquads", "-t", "nquads", "-", stdin=text, status=None, env=env)


class PlainLines(TestCase):
    def test_a_line_means_what_it_means_to_raptor(self):
        # A comment makes a line raptor's, and the named graph keeps bad lines from being Turtle.
        lines = ["<urn:s> <urn:p> <urn:o> <urn:g> .", *damaged_statements()]
        plain, commented = (
            convert_quads(text)
            for text in ("\n".join(lines) + "\n", " # c\n".join(lines) + " # c\n")
        )
        self.assertGreater(plain.stdout.count("\n"), 2000)
        self.assertIn("skipped this line", plain.stderr)
        self.assertEqual(plain.stdout.split("\n"), commented.stdout.split("\n"))
        self.assertEqual(plain.stderr, commented.stderr)

    def test_a_bad_escape_is_named_without_stray_bytes(self):
        text = '<urn:s> <urn:p> <urn:o> .\n<urn:s> <urn:p> "a\\x" .\n'
        result = convert_quads(text)
        self.assertIn("skipped this line: Illegal string escape \\x [rdf-syntax]", result.stderr)


class LargeJson(TestCase):
    def setUp(self):
        super().setUp()
        self.lines = self.write("works.jsonl", "\n".join(works()) + "\n")
        self.list = self.write("works.json", '{"items": [' + ",\n".join(works()) + "]}")

    def test_every_record_and_message_keeps_its_place(self):
        titles = [f"Work {number}" for number in range(3000)]
        titles[700:702] = ["Work \ufffd 701"]
        for source in (self.lines, self.list):
            result = run("convert", source, "--stream", "-t", "csl", status=None)
            self.assertEqual([item["title"] for item in json.loads(result.stdout)], titles)
            messages = re.findall(r"works\.jsonl?:(\d+).*\[([a-z-]+)\]", result.stderr)
            self.assertEqual(messages, [("701", "json-syntax"), ("703", "invalid-issn")])

    def test_one_core_gives_the_same_bytes_as_all(self):
        def convert(source, cores):
            result = subprocess.run(
                [PROGRAM, "convert", source, "-t", "ntriples"],
                capture_output=True,
                preexec_fn=lambda: os.sched_setaffinity(0, cores),
            )
            self.assertIn(b"2999 records read", result.stderr)
            return result.returncode, result.stderr, result.stdout

        cores = os.sched_getaffinity(0)
        for source in (self.lines, self.list):
            self.assertTrue(convert(source, {min(cores)}) == convert(source, cores), source)

    def test_a_context_reaches_every_node_of_a_long_graph(self):
        nodes = [{"@id": f"urn:n:{number}", "p": "x" * 1000} for number in range(1200)]
        text = json.dumps({"@context": {"p": "urn:p"}, "@graph": nodes})
        result = run("convert", "--raw", self.write("long.jsonld", text), "-t", "ntriples")
        self.assertEqual(result.stdout.count("> <urn:p> "), 1200)

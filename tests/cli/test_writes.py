"""A failed write is status 1 and leaves nothing half done. A closed pipe is a quiet end."""

import csv
import io
import json
import subprocess
import threading

from capped import run_capped
from support import PROGRAM, TestCase, run

ENTRY = "@article{k%d, title={Noon Shadows %d}, author={Ada Moth}, journal={Dusk}, year=2019}\n"
FORMATS = "bibtex biblatex ris jsonld bibbase crossref csl rdfxml ntriples nquads turtle".split()
EVERYTHING = "SELECT * { ?s ?p ?o }"


class Writes(TestCase):
    def setUp(self):
        super().setUp()
        self.small = self.write("small.bib", ENTRY % (1, 1))
        self.large = self.write("large.bib", "".join(ENTRY % (i, i) for i in range(1500)))

    def commands(self, source):
        yield from (("convert", source, "-t", name) for name in FORMATS)
        yield from (("convert", source, "--stream", "-t", name) for name in ("turtle", "csl"))
        for name in "table", "tsv", "csv", "json", "xml":
            yield "query", source, "-e", EVERYTHING, "-t", name
        yield "query", source, "-e", EVERYTHING, "--engine", "rasqal"
        yield "query", source, "-e", EVERYTHING, "--explain"
        yield "query", source, "-e", "CONSTRUCT WHERE { ?s ?p ?o }"
        yield "query", source, "-e", "SELECT ?w { ?w dblp:title ?t }", "-t", "bibtex"
        yield "query", "--list"

    def assertFailed(self, result, name, cause):
        self.assertEqual(result.returncode, 1, result.stderr)
        self.assertEqual(result.stderr.count(f"{name}: error: cannot write it: {cause}"), 1, result.stderr)

    def test_full_standard_output(self):
        store = self.folder / "store"
        run("load", self.small, "--store", store)
        others = [("--help",), ("--version",), ("convert", "--help"), ("formats",), ("info", "--store", store)]
        others += [("explain", self.small, "--about", "k1"), ("convert", self.large)]
        for command in *self.commands(self.small), *others:
            with self.subTest(command), open("/dev/full", "wb") as full:
                self.assertFailed(run_capped(*command, stdout=full), "<stdout>", "No space left")

    def test_an_older_file_outlasts_a_failed_write(self):
        cases = [(command, 16) for command in self.commands(self.small)]
        cases += [(("convert", self.large, "-t", name), 5000) for name in ("turtle", "csl")]
        for name in "out", "out.gz":
            path = self.write(f"{name}-folder/{name}", "earlier")
            for command, cap in cases:
                with self.subTest(name=name, command=command):
                    self.assertFailed(run_capped(*command, "-o", path, file_bytes=cap), path, "File too large")
                    self.assertEqual(path.read_text(), "earlier")
                    self.assertEqual(list(path.parent.iterdir()), [path])

    def test_no_new_file_is_left(self):
        before = set(self.folder.iterdir())
        path = self.folder / "out.ttl"
        self.assertFailed(run_capped("convert", self.large, "-o", path, file_bytes=100000), path, "File too large")
        self.assertEqual(set(self.folder.iterdir()), before)

    def test_a_site_and_a_store_that_do_not_fit(self):
        site, store = self.folder / "site", self.folder / "store"
        run("load", self.small, "--store", store)
        run("publish", self.small, "--base", "https://example.org/", "-o", site)
        pages = {path: path.read_bytes() for path in site.rglob("*.html")}
        held = run("convert", "--store", store).stdout
        for command in (
            ("load", self.large, "--store", store),
            ("publish", self.small, "--base", "https://example.org/", "--title", "Moths", "-o", site),
        ):
            result = run_capped(*command, file_bytes=200, megabytes=1 << 22)
            self.assertEqual(result.returncode, 1, result.stderr)
            self.assertRegex(result.stderr, f"{command[-1]}.*error")
        self.assertEqual(run("convert", "--store", store).stdout, held)
        self.assertEqual({path: path.read_bytes() for path in site.rglob("*.html")}, pages)
        self.assertEqual(list(site.rglob("*tmp*")), [])

    def run_endlessly(self, *args, stdout=subprocess.PIPE):
        """The status and messages, with an input that never ends and a reader that soon leaves."""
        process = subprocess.Popen(
            [PROGRAM, *map(str, args)], stdin=subprocess.PIPE, stdout=stdout, stderr=subprocess.PIPE, bufsize=0
        )
        entries = self.large.read_bytes()

        def feed():
            try:
                while True:
                    process.stdin.write(entries)
            except BrokenPipeError:
                pass

        feeder = threading.Thread(target=feed)
        with process:
            feeder.start()
            try:
                if process.stdout:
                    self.assertTrue(process.stdout.read(100))
                    process.stdout.close()
                return process.wait(60), process.stderr.read().decode()
            finally:
                process.kill()
                feeder.join()

    def test_a_closed_pipe_ends_an_endless_stream(self):
        for name in "ntriples", "turtle", "jsonld", "bibtex", "csl":
            with self.subTest(name):
                self.assertEqual(self.run_endlessly("convert", "--stream", "-t", name), (0, ""))

    def test_a_full_disk_ends_an_endless_stream(self):
        with open("/dev/full", "wb") as full:
            status, messages = self.run_endlessly("convert", "--stream", stdout=full)
        self.assertEqual(status, 1)
        self.assertIn("No space left", messages)

    def test_a_closed_pipe_ends_a_long_answer(self):
        query = "SELECT * { ?a ?b ?c . ?d ?e ?f . ?g ?h ?i }"
        for options in ("-t", "table"), ("-t", "json"), ("-t", "csv"):
            with self.subTest(options):
                self.assertEqual(self.run_endlessly("query", self.large, "-e", query, *options), (0, ""))


class Csv(TestCase):
    def answer(self, values, *options):
        query = "SELECT ?v ?unbound { VALUES ?v { %s } }" % " ".join(values)
        return run("query", self.write("a.bib", ENTRY % (1, 1)), "-e", query, "-t", "csv", *options).stdout

    def safe_cells(self, texts):
        answer = self.answer(map(json.dumps, texts), "--safe-csv")
        return [row[0] for row in csv.reader(io.StringIO(answer, newline=""))][1:]

    def test_plain_csv_is_the_w3c_s(self):
        values = ["<urn:a,b>", '"chat"@fr', "-1.50", '"=1+1"', r'"a\"b"', r'"a\nb"', r'"a\rb"', r'" a;\tb "', "UNDEF"]
        self.assertEqual(
            self.answer(values),
            'v,unbound\r\n"urn:a,b",\r\nchat,\r\n-1.50,\r\n=1+1,\r\n"a""b",\r\n"a\nb",\r\n"a\rb",\r\n a;\tb ,\r\n,\r\n',
        )

    def test_safe_csv_holds_no_formula(self):
        texts = ["=1+1", "+A1", "-A1", "@SUM(A1)", "\t=1", "\r=1", " =1", "\tA", "\rA", "-1+1", "-1e1+A1", "-"]
        for text, cell in zip(texts, self.safe_cells(texts), strict=True):
            with self.subTest(text):
                self.assertEqual(cell[0], "'")
                self.assertEqual(cell.replace("'", ""), text)
        self.assertEqual(self.safe_cells(["a;=1", "a\n@b"]), ["a;'=1", "a\n'@b"])

    def test_safe_csv_leaves_numbers_and_text(self):
        texts = ["-1", "+2", "-1.50", "-.5", "-1.0E-3", "2020-01-02", "a=b", "a@b.org"]
        self.assertEqual(self.safe_cells(texts), texts)

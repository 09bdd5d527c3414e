"""What cannot be done gets a message that names the cause, and the right status."""

import gzip
import os

from support import SAMPLES, TestCase, csl, run

ENTRY = "@article{k, title = {Noon Shadows}, year = 2019}\n"


class Failures(TestCase):
    def assertRefused(self, path, cause):
        result = run("convert", path, status=1)
        self.assertEqual(result.stdout, "")
        self.assertIn(path.name, result.stderr)
        self.assertRegex(result.stderr.replace(str(path), ""), f"(?i){cause}")

    def test_empty_file(self):
        self.assertRefused(self.write("a.bib", ""), "empty")

    def test_unknown_format(self):
        self.assertRefused(self.write("a.txt", "Milk, eggs and flour\n"), "format|recogni")

    def test_a_web_page_without_records_costs_only_itself(self):
        page = self.write("page.html", "<!DOCTYPE html><html><body>Sign in</body></html>")
        self.assertRefused(page, "no-jsonld")
        self.write("refs.bib", "@misc{kept, title={One}}")
        result = run("convert", self.folder, "-t", "bibtex", status=3)
        self.assertIn("@misc{kept,", result.stdout)
        self.assertIn("page.html: warning: this is a web page", result.stderr)

    def test_a_built_in_query_without_input_says_so(self):
        self.assertIn("[no-input]", run("query", "-n", "top-authors").stderr)
        self.assertNotIn("[no-input]", run("query", "-", "-n", "top-authors", stdin="@misc{a, title={One}}").stderr)

    def test_missing_file(self):
        self.assertRefused(self.folder / "a.bib", "no such file")

    def test_unreadable_file(self):
        # Permissions do not stop root, but a link to itself stops everyone.
        os.symlink("a.bib", self.folder / "a.bib")
        self.assertRefused(self.folder / "a.bib", "symbolic links")

    def test_damaged_gzip(self):
        self.assertRefused(self.write("a.gz", gzip.compress(ENTRY.encode())[:12]), "gzip|compress")

    def test_bad_queries(self):
        for query, cause in ("SELECT ?s { ?s", "syntax|expected"), ("ASK { ?s no:p ?o }", r"\bno\b"):
            with self.subTest(query):
                result = run("query", SAMPLES / "crossref-icdcn-2023.txt", "-e", query, status=1)
                self.assertEqual(result.stdout, "")
                self.assertRegex(result.stderr, cause)

    def test_wrong_usage(self):
        self.assertIn("--colour", run("convert", "--colour", status=2).stderr)

    def test_output_never_replaces_an_input(self):
        path = self.write("a.bib", ENTRY)
        self.assertIn(run("convert", path, "-o", path, status=None).returncode, (1, 2))
        self.assertEqual(path.read_text(), ENTRY)

    def test_a_failure_leaves_the_output_as_it_was(self):
        path = self.write("out.ttl", "earlier")
        run("convert", self.folder / "a.bib", "-o", path, status=1)
        self.assertEqual(path.read_text(), "earlier")
        self.assertEqual(list(self.folder.iterdir()), [path])


class CrossrefCircles(TestCase):
    def test_a_circle_gives_the_same_in_any_order(self):
        entries = [
            "@book{a, title={Knots}, crossref={b}, year=2019}\n",
            "@book{b, title={Lentils}, crossref={c}, publisher={Moth Press}}\n",
            "@book{c, title={Moss}, crossref={a}, note={Seen}}\n",
        ]
        for first in range(3):
            records = csl(stdin="".join(entries[first:] + entries[:first]))
            self.assertEqual(
                [(r["publisher"], r["issued"]) for r in records],
                [("Moth Press", {"date-parts": [[2019]]})] * 3,
            )
